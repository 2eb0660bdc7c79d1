// Whole inferences, which give chains or a Gaussian.

#include "zoo.hpp"
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/format.h>

#include <numbers>

namespace bayescheck::zoo {
namespace {

Specimen of_fits(const char* name, Expected expected, const Truth& truth,
                 const Inference& inference, double slack = 0) {
  return {slack > 0 ? fmt::format("calibration --slack {}", slack) : "calibration", name, expected,
          truth, [=](const JudgeOptions& options) {
            const Index fits = options.draws < JudgeOptions().draws ? 1000 : 5000;
            return judge_calibration(inference, {slack, fits}, options);
          }};
}

// Each xᵢ ~ N(0, 1) is observed with N(0, 1) noise. Each chain is a stationary autoregression.
struct Chains {
  Index size = 1;
  double autocorrelation = 0;
  double shift = 0;  ///< in sds
  double sd_factor = 1;
  double data_weight = 1;
  Index length = 100;

  Fit operator()(Random& r) const {
    const Vector x = r.normal(size);
    const Vector y = x + r.normal(size);
    const auto report = [&](const Matrix& u) -> Quantities {
      return {{"x", u}, {"loglik", -(u.colwise() - y).colwise().squaredNorm() / 2}};
    };
    const double sd = 1 / std::sqrt(1 + data_weight);
    const Vector mean = (data_weight * square(sd) * y).array() + shift * sd;
    Fit fit{report(x)};
    while (fit.chains.size() < 2) {
      Matrix z = r.normal(size, length);
      for (Index t = 1; t < length; ++t) {
        z.col(t) =
            autocorrelation * z.col(t - 1) + std::sqrt(1 - square(autocorrelation)) * z.col(t);
      }
      fit.chains.push_back(report((sd_factor * sd * z).colwise() + mean));
    }
    return fit;
  }
};

// Two fair coins, with no data, from (0, 0).
Inference coins(bool together) {
  return [=](Random& r) {
    const auto toss = [&] { return r.uniform() < 0.5; };
    Fit fit{{{"a", toss()}, {"b", toss()}, {"loglik", 0}}};
    while (fit.chains.size() < 2) {
      std::vector<Quantities> draws;
      for (bool a = false, b = false; draws.size() < 20;) {
        const bool flips = toss();
        a = a != flips;
        b = b != (together ? flips : toss());
        draws.push_back({{"a", a}, {"b", b}, {"loglik", 0}});
      }
      fit.chains.push_back(join_draws(draws));
    }
    return fit;
  };
}

// The reciprocal of a normal mean has Cauchy's tails.
Fit reciprocals(Random& r) {
  Fit fit = Chains{.autocorrelation = 0.5}(r);
  fit.truth[0].values = fit.truth[0].values.cwiseInverse();
  for (Quantities& chain : fit.chains) chain[0].values = chain[0].values.cwiseInverse();
  return fit;
}

// x ~ N(0, I₄), and its sum and each component are observed with N(0, 1) noise.
struct Tracker {
  double shift = 0;
  double sd_factor = 1;
  bool diagonal = false;
  bool blind = false;

