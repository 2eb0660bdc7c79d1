#include "zoo.hpp"

#include <numbers>

namespace bayescheck::zoo {
namespace {

struct Target {
  const SamplerProblem& problem;
  Matrix root = cholesky(problem.cov);
  Matrix precision = inverse(problem.cov);
  Matrix noise_precision = inverse(problem.R);
  double beta = problem.beta;
  double rho = std::sqrt(1 - square(beta));

  [[nodiscard]] double phi(const Vector& u) const {
    const Vector residual = problem.y - problem.H.lazyProduct(apply_link(problem.link, u));
    return residual.dot(noise_precision.lazyProduct(residual)) / 2;
  }
  [[nodiscard]] double energy(const Vector& u) const {
    return phi(u) + (u - problem.mean).dot(precision.lazyProduct(u - problem.mean)) / 2;
  }
  [[nodiscard]] Vector xi(Random& random) const {
    return root.lazyProduct(random.normal(root.rows()));
  }
  [[nodiscard]] Vector contracted(const Vector& u, double factor) const {
    return problem.mean + factor * (u - problem.mean);
  }
  [[nodiscard]] Vector proposal(const Vector& u, Random& random) const {
    return contracted(u, rho) + beta * xi(random);
  }
  [[nodiscard]] Vector by_phi(const Vector& u, const Vector& v, Random& random) const {
    return std::log(random.uniform()) < phi(u) - phi(v) ? v : u;
  }
  [[nodiscard]] Vector by_energy(const Vector& u, const Vector& v, Random& random) const {
    return std::log(random.uniform()) < energy(u) - energy(v) ? v : u;
  }
};

using Step = Vector (*)(const Target&, const Vector&, Random&);

Specimen specimen(const char* name, Expected expected, const char* named_as, Step step,
                  SamplerDemands demands = {}) {
  const Sampler sampler = [step](const SamplerProblem& problem) {
    const Target target{problem};
    Random random(problem.seed);
    Matrix states = problem.starts;
    for (auto state : states.colwise()) {
      for (Index k = 0; k < problem.steps; ++k) state = step(target, state, random);
    }
    return states;
  };
  const char* check = demands.pcn          ? "sampler --pcn"
                      : demands.reversible ? "sampler --reversible"
                                           : "sampler";
  return {check, name, expected, named_as,
          [=](const JudgeOptions& options) { return judge_sampler(sampler, demands, options); }};
}

Vector pcn(const Target& t, const Vector& u, Random& r) {
  return t.by_phi(u, t.proposal(u, r), r);
}

Vector barker(const Target& t, const Vector& u, Random& r) {
  const Vector v = t.proposal(u, r);
  return r.uniform() < 1 / (1 + std::exp(t.phi(v) - t.phi(u))) ? v : u;
}

Vector random_walk(const Target& t, const Vector& u, Random& r) {
  return t.by_energy(u, u + t.beta * t.xi(r), r);
}

Vector elliptical_slice(const Target& t, const Vector& u, Random& r) {
  const Vector xi = t.xi(r);
  const double level = t.phi(u) - std::log(r.uniform());
  double angle = 2 * std::numbers::pi * r.uniform();
  for (double low = angle - 2 * std::numbers::pi, high = angle;;
       angle = std::lerp(low, high, r.uniform())) {
    Vector v = t.contracted(u, std::cos(angle)) + std::sin(angle) * xi;
    if (t.phi(v) < level) return v;
    (angle < 0 ? low : high) = angle;
  }
}

Vector gibbs(const Target& t, const Vector& u, Random& r) {
  if (t.problem.link != Link::identity) throw Unsupported("the conditionals are not Gaussian");
  const Matrix weighted = t.problem.H.transpose().lazyProduct(t.noise_precision);
  const Matrix precision = t.precision + weighted.lazyProduct(t.problem.H);
  const Vector pull = t.precision.lazyProduct(t.problem.mean) + weighted.lazyProduct(t.problem.y);
  Vector v = u;
  for (Index i = 0; i < v.size(); ++i) {
    v[i] += (pull[i] - precision.col(i).dot(v)) / precision(i, i) +
            r.normal() / std::sqrt(precision(i, i));
  }
  return v;
}

Specimen log_normal_walk(const char* name, Expected expected, bool hastings) {
  const Draw gamma = [](Random& r) { return scalar(-std::log(r.uniform() * r.uniform())); };
  const Kernel walk = [=](const Vector& u, Random& r) {
    const double v = u[0] * std::exp(r.normal());
    return r.uniform() < std::pow(v / u[0], hastings ? 2 : 1) * std::exp(u[0] - v) ? scalar(v) : u;
  };
  return {"C++ judge_reversibility", name, expected, hastings ? "" : "log x0 has no Hastings ratio",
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
  return {"C++ judge_invariance", "a walk in logit x has no Jacobian", Expected::fails,
          "fault: a walk in logit x0 has no Hastings ratio",
          [=](const JudgeOptions& options) { return judge_invariance(walk, beta, options); }};
}

}  // namespace

#define STEP(result)                                                                            \
  [](const Target& t [[maybe_unused]], const Vector& u, Random& r [[maybe_unused]]) -> Vector { \
    return result;                                                                              \
  }

std::vector<Specimen> samplers() {
  using enum Expected;
  return {
      specimen("the prior is counted twice", fails, "counted twice",
               STEP(t.by_energy(u, t.proposal(u, r), r))),
      specimen("the noise has the prior's mean", fails, "not centred",
               STEP(t.by_phi(u, t.rho * u + t.beta * (t.problem.mean + t.xi(r)), r))),
      specimen("the proposal contracts towards 0", fails, "not centred",
               STEP(t.by_phi(u, t.rho * u + t.beta * t.xi(r), r))),
      specimen("the new density is compared with itself", fails, "compared with itself",
               STEP(t.proposal(u, r))),
      specimen("√(1 − β) for √(1 − β²)", fails, "√(1 − β) stands",
               STEP(t.by_phi(u, t.contracted(u, std::sqrt(1 - t.beta)) + t.beta * t.xi(r), r))),
      specimen("the noise is 5% too large", fails, "too large",
               STEP(t.by_phi(u, t.contracted(u, t.rho) + 1.05 * t.beta * t.xi(r), r))),
      specimen("the Cholesky factor is transposed", fails, "transposed",
               STEP(t.by_phi(u,
                             t.contracted(u, t.rho) +
                                 t.beta * t.root.transpose().lazyProduct(r.normal(u.size())),
                             r))),
      specimen("a drifting walk has no Hastings ratio", fails, "leave it",
               STEP(t.by_energy(u, u + t.beta * t.xi(r) + 0.05 * t.root.col(0), r))),
      specimen("the kernel never moves", fails, "never moves", STEP(u)),
      specimen("a state is NaN", fails, "not a finite number",
               STEP(r.uniform() < 1e-3 ? Vector(not_a_number * u) : pcn(t, u, r))),
      specimen("the kernel barely moves", inconclusive, "barely move",
               STEP(t.by_energy(u, u + 1e-3 * t.xi(r), r))),
      log_normal_walk("a log-normal walk has no Hastings ratio", fails, false),
      log_normal_walk("a log-normal walk with its Hastings ratio", passes, true),
      logit_walk_without_jacobian(),
      specimen("pCN", passes, "", pcn, {.pcn = true}),
      specimen("Barker's rule", passes, "", barker, {.reversible = true}),
      specimen("Barker's rule", fails, "Barker", barker, {.pcn = true}),
      specimen("random-walk Metropolis", passes, "", random_walk, {.reversible = true}),
      specimen("random-walk Metropolis", fails, "random walk", random_walk, {.pcn = true}),
      specimen("elliptical slice sampling", passes, "", elliptical_slice),
      specimen("systematic-scan Gibbs", passes, "", gibbs),
      specimen("systematic-scan Gibbs", fails, "not reversible", gibbs, {.reversible = true}),
  };
}

}  // namespace bayescheck::zoo
