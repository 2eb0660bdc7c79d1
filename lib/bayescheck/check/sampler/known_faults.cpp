#include "detail.hpp"
#include <bayescheck/check/engine/tilt.hpp>

#include <algorithm>

namespace bayescheck::judging {
namespace {

using Problem = SamplerProblem;
using Recipe = SamplerTarget::Recipe;

constexpr Index few_draws = 1024;
constexpr Index full_draws = 16'384;

Probe one_step_of(const Subject& subject, const Case& which) {
  auto problem = problem_of<SamplerProblem>(which);
  problem.steps = 1;
  return {subject, problem};
}

struct PcnFault {
  std::string name;
  std::function<void(Recipe&, const SamplerProblem&)> change = nullptr;
  std::function<void(SamplerProblem&)> misread = nullptr;
  double reach = fitting_score;  // the misfit up to which it may be the cause
};

// Faults in the acceptance ratio are not here, since each is a tilt.
std::vector<PcnFault> pcn_faults() {
  return {
      {.name = "", .reach = 2 * fitting_score},  // a fault must stand well apart from pCN itself
      {"the proposal is not centred on the prior mean: its noise has that mean",
       [](Recipe& r, const Problem& p) { r.drift = (p.beta - 1 + r.contraction) * p.mean; }},
      {"the proposal is not centred on the prior mean: it contracts towards 0",
       [](Recipe& r, const Problem& p) { r.drift = (r.contraction - 1) * p.mean; }},
      {"√(1 − β) stands for √(1 − β²)",
       [](Recipe& r, const Problem& p) { r.contraction = std::sqrt(1 - p.beta); }},
      {"1 − β² lacks its square root",
       [](Recipe& r, const Problem& p) { r.contraction = 1 - square(p.beta); }},
      {"the noise is multiplied by the covariance, in place of its square root",
       [](Recipe& r, const Problem& p) { r.noise_factor = p.beta * p.cov; }},
      {"the Cholesky factor is transposed",
       [](Recipe& r, const Problem&) { r.noise_factor.transposeInPlace(); }},
      {"only the diagonal of the prior covariance is used", nullptr,
       [](Problem& p) { p.cov = Matrix(p.cov.diagonal().asDiagonal()); }},
      {"only the diagonal of R is used", nullptr,
       [](Problem& p) { p.R = Matrix(p.R.diagonal().asDiagonal()); }},
      {"the link is ignored", nullptr, [](Problem& p) { p.link = Link::identity; }}};
}

// These keep the posterior, so they explain only why a kernel is not pCN.
std::vector<PcnFault> other_kernels() {
  return {{"the kernel is a random walk",
           [](Recipe& r, const Problem&) { r.contraction = r.prior_weight = 1; }},
          {"Barker's rule stands for the Metropolis rule",
           [](Recipe& r, const Problem&) { r.barker = true; }}};
}

// On a flat likelihood pCN accepts every proposal, so one step shows the size of its noise.
std::optional<PcnFault> noise_of_another_size(const Subject& subject, const Case& flat, Index draws,
                                              Inquiry& inquiry) {
  Probe probe = one_step_of(subject, flat);
  try {
    probe.grow(few_draws, inquiry);
    if (!changes(probe.moved).all()) return std::nullopt;
    probe.grow(draws, inquiry);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
  const double scale =
      std::sqrt(probe.target.pcn_noise(probe.moved).array().square().mean()) / probe.problem.beta;
  const double percent = std::round(100 * std::abs(scale - 1));
  return PcnFault{percent == 0 ? ""
                               : "the proposal's noise is about " + to_text(percent) +
                                     (scale > 1 ? "% too large" : "% too small"),
                  [=](Recipe& r, const SamplerProblem&) { r.noise_factor *= scale; }};
}

// The largest gap, in errors, between the observed step and that of a pCN with this fault.
double misfit(const PcnFault& fault, const Probe& probe, double tolerance, Random& random) {
  SamplerProblem problem = probe.problem;
  if (fault.misread) fault.misread(problem);
  const SamplerTarget faulty(problem);
  Recipe recipe = faulty.pcn();
  if (fault.change) fault.change(recipe, problem);
  const Matrix& starts = probe.moved.starts;
  const auto seen = probe.target.kernel_features(probe.moved, tolerance);
  const auto simulated =
      probe.target.kernel_features({starts, faulty.advance(starts, recipe, random)}, tolerance);
  double worst = 0;
  for (std::size_t k = 0; k < seen.size(); ++k) {
    worst = std::max(worst,
                     std::abs((seen[k].values - simulated[k].values).matrix().normalized().sum()));
  }
  return worst;
}

}  // namespace

std::string known_pcn_fault(const Subject& subject, bool must_be_pcn, double tolerance,
                            Inquiry& inquiry) {
  std::vector<Case> witnesses;
  for (const Case& witness : inquiry.witnesses) {
    const auto problem = problem_of<SamplerProblem>(witness);
    if (!shows_kernel(problem) && is_ordinary(witness.tags) && witnesses.size() < 7) {
      witnesses.push_back(witness);
    }
  }
  std::vector<Case> flat = inquiry.witnesses;
  flat.push_back(inquiry.which);
  std::erase_if(flat, [](const Case& c) { return !has_many_dimensions(problem_of<Problem>(c)); });
  std::ranges::copy(flat, std::back_inserter(witnesses));

  const auto test_on = [&](const Case& which, Index draws = full_draws, double leeway = 1) {
    Probe probe = one_step_of(subject, which);
    probe.grow(draws, inquiry);
    return [&, probe, leeway](const PcnFault& fault) {
      return misfit(fault, probe, tolerance, inquiry.random) < leeway * fault.reach;
    };
  };
  const auto fitting = [&](Index draws, double leeway) {
    std::vector<PcnFault> faults = pcn_faults();
    if (must_be_pcn) std::ranges::copy(other_kernels(), std::back_inserter(faults));
    for (const Case& which : flat) {
      if (auto fault = noise_of_another_size(subject, which, draws, inquiry))
        faults.push_back(*fault);
    }
    std::erase_if(faults, std::not_fn(test_on(inquiry.which, draws, leeway)));
    return faults;
  };
  if (fitting(few_draws, 2).empty()) return "";  // it is far from them all
  return confirm(fitting(full_draws, 1), witnesses, inquiry.budget, test_on);
}

std::string known_gradient_fault(const Subject& subject, double tolerance, Inquiry& inquiry) {
  struct Fault {
    const char* name;
    double prior;
    double likelihood;
    bool with_slopes = true;
  };
  std::vector<Fault> faults{{"the gradient leaves out the prior", 0, 1},
                            {"the gradient leaves out the likelihood", 1, 0},
                            {"the gradient has the wrong sign", -1, -1},
                            {"the gradient is that of the potential alone", 0, -1},
                            {"the likelihood's part of the gradient has the wrong sign", 1, -1},
                            {"the prior's part of the gradient has the wrong sign", -1, 1},
                            {"the likelihood counts twice in the gradient", 1, 2},
                            {"the gradient leaves out the slope of the link", 1, 1, false}};
  const auto ask = [&](const Case& which) {
    Probe probe = one_step_of(subject, which);
    const Matrix observed = probe.ask(probe.cost().least, inquiry.random).gradients;
    return [=](const Fault& fault) {
      const Matrix& x = probe.problem.starts;
      return !wrong_gradient(
          x, observed,
          fault.prior * probe.target.prior_gradients(x) +
              fault.likelihood * probe.target.likelihood_gradients(x, fault.with_slopes),
          tolerance);
    };
  };
  std::erase_if(faults, std::not_fn(ask(inquiry.which)));
  return confirm(faults, inquiry.ordinary_witnesses(), inquiry.budget, ask);
}

}  // namespace bayescheck::judging
