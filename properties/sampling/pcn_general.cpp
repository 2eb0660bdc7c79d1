// pCN beyond the scalar problem: dense and singular priors, and function space.

#include "properties/common.hpp"
#include "properties/sources.hpp"
#include "properties/subjects.hpp"
#include <bayescheck/check/judges.hpp>
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/check/transitions.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/models/darcy.hpp>
#include <bayescheck/models/function_space.hpp>
#include <bayescheck/models/potentials.hpp>
#include <bayescheck/suite/claim.hpp>

#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

PROPERTY(Pcn, GeneralGaussian,
         .statement = "pCN and the random walk keep the posterior and are reversible, for random "
                      "priors with non-zero means and dense covariances, and several observations.",
         .source = cite::pcn_paper, .evidence = Evidence::statistical) {
  Random& random = random_stream();
  const auto dense = [&](Index size) -> Matrix {
    const Matrix root = random.normal(size, size);
    return root * root.transpose() / size + Matrix::Identity(size, size) / 4;
  };
  for (const double dimension : each("dimension", {2, 3})) {
    const auto d = static_cast<Index>(dimension);
    const double beta = std::lerp(0.2, 0.9, random.uniform());
    const FilterProblem problem{.mean = 2 * random.normal(d),
                                .cov = dense(d),
                                .steps = {{Matrix::Identity(d, d), Matrix::Zero(d, d),
                                           random.normal(2, d), dense(2), random.normal(2)}}};
    const FilterAnswer exact = condition_jointly(problem);
    const Gaussian prior(problem.mean, problem.cov);
    const Gaussian posterior(exact.means[0], exact.covs[0]);
    const FilterStep& data = problem.steps[0];
    const Potential phi = [&, whiten = Gaussian(data.y, data.R).coordinates().whiten](
                              const Vector& u) { return whiten(data.H * u).squaredNorm() / 2; };
    const auto check = [&](const std::string& name, const Metropolis& kernel) {
      const Transitions moved = run_kernel(
          steps_of(kernel, 5), [&](Random& r) { return posterior.sample(r); },
          scaled_by_effort(50'000), random);
      expect_passes(name + ", invariance", test_law(moved, posterior, level_for(8)));
      expect_passes(name + ", reversibility", test_reversibility(moved, level_for(8)));
    };
    check("pCN", Pcn(prior, phi, beta));
    check("random walk", RandomWalk(prior, phi, beta));
  }
}

PROPERTY(Pcn, ProposalFlowIsSymmetric,
         .statement = "If u is drawn from the prior and pCN proposes v, then (u, v) and (v, u) "
                      "have one law, and the flow statistic fₙ = (1/n)·Σ 2ʲ(vⱼ² − uⱼ²) tends to 0.",
         .source = cite::pcn_paper, .evidence = Evidence::statistical) {
  const Gaussian few = halving_spectrum(3);
  for (const double beta : each("β", {0.1, 0.5, 1})) {
    const Vector weights = flow_weights(Pcn(Gaussian(0, 1), flat, beta));
    expect_close("λ₊ and λ₋", weights, Vector{{beta, -beta}}, absolute(4 * epsilon));

    const Pcn pcn(few, flat, beta);
    const Transitions pairs = run_kernel(
        [&](const Vector& u, Random& r) { return pcn.propose(u, r); },
        [&](Random& r) { return few.sample(r); }, scaled_by_effort(50'000), random_stream());
    expect_passes("(u, v) against (v, u)", test_reversibility(pairs, level_for(12)));

    // 2ʲ overflows at j = 1024, so the longer series are whitened.
    for (const Gaussian& prior :
         {halving_spectrum(1000), Gaussian::standard(10'000), Gaussian::standard(200'000)}) {
      const Given given("n = " + std::to_string(prior.dimension()));
      const Vector u = prior.sample(random_stream());
      const double f = flow_statistic(prior, u, Pcn(prior, flat, beta).propose(u, random_stream()));
      expect_passes("fₙ", test_chi_squared_sum(f, Vector{{beta, -beta}}, u.size(), level_for(12)));
      if (beta == 0.5 && u.size() == 200'000) record("flow", "fₙ at β = 0.5, n = 200,000", f, 2);
    }
  }
}

PROPERTY(Pcn, PriorSeriesConverges,
         .statement = "A draw u from the Gaussian prior with the eigenvalues 2⁻ʲ has E‖u‖² = 1, "
                      "and its tail past mode n has the mean square 2⁻ⁿ.",
         .source = "The Karhunen–Loève expansion", .evidence = Evidence::statistical) {
  constexpr Index modes = 80;
  const Gaussian prior = halving_spectrum(modes);
  const Matrix draws = prior.sample(random_stream(), scaled_by_effort(20'000));
  for (const double n : each("n", {0, 1, 5, 20})) {
    const Index tail = modes - static_cast<Index>(n);
    const double mean_square = draws.bottomRows(tail).colwise().squaredNorm().mean();
    expect_close("Σλⱼ over j > n", prior.variances().tail(tail).sum(), std::exp2(-n),
                 relative(8 * epsilon));
    expect_passes("the tail", test_chi_squared_sum(mean_square, prior.variances().tail(tail),
                                                   draws.cols(), level_for(4)));
    if (n == 0) record("mean_square", "mean of ‖u‖²", mean_square, 4);
  }
}

// x ~ N(0, I₂), and the pressure at the interface is observed with noise.
struct SimulatedDarcy {
  explicit SimulatedDarcy(Random& random)
      : truth(random.normal(2)),
        datum(darcy::interface_pressure(truth) + noise * random.normal()),
        phi(darcy::potential({datum, noise})),
        pcn(Gaussian::standard(2), phi, 0.6) {}

  [[nodiscard]] Quantities report(const Vector& x) const { return {{"x", x}, {"loglik", -phi(x)}}; }

  // By rejection. The pressure lies in (1/3, 2/3), which bounds Φ from below.
  [[nodiscard]] Vector exact_draw(Random& random) const {
    const double least = square((datum - std::clamp(datum, 1.0 / 3, 2.0 / 3)) / noise) / 2;
    while (true) {
      Vector x = random.normal(2);
      if (std::log(random.uniform()) < least - phi(x)) return x;
    }
  }

  static constexpr double noise = 0.05;
  Vector truth;
  double datum;
  Potential phi;
  Pcn pcn;
};

PROPERTY(Pcn, SimulatedDarcyData,
         .statement = "On Darcy data that are simulated from the prior, pCN keeps the joint law of "
                      "parameters and data, and its unthinned chains are calibrated.",
         .source = "Geweke (2004), JASA 99; the judges of docs/models.md",
         .evidence = Evidence::statistical) {
  const ModelKernel kernel = [](Random& random, Index steps) {
    const SimulatedDarcy problem(random);
    return Replicate{problem.report(problem.truth),
                     problem.report(problem.pcn.advance(problem.truth, random, steps))};
  };
  // Exact starts leave no bias from a warm-up, which enough fits would find.
  const Inference inference = [](Random& random) {
    const SimulatedDarcy problem(random);
    Fit fit{problem.report(problem.truth)};
    while (fit.chains.size() < 2) {
      std::vector<Quantities> draws(30);
      Vector x = problem.exact_draw(random);
      for (Quantities& draw : draws) draw = problem.report(x = problem.pcn.advance(x, random));
      fit.chains.push_back(join_draws(draws));
    }
    return fit;
  };
  const auto check_model = [&](JudgeOptions options) {
    options.draws = scaled_by_effort(100'000);
    return judge_model(kernel, 3, options);
  };
  const auto check_calibration = [&](const JudgeOptions& options) {
    return judge_calibration(inference, {.fits = std::max<Index>(1000, scaled_by_effort(3000))},
                             options);
  };
  // Each withholds a pass from a hundredth of its limit on, so it gets a hundredth of its share.
  expect_judged_right("check model", check_model, 200);
  expect_judged_right("check calibration", check_calibration, 200);
}

PROPERTY(Pcn, DimensionIndependent,
         .statement = "When the data concern only the first mode, pCN accepts at the same rate "
                      "with 1 mode as with 10,000.",
         .source = cite::pcn_paper, .evidence = Evidence::statistical) {
  constexpr double beta = 0.8;
  const double rate = 1 - 2 * std::numbers::inv_pi * std::atan(beta / std::sqrt(8));
  Curve rates;
  for (const double modes : each("modes", powers_of_ten(0, 4))) {
    const Vector variances =
        Vector::LinSpaced(std::lround(modes), 1, modes).array().square().inverse();
    const Gaussian prior = Gaussian::from_spectrum(Vector::Zero(variances.size()), variances);
    const Pcn pcn(prior, [](const Vector& u) { return square(u[0]) / 2; }, beta);
    const Index chains = scaled_by_effort(modes <= 100 ? 40'000 : 3000);
    Index moves = 0;
    for (Index chain = 0; chain < chains; ++chain) {
      Vector u = prior.sample(random_stream());
      u[0] /= std::numbers::sqrt2;
      moves += pcn.advance(u, random_stream()).tail(1) != u.tail(1) ? 1 : 0;
    }
    const TestResult test = test_rate(moves, chains, rate, level_for(5));
    expect_passes("acceptance", test);
    rates.push_back({modes, test.observed});
  }
  record("rate", "acceptance rate with 10,000 modes", rates.back().y, 3);
}

PROPERTY(Pcn, DarcyPosterior,
         .statement = "pCN keeps the Darcy posterior, whose prior is singular, and chains that "
                      "begin at the prior reach it.",
         .source = "Cao, arXiv:2609.07197, §6", .evidence = Evidence::statistical) {
  const Potential phi = darcy::potential();
  const Gaussian prior = Gaussian::from_factor(Vector::Zero(2), darcy::axis());
  const Density exact = bayes_update(darcy::gaussian_prior(0), phi).posterior.latent();
  const Draw from_prior = [&](Random& random) { return prior.sample(random); };
  const Draw from_posterior = [&](Random& random) -> Vector {
    return exact.quantile(random.uniform()) * darcy::axis();
  };
  const auto check = [&](const std::string& label, const Kernel& kernel, const Draw& start) {
    const Matrix ends = run_kernel(kernel, start, scaled_by_effort(30'000), random_stream()).ends;
    const Vector z = ends.transpose() * darcy::axis();
    expect_passes(label, test_cdf(z, [&](double x) { return exact.cdf(x); }, level_for(3)));
    expect_at_most("distance from the prior's line",
                   (darcy::normal().transpose() * ends).lpNorm<Eigen::Infinity>(), 1e-13);
    return z;
  };
  check("pCN from the posterior", steps_of(Pcn(prior, phi, 0.5), 10), from_posterior);
  check("random walk from the posterior", steps_of(RandomWalk(prior, phi, 1), 10), from_posterior);
  // At β = 1 each step leaves 1 − Z/sup L < 0.18 of the total variation: 1e-15 after 20 steps.
  const Vector z = check("pCN from the prior", steps_of(Pcn(prior, phi, 1), 20), from_prior);
  record(
      {.title = "Chains from the prior, after 20 steps",
       .x = {"position z on the prior's line", Scale::linear},
       .y = {"density", Scale::linear},
       .series = {
           {"pCN", histogram(z, -4, 4, 40), Style::bars},
           {"posterior", trace([&](double x) { return exact.pdf(x); }, -4, 4), Style::line},
           {"prior",
            trace([](double x) { return std::exp(Gaussian(0, 1).log_density(scalar(x))); }, -4, 4),
            Style::dashed}}});
}

PROPERTY(Pcn, PassesItsJudge,
         .statement = "The library's pCN has the right proposal and acceptance rule, and keeps "
                      "every posterior of “check sampler”.",
         .source = cite::strict_judges, .evidence = Evidence::statistical) {
  expect_judged_right("pCN", [](const auto& options) {
    return judge_sampler(subjects::pcn, {.pcn = true}, options);
  });
}

}  // namespace
}  // namespace bayescheck
