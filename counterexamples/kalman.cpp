#include <bayescheck/models/scalar_state.hpp>
#include <bayescheck/suite/claim.hpp>

namespace bayescheck {
namespace {

COUNTEREXAMPLE(
    Kalman, ProcessNoiseStopsTheDecay,
    .statement = "With process noise Q > 0 the gain does not fall like 1/t, but tends to "
                 "P/(P + R), where P = (Q + √(Q² + 4QR))/2.",
    .source = "R. L. Nowack, Purdue EAS 657, Lecture 10A", .golden = {"kalman_steady_gain.json"}) {
  for (const GoldenRow& row : golden_rows("kalman_steady_gain.json")) {
    const ScalarState model{
        .prior_variance = row["P0"], .process_noise = row["Q"], .observation_noise = row["R"]};
    // The gain nears its limit K like (1 − K)^(2t), and K ≥ 0.0099 in every row.
    const Vector gains = scalar_gains(model, 3000);
    expect_golden("first_gain", row, gains[0]);
    expect_golden("tenth_gain", row, gains[9]);
    expect_golden("steady_gain", row, gains.tail(1)[0]);
  }

  const auto gain_under = [](double q) {
    return log_spaced(scalar_gains({.prior_variance = 20, .process_noise = q}, 10'000), 3);
  };
  const Curve noisy = gain_under(0.1);
  const Curve control = gain_under(0);
  expect_slope("slope of K_t with Q = 0.1", restrict_to(noisy, 10, infinity), 0, Limit::infinity);
  expect_slope("control: slope of K_t with Q = 0", restrict_to(control, 10, infinity), -1);
  record("steady_gain", "steady gain with Q = 0.1, R = 1", noisy.back().y);
  record(
      {.title = "Process noise stops the decay of the gain",
       .x = {"step t"},
       .y = {"gain K_t"},
       .series = {
           {"Q = 0.1", noisy}, {"Q = 0.0001", gain_under(1e-4)}, {"Q = 0, the control", control}}});
}

}  // namespace
}  // namespace bayescheck
