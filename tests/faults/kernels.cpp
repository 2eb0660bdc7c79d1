// Kernels on models of their own.

#include "zoo.hpp"

#include <algorithm>

namespace bayescheck::zoo {
namespace {

Specimen log_normal_walk(const char* name, Expected expected, bool hastings) {
  const Draw gamma = [](Random& r) { return scalar(-std::log(r.uniform() * r.uniform())); };
  const Kernel walk = [=](const Vector& u, Random& r) {
    const double v = u[0] * std::exp(r.normal());
    return r.uniform() < std::pow(v / u[0], hastings ? 2 : 1) * std::exp(u[0] - v) ? scalar(v) : u;
  };
  return {"C++ judge_reversibility", name, expected,
          hastings ? Truth{} : Truth{"log x1 lacks the Jacobian", "", "log x1", -1},
          [=](const JudgeOptions& options) { return judge_reversibility(walk, gamma, options); }};
}

// On Beta(2, 2), the law of the median of three uniform draws.
Specimen logit_walk_without_jacobian() {
  const Draw beta = [](Random& r) {
    std::array draws{r.uniform(), r.uniform(), r.uniform()};
    std::ranges::sort(draws);
    return scalar(draws[1]);
  };
  const Kernel walk = [](const Vector& u, Random& r) {
    const double v = 1 / (1 + (1 / u[0] - 1) * std::exp(2 * r.normal()));
    return r.uniform() < v * (1 - v) / (u[0] * (1 - u[0])) ? scalar(v) : u;
  };
  return {"C++ judge_invariance",
          "a walk in logit x has no Jacobian",
          Expected::fails,
          {"logit x1 lacks the Jacobian", "", "log (x1·(1 − x1))", -1},
          [=](const JudgeOptions& options) { return judge_invariance(walk, beta, options); }};
}

// A scan is not reversible. This one keeps N(0, C) times exp(x₂/4), for the correlation 0.8.
Specimen scan_with_a_stray_term() {
  const Draw pair = [](Random& r) {
    const double x = r.normal();
    return Vector{{x, 0.8 * x + 0.6 * r.normal()}};
  };
  const Kernel scan = [](const Vector& u, Random& r) {
    const double x = 0.8 * u[1] + 0.6 * r.normal();
    return Vector{{x, 0.8 * x + 0.36 / 4 + 0.6 * r.normal()}};
  };
  return {"C++ judge_invariance",
          "a Gibbs scan has a stray term in one conditional",
          Expected::fails,
          {"", "the mean of x2", "x2", 0.25},
          [=](const JudgeOptions& options) { return judge_invariance(scan, pair, options); }};
}

// It has the autocorrelation 0.9, and keeps N(shift, 1).
Judgement judge_autoregression(double shift, const JudgeOptions& options) {
  const Kernel kernel = [=](const Vector& x, Random& r) {
    return scalar(shift + 0.9 * (x[0] - shift) + std::sqrt(0.19) * r.normal());
  };
  return judge_invariance(kernel, [](Random& r) { return r.normal(1); }, options);
}

Judgement judge_random_scan(const JudgeOptions& options) {
  const Kernel scan = [](Vector x, Random& r) {
    x[static_cast<Index>(r.bits() % x.size())] = r.normal();
    return x;
  };
  return judge_invariance(scan, [](Random& r) { return r.normal(40); }, options);
}

}  // namespace

void measure_draws(Index seeds) {
  print_effort("draws to catch a target that is 0.2 sd off, at autocorrelation 0.9", seeds,
               [](std::uint64_t seed) {
                 const Judgement judgement = judge_autoregression(0.2, {.seed = seed});
                 return judgement.verdict == Verdict::fail
                            ? 160 + judgement.cases[0].evidence.back().x
                            : infinity;
               });
}

std::vector<Specimen> kernels() {
  return {log_normal_walk("a log-normal walk with its Hastings ratio", Expected::passes, true),
          log_normal_walk("a log-normal walk has no Hastings ratio", Expected::fails, false),
          logit_walk_without_jacobian(),
          costly(scan_with_a_stray_term()),
          costly({"C++ judge_invariance",
                  "random-scan Gibbs in 40 dimensions",
                  Expected::passes,
                  {},
                  judge_random_scan}),
          {"C++ judge_invariance",
           "a slow kernel's target is 0.2 sd off",
           Expected::fails,
           {"", "the mean of x1", "x1", 0.2},
           std::bind_front(judge_autoregression, 0.2)}};
}

}  // namespace bayescheck::zoo
