#include "detail.hpp"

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
        law_(probe_.target, dimension(), trial.random),
        must_be_pcn_(demands.pcn && shows_kernel(listed_)),
        must_reverse_(demands.reversible && shows_kernel(listed_) && !demands.pcn) {
    cost = probe_.cost();
    plan = {.first = listed_.steps < 100 ? std::max(SamplingPlan().first, cost.least) : cost.least,
            .enough = has_many_dimensions(listed_) ? 1'000'000 / dimension()
                      : listed_.steps < 100        ? SamplingPlan().enough
                                                   : 4000,
            .most = 2 *
                    std::max(trial.budget.draws_left() + trial.budget.spent(), Index{1'000'000}) /
                    dimension(),
            .numbers = dimension(),
            .may_share_noise = true};
    scores = law_.scores();
    if (must_reverse_) {
      std::ranges::move(reversal_scores(law_.samples().layout()), std::back_inserter(scores));
    }
    if (!must_be_pcn_) return;
    const Transitions none{listed_.mean, listed_.mean};
    for (const KernelFeature& feature : probe_.target.kernel_features(none, 0)) {
      scores.push_back({.name = feature.name, .tier = -1});
    }
  }

  std::variant<Matrix, Fail> draw(Index count) override {
    const SamplerAnswer answer = probe_.ask(count, trial_.random);
    const Transitions moved{probe_.problem.starts, answer.states};
    trial_.digits.add(answer.states);
    if (auto fail = certain_fault(answer)) return *fail;
    steps_ += static_cast<double>(count * probe_.problem.steps);
    for (Movement* each : {&movement_, &lately_}) each->add(moved, moved, trial_.tolerance);
    const Matrix values = law_.score(moved.ends);
    if (must_reverse_) return stacked(values, reversal_values(law_.samples().ranks(moved)));
    return must_be_pcn_ ? stacked(values, differences_from_pcn(moved)) : values;
  }

  Fail describe(const Evidence& evidence) override {
    excuse_rounding();
    Finding finding = law_.describe(evidence, probe_.moved.ends);
    const Index of_pcn = evidence.suspects()[0] - (std::ssize(scores) - pcn_sums_.rows());
    if (of_pcn >= 0) {
      const Vector means = pcn_sums_.row(of_pcn) / probe_.moved.ends.cols();
      finding = {evidence.name(evidence.suspects()[0]), means[0], means[1], ""};
    }
    const std::string size = finding.diagnosis;
    finding.diagnosis = must_be_pcn_ ? "The kernel is not pCN at this β."
                        : must_reverse_
                            ? "The kernel is not reversible, which a valid one need not be."
                            : "States that start in the posterior leave it.";
    add_sentence(finding, size);
    if (probe_.problem.steps != listed_.steps) {
      finding.check += fmt::format(", with {} steps", probe_.problem.steps);
    }
    return {finding, std::bind_front(&SamplerExperiment::explain, this)};
  }

  Outcome review(const Evidence& /*evidence*/, double level) override {
    if (const auto wild = law_.review(scores)) return *wild;
    Outcome outcome = judge_moves(level).value_or(Pass{has_gradients_ ? " and gradients" : ""});
    if (std::holds_alternative<Fail>(outcome)) excuse_rounding();
    auto* undecided = std::get_if<Undecided>(&outcome);
    if (undecided != nullptr && probe_.moved.ends.cols() > 2000) {
      undecided->is_final = !(undecided->needed > 0 && undecided->needed < 100'000);
    }
    take_more_steps_if_slow(undecided != nullptr &&
                            movement_.least_mobility_of_rows() >= good_mobility);
    return outcome;
  }

  // A replay draws all starts again, so a few are enough.
  [[nodiscard]] std::any last_request() const override {
    SamplerProblem request = probe_.problem;
    request.steps = listed_.steps;
    request.starts = request.starts.leftCols(3).eval();
    for (Matrix& starts : request.hot_starts) starts = starts.leftCols(3).eval();
    return request;
  }

 private:
  [[nodiscard]] Index dimension() const { return listed_.mean.size(); }

  // One wrong number is enough to show these.
  std::optional<Fail> certain_fault(const SamplerAnswer& answer) {
    const SamplerTarget& target = probe_.target;
    const Matrix& starts = probe_.problem.starts;
    const Matrix& ends = answer.states;
    if (answer.gradients.size() > 0) {
      has_gradients_ = true;
      const Matrix right = target.prior_gradients(starts) + target.likelihood_gradients(starts);
      if (const auto wrong = wrong_gradient(starts, answer.gradients, right, trial_.tolerance)) {
        trial_.digits.excuse(*wrong);
        return Fail{*wrong, [this](Finding& finding, Inquiry& inquiry) {
                      finding.fault =
                          known_gradient_fault(probe_.subject, trial_.tolerance, inquiry);
                    }};
      }
    }
    if (!ends.allFinite()) {
      return Fail{{"a state", not_a_number, not_a_number, "A state is not a finite number."}};
    }
    for (Index i = 0; i < listed_.lower.size() && listed_.upper.size() > 0; ++i) {
      const double slack = trial_.tolerance * ends.row(i).cwiseAbs().maxCoeff();
      const bool below = ends.row(i).minCoeff() < listed_.lower[i] - slack;
      if (!below && !(ends.row(i).maxCoeff() > listed_.upper[i] + slack)) continue;
      excuse_rounding();
      return Fail{{fmt::format("the {} value of x{}", below ? "least" : "greatest", i + 1),
                   below ? listed_.lower[i] : listed_.upper[i],
                   below ? ends.row(i).minCoeff() : ends.row(i).maxCoeff(),
                   "A state is out of bounds."}};
    }
    return std::nullopt;
  }

  // Given its start, a step of pCN is exchangeable with one of our own. So their difference is
  // symmetric, and keeps the mean 0 when it is clipped.
  Matrix differences_from_pcn(const Transitions& moved) {
    const SamplerTarget& target = probe_.target;
    const Transitions own{moved.starts, target.advance(moved.starts, target.pcn(), trial_.random)};
    const auto right = target.kernel_features(own, trial_.tolerance);
    const auto seen = target.kernel_features(moved, trial_.tolerance);
    Matrix values(seen.size(), moved.starts.cols());
    if (pcn_sums_.size() == 0) pcn_sums_.setZero(values.rows(), 2);
    for (Index k = 0; k < values.rows(); ++k) {
      const Eigen::ArrayXd gaps = seen[k].values - right[k].values;
      values.row(k) = gaps.isNaN().select(0, gaps).max(-1).min(1);
      pcn_sums_.row(k) += Eigen::RowVector2d(right[k].values.sum(), seen[k].values.sum());
    }
    return values;
  }

  void explain(Finding& wrong, Inquiry& inquiry) const {
    if (!must_be_pcn_ && !must_reverse_) {
      measure_target(wrong, probe_.subject, probe_.problem.steps / listed_.steps, inquiry);
    }
    if (wrong.fault.empty()) {
      wrong.fault = known_pcn_fault(probe_.subject, must_be_pcn_, trial_.tolerance, inquiry);
    }
  }

  [[nodiscard]] std::optional<Outcome> judge_moves(double level) const {
    const Transitions& moved = probe_.moved;
    const double draws = movement_.count();
    if (has_many_dimensions(listed_)) {
      if (movement_.least_mobility_of_rows() >= least_mobility) return std::nullopt;
      return Undecided{
          .why = "the states barely move, as those of a valid kernel may in many dimensions",
          .is_final = draws > 400};
    }
    if (shows_kernel(listed_)) {
      return judge_mobility(changes(moved, trial_.tolerance).any() ? 1 : 0, draws);
    }
    if (auto outcome = judge_movement(movement_, moved, steps_ / draws, level / 2)) return outcome;
    // Handing the starts round keeps their law. True moves of the mobility μ shift the sorted
    // values by several μ/n in the mean square.
    const Transitions in_order{sorted_rows(moved.starts), sorted_rows(moved.ends)};
    if (!changes(in_order, trial_.tolerance).any()) {
      return stuck("the kernel only hands back its starts, in another order", draws, steps_,
                   level / 2);
    }
    Movement sorted;
    sorted.add(in_order, in_order, 0);
    return judge_mobility(2 * sorted.least_mobility_of_rows() * draws, draws);
  }

  // A kernel `is_stuck` in some direction if each component moves well, and yet there is a doubt.
  // The ends to come have the posterior's law, however the earlier ones decide their steps.
  void take_more_steps_if_slow(bool is_stuck) {
    const double share = std::exchange(lately_, {}).least_mobility_of_rows();
    if ((share >= good_mobility && !is_stuck) || shows_kernel(listed_) ||
        has_many_dimensions(listed_)) {
      return;
    }
    Index& steps = probe_.problem.steps;
    const double factor = std::ceil(2 * good_mobility / (is_stuck ? 0 : share));
    const double wanted = std::min<double>(static_cast<double>(steps) * factor, most_steps);
    steps = std::max(steps, static_cast<Index>(wanted));
    cost.work = probe_.cost().work;
  }

  // A rounded state that stayed put seems to have moved, and a coarse one has another law.
  void excuse_rounding() const {
    const auto& [starts, ends] = probe_.moved;
    const Matrix centred = starts.colwise() - starts.rowwise().mean().eval();
    const double sd = centred.rowwise().norm().minCoeff() / std::sqrt(starts.cols());
    const double drift = std::abs((ends - starts).mean());
    if (must_be_pcn_) trial_.digits.excuse(0.2 * sd * trial_.tolerance, sd);
    trial_.digits.excuse(std::max(drift, 0.02 * sd), starts.cwiseAbs().maxCoeff());
  }

  Trial& trial_;
  SamplerProblem listed_;
  Probe probe_;
  LawOfEnds law_;
  bool must_be_pcn_;
  bool must_reverse_;
  Matrix pcn_sums_;  // of each kernel feature: for our own pCN, and for the subject
  Movement movement_, lately_;
  double steps_ = 0;  // of all draws
  bool has_gradients_ = false;
};

Examination examination(const Subject& given, const SamplerDemands& demands,
                        const JudgeOptions& options) {
  if (const Demand demand = are_powers(demands.powers); !demand.holds()) {
    throw std::invalid_argument("judge_sampler: powers must be " + demand.text);
  }
  const Subject subject = guarded(given);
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
