#pragma once

// The walk through a list of cases, from plain to awkward.

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/core/random.hpp>

#include <string>

namespace bayescheck::judging {

/// What one case showed. A diagnosis holds only the known fault that fits, if any.
struct Outcome {
  std::optional<Finding> finding = std::nullopt;
  std::string note{};
  bool inconclusive = false;
  Index draws = 0;
};

/// A case's own share of the options.
struct Allowance {
  Random random;
  double level;
  Index draws;
  double tolerance;
};

/// Runs the cases until one fails. `excludes` is called for a pass.
Judgement climb(const std::vector<Case>& cases, const JudgeOptions& options,
                const std::function<Outcome(const Case&, Allowance&)>& run,
                const std::function<std::string()>& excludes);

/// The problem of a case, which a replay may have brought from another kind of check.
template <typename Kind>
const Kind& problem_of(const Case& which) {
  if (const Kind* problem = std::get_if<Kind>(&which.problem)) return *problem;
  throw BrokenSubject("the case to replay belongs to another kind of check");
}

void validate(const JudgeOptions& options);
}  // namespace bayescheck::judging
