#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/filter/grid.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::grid {
namespace {

constexpr Require require("the grid filter");
constexpr double reach = 38;  // standard deviations, beyond which a Gaussian underflows
constexpr double most_lost = 1e-7;

// The mixture Σ weightsᵢ·N(centresᵢ, variance) on the grid.
DiscreteMeasure mixture(const Vector& centres, const Vector& weights, double variance,
                        const Grid& grid) {
  require.finite("lowest", grid.lowest);
  require.above("highest", grid.highest, grid.lowest);
  require.at_least("points", static_cast<double>(grid.points), 3);
  const Vector nodes = Vector::LinSpaced(grid.points, grid.lowest, grid.highest);
  const double spacing = (grid.highest - grid.lowest) / static_cast<double>(grid.points - 1);
  const double sd = std::sqrt(variance);
  require.that(sd >= spacing, "the standard deviation of the start and of the model noise", sd,
               "at least the spacing " + to_text(spacing, 3));

  Vector masses = Vector::Zero(grid.points);
  const auto node_at = [&](double x) {
    return static_cast<Index>(
        std::clamp((x - grid.lowest) / spacing, 0.0, static_cast<double>(grid.points)));
  };
  for (Index i = 0; i < centres.size(); ++i) {
    if (weights[i] == 0) continue;
    const Index first = node_at(centres[i] - reach * sd);
    const Index count = node_at(centres[i] + reach * sd) - first;
    masses.segment(first, count).array() +=
        weights[i] *
        (-((nodes.segment(first, count).array() - centres[i]) / sd).square() / 2).exp();
  }
  const double lost = 1 - masses.sum() * spacing / (sd * std::sqrt(2 * std::numbers::pi));
  require.that(lost <= most_lost, "the mass that leaves the grid", lost, "at most 1e-7");
  return DiscreteMeasure::on_line(nodes, masses);
}

}  // namespace

DiscreteMeasure discretize(const Gaussian& law, const Grid& grid) {
  require.size("the dimension of the state", law.dimension(), 1);
  return mixture(law.mean(), scalar(1), law.variances()[0], grid);
}

DiscreteMeasure predict(const DiscreteMeasure& state, const Model& dynamics, const Grid& grid) {
  const Gaussian& noise = dynamics.noise();
  require.size("the dimension of the state", noise.dimension(), 1);
  Vector centres = Vector::Zero(state.size());
  for (const Index i : state.support()) {
    centres[i] = dynamics(state.points().col(i))[0] + noise.mean()[0];
  }
  return mixture(centres, state.weights(), noise.variances()[0], grid);
}

BayesUpdate<DiscreteMeasure> update(const DiscreteMeasure& forecast, const Model& observation,
                                    const Vector& y) {
  const std::vector<Index> seen = require.observed(y, observation.noise().dimension());
  if (seen.empty()) return {.posterior = forecast, .log_evidence = 0};
  const Gaussian noise = observation.noise().marginal(seen);
  auto result = bayes_update(
      forecast, [&](const Vector& x) { return -noise.log_density((y - observation(x))(seen)); });
  const Vector& weights = result.posterior.weights();
  require.that(weights.maxCoeff() <= 0.45, "the posterior mass of one node", weights.maxCoeff(),
               "at most 0.45, or the grid is too coarse");
  const double at_ends = weights[0] + weights[weights.size() - 1];
  require.that(at_ends <= most_lost, "the posterior mass at the ends of the grid", at_ends,
               "at most 1e-7");
  return result;
}

std::vector<BayesUpdate<DiscreteMeasure>> filter(const StateSpace<Model>& model,
                                                 const TimeSeries& data, const Grid& grid) {
  const DiscreteMeasure initial = discretize(model.initial, grid);
  std::vector<BayesUpdate<DiscreteMeasure>> steps;
  for (std::size_t t = 0; t < data.size(); ++t) {
    const DiscreteMeasure& state = t == 0 ? initial : steps.back().posterior;
    steps.push_back(update(predict(state, model.dynamics[t], grid), model.observation[t], data[t]));
  }
  return steps;
}

}  // namespace bayescheck::grid
