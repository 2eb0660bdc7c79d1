#include "detail.hpp"

#include <cmath>

namespace bayescheck::judging {
namespace {

using Recipe = SamplerTarget::Recipe;

struct Candidate {
  std::string fault;
  std::function<void(Recipe&)> change = nullptr;
  std::function<void(SamplerProblem&)> misread = nullptr;
};

std::vector<Candidate> candidates(const SamplerProblem& problem) {
  const double beta = problem.beta;
  std::vector<Candidate> all{
      {""},
      {"the prior is counted twice, or an asymmetric proposal has no Hastings ratio",
       [](Recipe& r) { r.prior_weight = 1; }},
      {"the proposal is not centred on the prior mean: its noise has that mean",
       [&, beta](Recipe& r) { r.drift = (beta - 1 + r.contraction) * problem.mean; }},
      {"the proposal is not centred on the prior mean: it contracts towards 0",
       [&](Recipe& r) { r.drift = (r.contraction - 1) * problem.mean; }},
      {"√(1 − β) stands for √(1 − β²)", [=](Recipe& r) { r.contraction = std::sqrt(1 - beta); }},
      {"1 − β² lacks its square root", [=](Recipe& r) { r.contraction = 1 - square(beta); }},
      {"every proposal is accepted, as when the new density is compared with itself",
       [](Recipe& r) { r.potential_weight = 0; }},
      {"the acceptance ratio is upside down", [](Recipe& r) { r.potential_weight = -1; }},
      {"the potential lacks its factor 1/2", [](Recipe& r) { r.potential_weight = 2; }},
      {"a random walk leaves the prior out of its ratio", [](Recipe& r) { r.contraction = 1; }},
      {"the kernel is a random walk", [](Recipe& r) { r = {1, r.drift, r.noise_factor, 1, 1}; }},
      {"Barker's rule stands for the Metropolis rule", [](Recipe& r) { r.barker = true; }},
      {"the noise is multiplied by the covariance, in place of its square root",
       [&, beta](Recipe& r) { r.noise_factor = beta * problem.cov; }},
      {"the Cholesky factor is transposed", [](Recipe& r) { r.noise_factor.transposeInPlace(); }},
      {"only the diagonal of the prior covariance is used", nullptr,
       [](SamplerProblem& p) { p.cov = Matrix(p.cov.diagonal().asDiagonal()); }},
      {"only the diagonal of R is used", nullptr,
       [](SamplerProblem& p) { p.R = Matrix(p.R.diagonal().asDiagonal()); }},
      {"the link is ignored", nullptr, [](SamplerProblem& p) { p.link = Link::identity; }}};
  for (const int percent : {-20, -10, -5, -2, 2, 5, 10, 20}) {
    all.push_back({"the proposal's noise is about " + to_text(std::abs(percent)) +
                       (percent > 0 ? "% too large" : "% too small"),
                   [=](Recipe& r) { r.noise_factor *= 1 + percent / 100.0; }});
  }
  return all;
}

}  // namespace

std::string known_sampler_fault(const SamplerProblem& problem, const Transitions& observed,
                                double tolerance, Random& random) {
  const Matrix& starts = observed.starts;
  const SamplerTarget target(problem);
  const Features seen = target.kernel_features(observed, tolerance);

  std::string best;
  double best_misfit = infinity;
  for (const auto& [fault, change, misread] : candidates(problem)) {
    SamplerProblem misunderstood = problem;
    if (misread) misread(misunderstood);
    const SamplerTarget faulty(misunderstood);
    Recipe recipe = faulty.pcn();
    if (change) change(recipe);
    Random same_stream = random;  // so that a fault without effect ties with the right kernel
    const Features simulated =
        target.kernel_features({starts, faulty.advance(starts, recipe, same_stream)}, tolerance);
    Vector scores(std::ssize(seen));
    for (Index k = 0; k < scores.size(); ++k) {
      scores[k] = (seen[k].values - simulated[k].values).stableNormalized().sum();
    }
    if (!(scores.cwiseAbs().maxCoeff() < fitting_score &&
          scores.squaredNorm() < best_misfit - 1e-6)) {
      continue;
    }
    best_misfit = scores.squaredNorm();
    best = fault;
  }
  return best.empty() ? "" : name_faults({best});
}

}  // namespace bayescheck::judging