  Fit operator()(Random& r) const {
    const Vector x = r.normal(4);
    const Vector information = (x + r.normal(4)).array() + (x.sum() + r.normal());
    const Matrix identity = Matrix::Identity(4, 4);
    if (blind) return {.truth = {{"", x}}, .mean = Vector::Zero(4), .cov = identity};
    Matrix cov = (identity.array() - 1.0 / 6) / 2;
    const Vector mean = (cov * information).array() + shift * std::sqrt(cov(0, 0));
    if (diagonal) cov = cov.cwiseProduct(identity);
    return {.truth = {{"", x}}, .mean = mean, .cov = square(sd_factor) * cov};
  }
};

// μ ~ N(0, 1), twenty θⱼ ~ N(μ, 1) and yⱼ ~ N(θⱼ, 0.1²), by a scan whose μ reads so many groups.
Inference groups(Index used) {
  return [=](Random& r) {
    double mu = r.normal();
    Vector theta = mu + r.normal(20).array();
    const Vector y = theta + r.normal(20) / 10;
    const auto report = [&]() -> Quantities {
      return {{"mu", mu}, {"theta", theta}, {"loglik", -50 * (y - theta).squaredNorm()}};
    };
    Fit fit{report()};
    const auto precision = static_cast<double>(used + 1);
    while (fit.chains.size() < 2) {
      std::vector<Quantities> draws;
      for (theta = y; draws.size() < 13; draws.push_back(report())) {
        mu = theta.head(used).sum() / precision + r.normal() / std::sqrt(precision);
        theta = (100 * y.array() + mu) / 101 + r.normal(20).array() / std::sqrt(101);
      }
      fit.chains.push_back(join_draws({draws.begin() + 3, draws.end()}));
    }
    return fit;
  };
}

// x is ±N(3, 1), and y ~ N(∣x∣, 1). A chain changes its sign with this probability at each draw.
Inference two_modes(double rate) {
  return [=](Random& r) {
    const double size = 3 + r.normal();
    const double y = size + r.normal();
    const auto report = [&](double sign, double u) -> Quantities {
      return {{"x", sign * (u + 5)}, {"loglik", -square(y - u) / 2}};
    };
    const auto any_sign = [&] { return r.uniform() < 0.5 ? -1.0 : 1.0; };
    Fit fit{report(any_sign(), size)};
    while (fit.chains.size() < 2) {
      std::vector<Quantities> draws;
      for (double sign = any_sign(); draws.size() < 30; sign *= r.uniform() < rate ? -1 : 1) {
        draws.push_back(report(sign, (3 + y) / 2 + r.normal() / std::numbers::sqrt2));
      }
      fit.chains.push_back(join_draws(draws));
    }
    return fit;
  };
}

// A line through six calendar years, whose intercept and slope have the correlation −0.9999996.
Inference line_on_years(double year_error) {
  return [=](Random& r) {
    const Vector sd{{1e4, 3}};
    Matrix design(6, 2);
    design << Vector::Ones(6), Vector::LinSpaced(6, 2020, 2025);
    const Vector truth = sd.cwiseProduct(r.normal(2));
    const Vector y = times(design, truth) + r.normal(6);
    design.col(1).array() += year_error;
    const Matrix cov = inverse(times(design.transpose(), design) +
                               Matrix(sd.cwiseAbs2().cwiseInverse().asDiagonal()));
    return Fit{
        .truth = {{"b", truth}}, .mean = times(cov, times(design.transpose(), y)), .cov = cov};
  };
}

// The χ² test of the ranks of x and loglik among one chain, in 10 bins. It is given the advantage
// of stopping at its first rejection.
double fits_for_the_rank_test(const Inference& inference, std::uint64_t seed) {
  const double limit = chi_squared_interval(9, JudgeOptions().alpha / 2).highest;
  Random random(seed);
  Eigen::ArrayXXd counts = Eigen::ArrayXXd::Zero(10, 2);
  for (Index fits = 1;; ++fits) {
    const Fit fit = inference(random);
    for (const Index k : {0, 1}) {
      const auto draws = fit.chains[0][k].values.leftCols(99).array();
      ++counts((draws < fit.truth[k].values(0)).count() / 10, k);
    }
    const double expected = static_cast<double>(fits) / 10;
    if (fits >= 50 && (counts - expected).square().colwise().sum().maxCoeff() > limit * expected) {
      return static_cast<double>(fits);
    }
  }
}

}  // namespace

std::vector<Specimen> fits() {
  using enum Expected;
  return {
      of_fits("independent draws", passes, {}, Chains{}),
      of_fits("autocorrelation 0.98", passes, {}, Chains{.autocorrelation = 0.98}),
      of_fits("chains of one draw", passes, {}, Chains{.length = 1}),
      of_fits("heavy tails", passes, {}, reciprocals),
      costly(of_fits("200 quantities", passes, {}, Chains{.size = 199, .length = 10})),
      of_fits("ties: two coins", passes, unnamed("loglik is constant"), coins(false)),
      of_fits("two coins always flip together", fails, unnamed("dependence of a and b"),
              coins(true)),
      of_fits("an sd is 20% too small", fails, unnamed("x is too narrow"),
              Chains{.sd_factor = 0.8}),
      of_fits("the same, at autocorrelation 0.9", fails, unnamed("x is too narrow"),
              Chains{.autocorrelation = 0.9, .sd_factor = 0.8}),
      of_fits("ten sds are 30% too large", fails, unnamed("is too wide"),
              Chains{.size = 10, .sd_factor = 1.3}),
      of_fits("a mean is 0.3 sd too high", fails, unnamed("x is biased: too high"),
              Chains{.shift = 0.3}),
      of_fits("the chains sample the prior", fails, unnamed("too little of the data"),
              Chains{.data_weight = 0}),
      costly(of_fits("ten means and sds are off by the slack", passes, {},
                     Chains{.size = 10, .shift = 0.1, .sd_factor = 0.9}, 0.1)),
      of_fits("an sd is 30% too small", fails, unnamed("beyond the slack"),
              Chains{.sd_factor = 0.7}, 0.1),
      costly(of_fits("100 chains sample the prior", inconclusive, unnamed("may ignore the data"),
                     Chains{.size = 100, .data_weight = 0, .length = 10}, 0.3)),
      costly(of_fits("a hyperparameter of 20 groups", passes, {}, groups(20))),
      of_fits("its step reads 5 of the groups", fails, unnamed("less its prediction"), groups(5)),
      of_fits("chains move between two modes", passes, {}, two_modes(0.1)),
      of_fits("each chain stays in its mode", inconclusive, unnamed("disagree on x"), two_modes(0)),
      of_fits("a regression on calendar years", passes, {}, line_on_years(0)),
      of_fits("its years are off by one", fails, unnamed("narrowest"), line_on_years(-1)),
      of_fits("the exact Gaussian", passes, {}, Tracker{}),
      of_fits("a Gaussian's sds are 20% too small", fails, unnamed("too narrow"),
              Tracker{.sd_factor = 0.8}),
      costly(of_fits("a Gaussian lacks its correlations of −0.2", fails, unnamed("too high"),
                     Tracker{.diagonal = true})),
      of_fits("the Gaussian is the prior", inconclusive, unnamed("may ignore the data"),
              Tracker{.blind = true}),
      of_fits("a Gaussian is off by the slack", passes, {}, Tracker{.shift = 0.1, .sd_factor = 0.9},
              0.1)};
}

void measure_fits(Index seeds) {
  const std::string task = "fits to catch an sd that is 20% too small, ";
  for (const double autocorrelation : {0.0, 0.9}) {
    const Chains wrong{.autocorrelation = autocorrelation, .sd_factor = 0.8};
    print_effort(task + fmt::format("at autocorrelation {}", autocorrelation), seeds,
                 [&](std::uint64_t seed) {
                   const Judgement judgement = judge_calibration(wrong, {}, {.seed = seed});
                   return judgement.verdict == Verdict::fail ? static_cast<double>(judgement.draws)
                                                             : infinity;
                 });
  }
  print_effort(task + "by the ranks of independent draws", seeds, [](std::uint64_t seed) {
    return fits_for_the_rank_test(Chains{.sd_factor = 0.8}, seed);
  });
}

}  // namespace bayescheck::zoo
