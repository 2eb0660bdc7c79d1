#include "detail.hpp"
#include <bayescheck/check/engine/movement.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

using namespace judging;

constexpr Index most_steps = 128;
constexpr double good_mobility = 0.15;

Matrix sorted_rows(Matrix points) {
  for (auto row : points.rowwise()) std::sort(row.begin(), row.end());
  return points;
}

class SamplerExperiment final : public Experiment {
 public:
  SamplerExperiment(const Subject& subject, const SamplerDemands& demands, Trial& trial)
      : trial_(trial),
        listed_(problem_of<SamplerProblem>(trial.which)),
        probe_(subject, listed_),
        must_be_pcn_(demands.pcn && shows_kernel(listed_)),
        must_reverse_(demands.reversible && shows_kernel(listed_) && !demands.pcn) {
    cost = probe_.cost();
    numbers = listed_.mean.size();
    first = std::max(listed_.steps < 100 ? first : 0, cost.least);
    if (listed_.steps >= 100) enough = 4000;
    if (has_many_dimensions(listed_)) enough = 1'000'000 / numbers;
  }

  void draw(Index count) override {
    const SamplerTarget& target = probe_.target;
    const SamplerAnswer answer = probe_.ask(count, trial_.random);
    const Matrix& starts = probe_.problem.starts;
    trial_.digits.add(answer.states);
    if (must_be_pcn_) pcn_.append({starts, target.advance(starts, target.pcn(), trial_.random)});
    if (target.posterior() == nullptr) exact_.append({starts, target.draw(count, trial_.random)});
    if (answer.gradients.size() == 0 || wrong_gradient_) return;
    has_gradients_ = true;
    wrong_gradient_ = wrong_gradient(
        starts, answer.gradients,
        target.prior_gradients(starts) + target.likelihood_gradients(starts), trial_.tolerance);
  }

  [[nodiscard]] std::vector<TestResult> tests(double level) const override {
    const SamplerTarget& target = probe_.target;
    const Transitions& moved = probe_.moved;
    if (must_be_pcn_ || must_reverse_) level /= 2;
    std::vector<TestResult> results;
    if (target.posterior() != nullptr) {
      results = test_ends(probe_, level);
    } else {
      results = test_same_law(moved.ends, exact_.ends, component_names(numbers), 0.9 * level);
      results.push_back(compare_means("the mean of the potential", target.potentials(moved.ends),
                                      target.potentials(exact_.ends), 0.1 * level));
    }
    if (must_reverse_) {
      std::ranges::move(test_reversibility(moved, level), std::back_inserter(results));
    }
    if (must_be_pcn_) {
      const auto seen = target.kernel_features(moved, trial_.tolerance);
      const auto right = target.kernel_features(pcn_, trial_.tolerance);
      for (std::size_t k = 0; k < seen.size(); ++k) {
        results.push_back(compare_means(seen[k].name, seen[k].values, right[k].values,
                                        level / static_cast<double>(seen.size())));
      }
    }
    return results;
  }

  Outcome assess(const std::vector<TestResult>& tests) override {
    Outcome outcome = plain_fault();
    if (!outcome.finding) outcome = worst_failure(tests) ? wrong_law(tests) : movement(tests);
    if (!outcome.finding) {
      if (has_gradients_ && !outcome.inconclusive) outcome.note += " and gradients";
      take_more_steps_if_slow();
      return outcome;
    }
    excuse_rounding();
    SamplerProblem request = probe_.problem;
    request.steps = listed_.steps;
    request.starts = request.starts.leftCols(3).eval();
    for (Matrix& starts : request.hot_starts) starts = starts.leftCols(3).eval();
    outcome.finding->where = {trial_.which.feature, request, trial_.which.tags};
    if (probe_.problem.steps != listed_.steps) {
      outcome.finding->check += fmt::format(", with {} steps", probe_.problem.steps);
    }
    return outcome;
  }

 private:
  // One wrong number is enough to show these.
  [[nodiscard]] Outcome plain_fault() const {
    const auto& [starts, ends] = probe_.moved;
    if (wrong_gradient_) {
      trial_.digits.excuse(*wrong_gradient_);
      return {wrong_gradient_, [this](Finding& finding, Inquiry& inquiry) {
                finding.fault = known_gradient_fault(probe_.subject, trial_.tolerance, inquiry);
              }};
    }
    if (!ends.allFinite()) {
      return {Finding{"a state", not_a_number, not_a_number, "A state is not a finite number."}};
    }
    for (Index i = 0; i < listed_.lower.size() && listed_.upper.size() > 0; ++i) {
      const double slack = trial_.tolerance * ends.row(i).cwiseAbs().maxCoeff();
      const bool below = ends.row(i).minCoeff() < listed_.lower[i] - slack;
      if (!below && !(ends.row(i).maxCoeff() > listed_.upper[i] + slack)) continue;
      return {Finding{fmt::format("the {} value of x{}", below ? "least" : "greatest", i + 1),
                      below ? listed_.lower[i] : listed_.upper[i],
                      below ? ends.row(i).minCoeff() : ends.row(i).maxCoeff(),
                      "A state is out of bounds."}};
    }
    return {};
  }

  [[nodiscard]] Outcome wrong_law(const std::vector<TestResult>& tests) const {
    const TestResult failure = worst_failure(tests).value();
    Finding finding = finding_of(failure, "");
    if (must_be_pcn_ || must_reverse_) {
      finding.diagnosis = must_be_pcn_
                              ? "The kernel is not pCN at this β."
                              : "The kernel is not reversible, which a valid one need not be.";
    } else {
      finding =
          probe_.target.posterior() != nullptr
              ? difference_of_ends(probe_, failure, trial_.random)
              : difference_in_law(probe_.moved.ends, exact_.ends, component_names(numbers), tests)
                    .value_or(finding);
      const std::string size = finding.diagnosis;
      finding.diagnosis =
          fmt::format("States that start in the posterior leave it, as {} shows.", finding.check);
      add_sentence(finding, size);
    }
    return {finding, std::bind_front(&SamplerExperiment::explain, this)};
  }

