#include "judge.hpp"

#include <bayescheck/check/engine/comparison.hpp>

#include <cmath>
#include <memory>

namespace bayescheck {

using namespace judging;

Fields fields_of(LogSumExpProblem& p) {
  return {{"x", &p.x, "n"}};
}

namespace {

Fields reply_fields(double& sum) {
  return {{"sum", &sum}};
}

std::vector<Case> cases(Index size, Random random) {
  return {{"one number", LogSumExpProblem{scalar(1)}},
          {"several numbers", LogSumExpProblem{random.normal(size)}, {"several"}},
          {"numbers near 1,000", LogSumExpProblem{Vector{{1000, 1001}}}, {tag::ill_conditioned}}};
}

Outcome run(const LogSumExp& subject, const Trial& trial) {
  const auto problem = problem_of<LogSumExpProblem>(trial.which);
  const double top = problem.x.maxCoeff();
  const double expected = top + std::log((problem.x.array() - top).exp().sum());
  const double observed = subject(problem);
  auto finding = compare("the sum", scalar(observed), scalar(expected),
                         scalar(1 + std::abs(expected)), trial.tolerance);
  if (finding && observed == top) finding->fault = "only the largest counts";
  return outcome_of(finding);
}

Examination examination(const LogSumExp& subject, Index size, const JudgeOptions& options) {
  return {.cases = cases(size, Random(options.seed, "logsumexp problems")),
          .fields = fields_in<LogSumExpProblem>,
          .run = [=](Trial& trial) { return run(guarded(subject), trial); }};
}

}  // namespace

Judgement judge_logsumexp(const LogSumExp& subject, Index size, const JudgeOptions& options) {
  return examine(examination(subject, size, options), options);
}

Judge judging::logsumexp_judge() {
  const auto size = std::make_shared<Index>(100);
  return {.name = "logsumexp",
          .help = "The log of a sum of exponentials",
          .example = "--size 10 -- python3 mine.py",
          .op = "logsumexp",
          .problem = fields_in<LogSumExpProblem>,
          .demands = {option("size N", size.get(), "The longest list", between(*size, 1, 1e6))},
          .examination = [=](const Program& program, const JudgeOptions& options) {
            return examination(asking<LogSumExpProblem>(program, reply_fields), *size, options);
          }};
}

}  // namespace bayescheck
