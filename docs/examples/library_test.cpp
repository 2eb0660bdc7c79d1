// The C++ examples of the manual.

#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/filter/extended.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/stability/bounds.hpp>
#include <bayescheck/stability/prediction.hpp>
#include <bayescheck/suite/generators.hpp>
#include <bayescheck/suite/matchers.hpp>

using namespace bayescheck;

TEST(Manual, Stability) {
  const SmoothPotential phi{.value = [](const Vector& x) { return std::sin(x[0]); },
                            .gradient = [](const Vector& x) { return scalar(std::cos(x[0])); }};
  const LineMeasure prior = Density::normal(0, 1);
  const LineMeasure shifted = Density::normal(0.01, 1);
  const double observed = distances<LineMeasure>({prior, shifted, phi.value}, 2).ratio();
  const double worst = condition_number(prior, phi).number;
  const double bound = std::exp(log_stability_constant({.lipschitz = 1, .oscillation = 2}, 1, 2));
  EXPECT_TRUE(observed < worst && worst < bound);
}

TEST(Manual, Prediction) {
  const DiscreteMeasure draws(Random(1).normal(10, 20'000));  // from the prior N(0, I)
  const SmoothPotential phi{.value = [](const Vector& x) { return x.squaredNorm() / 2; },
                            .gradient = [](const Vector& x) { return x; }};
  const SmoothFunction q{.value = [](const Vector& x) { return x[0]; },
                         .gradient = [](const Vector&) -> Vector { return Vector::Unit(10, 0); }};
  const Prediction mean = prediction_condition(draws, phi, q).mean;
  EXPECT_EQ(mean.doubt, "");
  EXPECT_NEAR(mean.number, 2.65, 4 * mean.error);  // for E x₁ within 0.1, keep W₂ below 0.1/2.65
}

TEST(Manual, Sampling) {
  const Vector variances = Vector::LinSpaced(1000, 1, 1000).array().square().inverse();
  const Gaussian prior = Gaussian::from_spectrum(Vector::Zero(1000), variances);
  const Potential phi = [](const Vector& u) { return square(u.sum() - 3) / (2 * 0.01); };
  const Pcn pcn(prior, phi, 0.1);
  Random random(1);
  const Vector u = pcn.advance(prior.mean(), random, 2000);
  EXPECT_NEAR(u.sum(), 3, 0.6);
}

TEST(Manual, Filtering) {
  const LinearModel drift(Matrix{{1, 1}, {0, 1}}, Matrix{{0, 0}, {0, 0.01}});
  const LinearModel position(Matrix{{1, 0}}, scalar(0.25));
  const TimeSeries data{scalar(1.1), scalar(not_a_number), scalar(2.9), scalar(4.2)};
  const Gaussian start = Gaussian::standard(2);
  const Gaussian last = kalman::filter({start, drift, position}, data).steps.back().state;
  const Gaussian gap = kalman::smooth({start, drift, position}, data).states[1];
  EXPECT_NEAR(gap.mean()[0], 2, 0.1);

  const Model range([](const Vector& x) { return scalar(std::hypot(x[0], 3)); }, Gaussian(0, 0.01));
  Random random(1);
  const Matrix members = ensemble::square_root_update(last.sample(random, 100), range, scalar(5));
  EXPECT_NEAR(ensemble::statistics(members).mean()[0], 4, 0.1);
}

TEST(Manual, Matchers) {
  const Filter my_filter = [](const FilterProblem& problem) {
    FilterAnswer answer;
    Gaussian state(problem.mean, problem.cov);
    for (const auto& [F, Q, H, R, y] : problem.steps) {
      state = kalman::update(kalman::predict(state, {F, Q}), {H, R}, y).state;
      answer.means.push_back(state.mean());
      answer.covs.push_back(state.covariance());
    }
    return answer;
  };
  EXPECT_THAT(my_filter, IsKalmanFilter({.strict = true}));

  const Draw exponential = [](Random& random) { return scalar(-std::log(random.uniform())); };
  const Kernel my_kernel = [](const Vector& u, Random& random) {
    const double v = u[0] + random.normal();
    return v > 0 && std::log(random.uniform()) < u[0] - v ? scalar(v) : u;
  };
  EXPECT_THAT(my_kernel, IsReversibleFor(exponential));

  const FixedModel level{.mean = scalar(0),
                         .cov = scalar(100),
                         .F = scalar(1),
                         .Q = scalar(1),
                         .H = scalar(1),
                         .R = scalar(4)};
  EXPECT_THAT(my_filter, IsFilterOf(level));
}

TEST(Manual, Density) {
  const Simulator simulate = [](Random& random) {
    const double x = random.normal();
    return JointDraw{.params = {{"x", x}}, .data = {{"y", x + random.normal()}}};
  };
  const LogPosterior my_logp = [](const Quantities& params, const Quantities& data) {
    const double x = number_in(params, "x");
    return -square(x) / 2 - square(number_in(data, "y") - x) / 2;
  };
  EXPECT_THAT(my_logp, IsDensityOf(simulate));
}

TEST(Manual, OwnModels) {
  const ModelKernel my_kernel = [](Random& random, Index steps) {
    double x = random.normal();
    const double y = x + random.normal();
    const auto report = [&] { return Quantities{{"x", x}, {"loglik", -square(y - x) / 2}}; };
    const Quantities before = report();
    for (Index i = 0; i < steps; ++i) x = y / 4 + x / 2 + std::sqrt(3.0 / 8) * random.normal();
    return Replicate{before, report()};
  };
  EXPECT_THAT(my_kernel, IsPosteriorKernel());

  const Inference my_method = [](Random& random) {
    const double x = random.normal();
    const double y = x + random.normal();
    return Fit{.truth = {{"x", x}}, .mean = scalar(y / 2), .cov = scalar(0.45)};
  };
  EXPECT_THAT(my_method, IsCalibrated({.slack = 0.1, .fits = 2000}));
}

TEST(Manual, Generators) {
  EXPECT_TRUE(rc::check([] {
    const Matrix c = *gen::covariance(3);
    RC_ASSERT(Gaussian(Vector::Zero(3), c).covariance().isApprox(c));
  }));
}