  void explain(Finding& wrong, Inquiry& inquiry) const {
    if (is_ordinary(trial_.which.tags)) {
      require_independent_ends(probe_, trial_.random, inquiry.budget);
    }
    if (!must_be_pcn_ && !must_reverse_) {
      measure_target(wrong, probe_.subject, probe_.problem.steps / listed_.steps, inquiry);
    }
    if (wrong.fault.empty()) {
      wrong.fault = known_pcn_fault(probe_.subject, must_be_pcn_, trial_.tolerance, inquiry);
    }
  }

  [[nodiscard]] Outcome movement(const std::vector<TestResult>& tests) const {
    const Transitions& moved = probe_.moved;
    const Index draws = moved.starts.cols();
    if (has_many_dimensions(listed_) && mobility(moved) < least_mobility) {
      return {.note = "the states barely move, as those of a valid kernel may in many dimensions",
              .settled = draws > enough_to_be_stuck};
    }
    const bool should_mix = !shows_kernel(listed_) && !has_many_dimensions(listed_);
    Outcome outcome = should_mix
                          ? judge_movement(moved, trial_.tolerance)
                          : judge_mobility(changes(moved, trial_.tolerance).any() ? 1 : 0, draws);
    if (should_mix && !outcome.finding && !outcome.inconclusive) {
      // Handing the starts round keeps their law. True moves of the mobility μ shift the sorted
      // values by several μ/n in the mean square.
      const Transitions in_order{sorted_rows(moved.starts), sorted_rows(moved.ends)};
      outcome = changes(in_order, trial_.tolerance).any()
                    ? judge_mobility(2 * mobility(in_order) * static_cast<double>(draws), draws)
                    : stuck("the kernel only hands back its starts, in another order", draws);
    }
    outcome.excludes = excluded_by(tests);
    return outcome;
  }

  // The ends to come have the posterior's law, however the earlier ones decide their steps.
  void take_more_steps_if_slow() {
    const auto& [starts, ends] = probe_.moved;
    const Index count = starts.cols() - std::exchange(assessed_, starts.cols());
    const double share = mobility({starts.rightCols(count), ends.rightCols(count)});
    if (share >= good_mobility || shows_kernel(listed_) || has_many_dimensions(listed_)) return;
    Index& steps = probe_.problem.steps;
    const double wanted = static_cast<double>(steps) * std::ceil(2 * good_mobility / share);
    steps = std::max(steps, static_cast<Index>(std::min<double>(wanted, most_steps)));
    cost.work = probe_.cost().work;
  }

  // A rounded state that stayed put seems to have moved, and a coarse one has another law.
  void excuse_rounding() const {
    const auto& [starts, ends] = probe_.moved;
    const double sd = std::sqrt(variances(starts).minCoeff());
    const double drift = std::abs((ends - starts).mean());
    if (must_be_pcn_) trial_.digits.excuse(0.2 * sd * trial_.tolerance, sd);
    trial_.digits.excuse(std::max(drift, 0.02 * sd), starts.cwiseAbs().maxCoeff());
  }

  Trial& trial_;
  SamplerProblem listed_;
  Probe probe_;
  bool must_be_pcn_;
  bool must_reverse_;
  Transitions pcn_;    // what pCN does with the same starts
  Transitions exact_;  // its ends are fresh exact draws
  std::optional<Finding> wrong_gradient_;
  bool has_gradients_ = false;
  Index assessed_ = 0;
};

Examination examination(const Subject& subject, const SamplerDemands& demands,
                        const JudgeOptions& options) {
  if (const Demand demand = are_powers(demands.powers); !demand.holds()) {
    throw std::invalid_argument("judge_sampler: powers must be " + demand.text);
  }
  return {.cases = sampler_cases(demands, options.with),
          .fields = fields_in<SamplerProblem>,
          .begin =
              [=](Trial& trial) {
                return std::make_unique<SamplerExperiment>(subject, demands, trial);
              },
          .measured = "the moved states",
          .optional = {"bounds", "modes"}};
}

Fields reply_fields(SamplerAnswer& answer) {
  return {{"states", &answer.states, "kn", points},
          {"gradients", &answer.gradients, "kn", points | omissible}};
}

}  // namespace

Judgement judge_sampler(const Sampler& sampler, const SamplerDemands& demands,
                        const JudgeOptions& options) {
  const Subject subject = [&](const SamplerProblem& problem) {
    return SamplerAnswer{sampler(problem),
                         demands.gradients ? demands.gradients(problem) : Matrix()};
  };
  return examine(examination(subject, demands, options), options);
}

Judge judging::sampler_judge() {
  const auto demands = std::make_shared<SamplerDemands>();
  Field powers =
      option("powers P,Q", &demands->powers, "Send hot starts at these powers of the likelihood",
             are_powers(demands->powers), omissible);
  powers.shape = "p";
  return {.name = "sampler",
          .help = "A Markov kernel",
          .example = "--pcn -- python3 sampler.py",
          .op = "sample",
          .problem = fields_in<SamplerProblem>,
          .demands = {option("reversible", &demands->reversible, "It must also be reversible"),
                      option("pcn", &demands->pcn, "It must also have pCN's proposal and rule"),
                      powers},
          .examination = [=](const Program& program, const JudgeOptions& options) {
            return examination(asking<SamplerProblem>(program, reply_fields), *demands, options);
          }};
}

}  // namespace bayescheck
