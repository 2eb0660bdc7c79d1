// Kernels on hierarchical, bounded and discrete models, with no known posterior.

#include "zoo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

namespace bayescheck::zoo {
namespace {

Specimen on_model(const char* name, Expected expected, const Truth& truth,
                  const ModelKernel& kernel) {
  return {"model", name, expected, truth,
          [=](const JudgeOptions& options) { return judge_model(kernel, 3, options); }};
}

double cauchy(Random& r) {
  return std::tan(std::numbers::pi * (r.uniform() - 0.5));
}

// The centred form, by a systematic scan.
struct Schools {
  double jacobian = 1;
  double likelihood_power = 1;
  double prior_precision = 1.0 / 25;
  double tau_step = 0.6;
  double shape_error = 0;
  bool stale = false;

  Replicate operator()(Random& r, Index steps) const {
    using Eight = Eigen::Array<double, 8, 1>;
    const Eight sigma{15, 10, 16, 11, 9, 11, 10, 18};
    const auto noise = [&] { return Eight::NullaryExpr([&] { return r.normal(); }).eval(); };
    double mu = 5 * r.normal();
    double tau = std::abs(5 * cauchy(r));
    Eight theta = mu + tau * noise();
    const Eight y = theta + sigma * noise();
    const auto log_density = [&](double t) {
      return -std::log1p(square(t / 5)) - (8 + shape_error) * std::log(t) -
             (theta - mu).square().sum() / 2 / square(t);
    };
    const auto report = [&]() -> Quantities {
      return {{"mu", mu},
              {"tau", tau},
              {"theta", Vector(theta)},
              {"loglik", -((y - theta) / sigma).square().sum() / 2},
              {"logprior", log_density(tau) + shape_error * std::log(tau) - square(mu) / 50}};
    };
    Replicate replicate{report(), {}};
    double kept = log_density(tau);
    for (Index step = 0; step < steps; ++step) {
      const Eight precision = likelihood_power / sigma.square() + 1 / square(tau);
      theta = (likelihood_power * y / sigma.square() + mu / square(tau)) / precision +
              noise() * precision.rsqrt();
      const double of_mu = prior_precision + 8 / square(tau);
      mu = theta.sum() / square(tau) / of_mu + r.normal() / std::sqrt(of_mu);
      if (!stale) kept = log_density(tau);
      const double jump = tau_step * r.normal();
      const double proposed = log_density(tau * std::exp(jump));
      if (std::log(r.uniform()) < proposed - kept + jacobian * jump) {
        tau *= std::exp(jump);
        kept = proposed;
      }
    }
    replicate.after = report();
    return replicate;
  }
};

// Beta(2, 2), with no data. Outside [0, 1] the log density is NaN.
ModelKernel beta_walk(bool accepts_nan) {
  return [=](Random& r, Index steps) {
    std::array draws{r.uniform(), r.uniform(), r.uniform()};
    std::ranges::sort(draws);
    double p = draws[1];
    for (Index step = 0; step < steps; ++step) {
      const double q = p + 0.3 * r.normal();
      const double log_ratio = std::log(q * (1 - q)) - std::log(p * (1 - p));
      const double log_u = std::log(r.uniform());
      if (accepts_nan ? !(log_u > log_ratio) : log_u < log_ratio) p = q;
    }
    return Replicate{{{"p", draws[1]}, {"loglik", 0}}, {{"p", p}, {"loglik", 0}}};
  };
}

// Each xᵢ ~ N(0, 1) is observed with noise, and moves by an autoregression.
struct Means {
  Index size = 1;
  double noise = 1;
  double autocorrelation = 0;
  double shift = 0;  ///< in sds, and only in the last
  double prior_precision = 1;

