#include "detail.hpp"
#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/ingredients.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

// Beyond this slack, no number of answers could exclude half an sd.
constexpr double useful_slack = 0.3;

// The bias and the mean square error of N particles are each at most about (ρ + steps)/N, in sds.
double bias_factor(const FilterProblem& problem) {
  return 2 * (unevenness(problem) + static_cast<double>(problem.steps.size()));
}

Outputs outputs_of(FilterAnswer answer, const FilterAnswer& exact, double slack) {
  const std::size_t steps = exact.means.size();
  Outputs outputs;
  const auto add_states = [&](auto means, auto covs, const char* kind) {
    if ((answer.*means).size() != steps || (answer.*covs).size() != steps) {
      throw WrongAnswer(fmt::format("there must be {} {}means and covariances", steps, kind));
    }
    for (std::size_t t = 0; t < steps; ++t) {
      add_outputs(outputs, {(answer.*means)[t], (answer.*covs)[t]},
                  {(exact.*means)[t], (exact.*covs)[t]}, slack,
                  fmt::format(" at {}step {}", kind, t + 1));
    }
  };
  add_states(&FilterAnswer::means, &FilterAnswer::covs, "");
  if (answer.loglik) {
    outputs.push_back({"the log-likelihood", *answer.loglik, *exact.loglik, 1, slack});
  }
  if (!answer.smoothed_means.empty() || !answer.smoothed_covs.empty()) {
    // Either may be left out.
    if (answer.smoothed_means.empty()) answer.smoothed_means = exact.smoothed_means;
    if (answer.smoothed_covs.empty()) answer.smoothed_covs = exact.smoothed_covs;
    add_states(&FilterAnswer::smoothed_means, &FilterAnswer::smoothed_covs, "smoothed ");
  }
  return outputs;
}

class ParticleExperiment final : public AverageExperiment {
 public:
  ParticleExperiment(const Filter& filter, const ParticleDemands& demands, Trial& trial)
      : AverageExperiment([this, &filter, &trial] {
          problem_.seed = request_seed(trial.random);
          return outputs_of(aligned(filter(problem_), exact_, problem_.angles), exact_, slack_);
        }),
        problem_(problem_of<FilterProblem>(trial.which)),
        exact_(condition_jointly(problem_)),
        bias_(bias_factor(problem_)),
        slack_(demands.slack + bias_ / static_cast<double>(demands.particles)) {
    problem_.particles = demands.particles;
  }

  Fail describe(const Evidence& evidence) override {
    if (is_random()) return AverageExperiment::describe(evidence);
    throw Doubt("every seed gives the same answer, which may be off by chance. Use the request's "
                "seed, or leave out --particles for an exact filter");
  }

  Outcome review(const Evidence& evidence, double level) override {
    if (slack_ <= useful_slack) return AverageExperiment::review(evidence, level);
    return Undecided{
        .why = fmt::format("{} particles may have a bias of {} sd, which would hide a fault. "
                           "--particles {} would settle it",
                           problem_.particles, to_text(slack_, 2), rounded_up(11 * bias_)),
        .is_final = true};
  }

 private:
  FilterProblem problem_;
  FilterAnswer exact_;
  double bias_;
  double slack_;
};

}  // namespace

// The square of a likelihood is one with R/2, over √det(4πR).
double unevenness(FilterProblem problem) {
  double log_rho = -2 * *condition_jointly(problem, 0).loglik;
  for (FilterStep& step : problem.steps) {
    const std::vector<Index> seen = present(step.y);
    if (!seen.empty()) {
      log_rho -=
          (4 * std::numbers::pi * thin_svd(step.R(seen, seen)).values).array().log().sum() / 2;
    }
    step.R /= 2;
  }
  return std::exp(std::min(log_rho + *condition_jointly(problem, 0).loglik, 100.0));
}

std::unique_ptr<Experiment> particle_experiment(const Filter& filter,
                                                const ParticleDemands& demands, Trial& trial) {
  return std::make_unique<ParticleExperiment>(filter, demands, trial);
}

}  // namespace bayescheck::judging
