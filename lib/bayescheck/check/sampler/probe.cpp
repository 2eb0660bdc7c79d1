#include "detail.hpp"
#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/engine/ingredients.hpp>

#include <algorithm>

namespace bayescheck::judging {

Probe::Probe(const Subject& sampler, const SamplerProblem& posed)
    : subject(sampler), problem(posed), target(posed) {}

// Walkers that interact need a few for each dimension, and like an even number.
Cost Probe::cost() const {
  const Index d = problem.mean.size();
  const Index least = 16 * ((d + 3) / 4);
  return {.least = least,
          .most = std::max(least, std::min<Index>(4000, 12'000 / d / 16 * 16)),
          .work = static_cast<double>(problem.steps)};
}

SamplerAnswer Probe::ask(Index count, Random& random) {
  problem.seed = request_seed(random);
  problem.starts = target.draw(count, random);
  problem.hot_starts.clear();
  for (const double power : problem.powers) {
    SamplerProblem tempered = problem;
    tempered.R /= power;
    problem.hot_starts.push_back(SamplerTarget(tempered).draw(count, random));
  }
  SamplerAnswer answer = subject(problem);
  require_shape("the states", answer.states, problem.starts.rows(), count);
  moved.append({problem.starts, answer.states});
  return answer;
}

void Probe::grow(Index total, Inquiry& inquiry) {
  if (has_many_dimensions(problem)) total /= 4;
  Cost each = cost();
  inquiry.budget.spend(total - moved.starts.cols(), each,
                       [&](Index count) { ask(count, inquiry.random); });
  if (!moved.ends.allFinite()) throw WrongAnswer("a state is not a finite number");
}

}  // namespace bayescheck::judging