  Replicate operator()(Random& r, Index steps) const {
    const Vector x = r.normal(size);
    const Vector y = x + noise * r.normal(size);
    const double sd = 1 / std::sqrt(prior_precision + 1 / square(noise));
    Vector mean = square(sd / noise) * y;
    mean[size - 1] += shift * sd;
    const double kept = std::pow(autocorrelation, steps);
    const Vector moved =
        mean + kept * (x - mean) + sd * std::sqrt(1 - square(kept)) * r.normal(size);
    const auto report = [&](const Vector& u) -> Quantities {
      return {{"x", u}, {"loglik", -(y - u).squaredNorm() / 2 / square(noise)}};
    };
    return {report(x), report(moved)};
  }
};

// A count with a geometric prior, of which a binomial half is seen. Its walk is reflected at the
// lowest possible value, where the right kernel rejects.
ModelKernel count_walk(bool reflects) {
  return [=](Random& r, Index steps) {
    const double count = std::floor(std::log(r.uniform()) / std::log(0.7));
    double seen = 0;
    for (int i = 0; i < count; ++i) seen += r.uniform() < 0.5 ? 1 : 0;
    const auto loglik = [&](double n) {
      double sum = n * std::log(0.5);
      for (int i = 1; i <= seen; ++i) sum += std::log((n - seen + i) / i);
      return sum;
    };
    double n = count;
    for (Index step = 0; step < steps; ++step) {
      const double m = (reflects && n == seen) || r.uniform() < 0.5 ? n + 1 : n - 1;
      if (m >= seen && std::log(r.uniform()) < loglik(m) - loglik(n) + (m - n) * std::log(0.7)) {
        n = m;
      }
    }
    return Replicate{{{"n", count}, {"loglik", loglik(count)}}, {{"n", n}, {"loglik", loglik(n)}}};
  };
}

Replicate cauchy_walk(Random& r, Index steps) {
  const double start = cauchy(r);
  const double y = start + cauchy(r);
  const auto loglik = [&](double x) { return -std::log1p(square(y - x)); };
  double x = start;
  for (Index step = 0; step < steps; ++step) {
    const double v = x + cauchy(r);
    if (r.uniform() < std::exp(loglik(v) - loglik(x)) * (1 + x * x) / (1 + v * v)) x = v;
  }
  return {{{"x", start}, {"loglik", loglik(start)}}, {{"x", x}, {"loglik", loglik(x)}}};
}

// Each marginal stays N(0, 1), but not the correlation 0.8.
Replicate simultaneous_gibbs(Random& r, Index steps) {
  double a = r.normal();
  double b = 0.8 * a + 0.6 * r.normal();
  const Quantities before{{"a", a}, {"b", b}, {"loglik", 0}};
  for (Index step = 0; step < steps; ++step) {
    b = 0.8 * std::exchange(a, 0.8 * b + 0.6 * r.normal());
    b += 0.6 * r.normal();
  }
  return {before, {{"a", a}, {"b", b}, {"loglik", 0}}};
}

// Five variances with the prior Exp(1), each seen in one datum and walked in its logarithm.
Replicate scales_without_jacobian(Random& r, Index steps) {
  const Eigen::ArrayXd start =
      Eigen::ArrayXd::NullaryExpr(5, [&] { return -std::log(r.uniform()); });
  const Eigen::ArrayXd squares = start * r.normal(5).array().square();
  const auto loglik = [](double v, double y2) { return -(std::log(v) + y2 / v) / 2; };
  Eigen::ArrayXd v = start;
  for (Index k = 0; k < 5 * steps; ++k) {
    const Index i = k % 5;
    const double w = v[i] * std::exp(r.normal());
    if (std::log(r.uniform()) < loglik(w, squares[i]) - loglik(v[i], squares[i]) + v[i] - w) {
      v[i] = w;
    }
  }
  const auto report = [&](const Eigen::ArrayXd& x) -> Quantities {
    return {{"v", Vector(x)}, {"loglik", x.binaryExpr(squares, loglik).sum()}};
  };
  return {report(start), report(v)};
}

// Two means are seen so exactly that their ranks say nothing. One is drawn too widely, which a
// power of the likelihood would explain only if it were both.
Replicate one_of_two_too_wide(Random& r, Index /*steps*/) {
  const Vector y = r.normal(2);
  const auto report = [&](const Vector& z) -> Quantities {
    return {{"x", y + z / 1e5}, {"loglik", -z.squaredNorm() / 2}};
  };
  return {report(r.normal(2)), report(r.normal(2).cwiseProduct(Vector{{1, 1.2}}))};
}

// μ ~ N(0, 1000²) is not in the likelihood of nine θⱼ ~ N(μ, 1). It is drawn so many sds too high.
ModelKernel vague_hyperparameter(double shift) {
  return [=](Random& r, Index steps) {
    double mu = 1000 * r.normal();
    Vector theta = mu + r.normal(9).array();
    const Vector y = theta + r.normal(9) / 20;
    const auto report = [&]() -> Quantities {
      return {{"mu", mu}, {"theta", theta}, {"loglik", -200 * (y - theta).squaredNorm()}};
    };
    const Quantities before = report();
    for (Index step = 0; step < steps; ++step) {
      theta = (400 * y.array() + mu) / 401 + r.normal(9).array() / std::sqrt(401);
      mu = theta.sum() / (9 + 1e-6) + (shift + r.normal()) / std::sqrt(9 + 1e-6);
    }
    return Replicate{before, report()};
  };
}

}  // namespace

std::vector<Specimen> models() {
  using enum Expected;
  return {
      on_model("eight schools, by a Gibbs scan", passes, {}, Schools{}),
      on_model("a walk in log τ has no Jacobian", fails,
               {"log tau lacks the Jacobian", "", "log tau", -1}, Schools{.jacobian = 0}),
      costly(on_model("the likelihood counts twice", fails,
                      {"likelihood counts twice", "", "loglik", 1},
                      Schools{.likelihood_power = 2})),
      costly(on_model("μ's conditional leaves out its prior", fails, {"", "·mu²)", "mu^2", 0.02},
                      Schools{.prior_precision = 0})),
      costly(on_model("a block keeps a log density that another has outdated", fails,
                      unnamed("does not keep the posterior"), Schools{.stale = true})),
      on_model("Beta(2, 2), by a random walk", passes, unnamed("loglik is constant"),
               beta_walk(false)),
      on_model("a NaN density is accepted", fails, unnamed("the variance of p"), beta_walk(true)),
      on_model("ties: a walk on a count", passes, {}, count_walk(false)),
      costly(on_model("a walk on a count is reflected with no Hastings term", fails,
                      unnamed("the mean of n"), count_walk(true))),
      on_model("heavy tails: a Cauchy prior and Cauchy noise", passes, {}, cauchy_walk),
      costly(
          on_model("autocorrelation 0.98", passes, {}, Means{.noise = 3, .autocorrelation = 0.98})),
      costly(on_model("200 quantities", passes, {}, Means{.size = 199})),
      on_model("a posterior 10⁵ times as narrow as its prior", passes, unnamed("leaves out x"),
               Means{.noise = 1e-5}),
      costly(on_model("that posterior is off by half an sd", fails,
                      {"", "the mean of loglik", "x", 50'000}, Means{.noise = 1e-5, .shift = 0.5})),
      costly(on_model("one of 50 means is off by 0.2 sd", fails,
                      {"", "the mean of x[50]", "x[50]", 0.2 * std::numbers::sqrt2},
                      Means{.size = 50, .shift = 0.2})),
      costly(on_model("the likelihood has the power 1.1", fails, {"", "loglik", "loglik", 0.1},
                      Schools{.likelihood_power = 1.1})),
      costly(on_model("τ's conditional has the wrong shape", fails, {"", "tau", "log tau", 0.5},
                      Schools{.shape_error = -0.5})),
      on_model("five walks in log v have no Jacobian", fails,
               {"log v lacks the Jacobian", "", "log v", -1}, scales_without_jacobian),
      on_model("one of two narrow posteriors is 20% too wide", fails, unnamed("the mean of loglik"),
               one_of_two_too_wide),
      on_model("two Gibbs updates each see the other's old value", fails,
               unnamed("the rank correlation of a and b"), simultaneous_gibbs),
      on_model("a hyperparameter with a vague prior", passes, unnamed("leaves out mu"),
               vague_hyperparameter(0)),
      on_model("it is 1 sd too high", fails, {"", "mu less its prediction", "mu", 3},
               vague_hyperparameter(1)),
      on_model("the kernel never moves", fails, {"never moves"}, Means{.autocorrelation = 1}),
      on_model("τ never moves", inconclusive, unnamed("never moves tau"), Schools{.tau_step = 0}),
      on_model("τ has no Jacobian, and steps of 10⁻⁴", inconclusive, unnamed("barely moves tau"),
               Schools{.jacobian = 0, .tau_step = 1e-4})};
}

// The baseline scores `after` against the `before` of another replicate.
void measure_replicates(Index seeds) {
  const Schools wrong{.jacobian = 0};
  const ModelKernel unpaired = [&](Random& r, Index steps) {
    return Replicate{wrong(r, 0).before, wrong(r, steps).after};
  };
  for (const auto& [name, kernel] :
       {std::pair("paired", ModelKernel(wrong)), std::pair("two independent samples", unpaired)}) {
    print_effort(fmt::format("replicates to catch a missing Jacobian, {}", name), seeds,
                 [&, &kernel = kernel](std::uint64_t seed) {
                   const Judgement judgement = judge_model(kernel, 3, {.seed = seed});
                   return judgement.verdict == Verdict::fail
                              ? 160 + judgement.cases[0].evidence.back().x  // with the pilot
                              : infinity;
                 });
  }
}

}  // namespace bayescheck::zoo
