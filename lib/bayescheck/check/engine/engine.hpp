#pragma once

// The one walk through a list of cases, which every judge takes. docs/judges.md is the guide.

#include <bayescheck/check/engine/schema.hpp>
#include <bayescheck/check/judgement.hpp>
#include <bayescheck/core/random.hpp>

namespace bayescheck::judging {

using namespace schema;

namespace tag {
/// Or singular. A wrong answer then fails only a strict check.
inline constexpr const char* ill_conditioned = "ill-conditioned";
inline constexpr const char* large = "large";  ///< a time-out is then a skip
inline constexpr const char* units = "units";  ///< an earlier problem, rescaled
}  // namespace tag

bool has_tag(const Case& which, std::string_view tag);

/// A case with its own share of the options.
struct Trial {
  const Case& which;
  Random random;
  double level;
  Index draws;
  double tolerance;
};

/// What a trial showed. A diagnosis holds only what the judge can add to the case's feature.
struct Outcome {
  std::optional<Finding> finding = std::nullopt;
  std::string note{};
  bool inconclusive = false;
  Index draws = 0;
};

/// The problem of a case, which a replay may have brought from another kind of check.
template <typename Problem>
Problem problem_of(const Case& which) {
  if (const auto* problem = std::any_cast<Problem>(&which.problem)) return *problem;
  throw BrokenSubject("the case to replay belongs to another kind of check");
}

/// The fields of a case's problem, which is made if there is none.
template <typename Problem>
Fields fields_in(std::any& problem) {
  return fields_of(problem.has_value() ? std::any_cast<Problem&>(problem)
                                       : problem.emplace<Problem>());
}

struct Examination {
  std::vector<Case> cases;
  Fields (*fields)(std::any&);  ///< null if the user brings the problem
  std::function<Outcome(Trial&)> run;
  /// The errors that a pass excludes, or nothing if it would not exclude even a gross one.
  std::function<std::optional<std::string>()> excludes;
};

/// Runs the cases until one fails.
Judgement examine(const Examination& examination, const JudgeOptions& options);

/// "The answer fits a known fault: ….", or "" if there are none.
std::string name_faults(const std::vector<std::string>& faults);

/// A user's program: it is sent the first fields, and its reply fills in the second.
using Program = std::function<void(const Fields& request, const Fields& reply)>;

/// That program as the callable which a judge takes.
template <typename Problem, typename Answer>
auto asking(const Program& program, Fields (*reply)(Answer&)) {
  return [&program, reply](Problem problem) {
    Answer answer{};
    program(fields_of(problem), reply(answer));
    return answer;
  };
}

/// What `bayescheck check NAME` is made from.
struct Judge {
  const char* name;
  const char* help;
  const char* example;  ///< the arguments
  const char* op;       ///< of its requests
  Fields (*problem)(std::any&);
  Fields demands{};  ///< its own options, which point into the state of `run`
  std::function<Judgement(const Program&, const JudgeOptions&)> run;
};

std::vector<Judge> listed_judges();

/// The options that a command line and a case file hold: those of any test, and then all.
Fields statistical_fields(JudgeOptions& o);
Fields option_fields(JudgeOptions& o);

inline constexpr std::array link_names{"identity", "tanh"};

}  // namespace bayescheck::judging
