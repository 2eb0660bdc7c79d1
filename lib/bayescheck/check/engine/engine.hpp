#pragma once

// The one walk through a list of cases, which every judge takes. docs/judges.md is the guide.

#include <bayescheck/check/engine/digits.hpp>
#include <bayescheck/check/engine/experiment.hpp>
#include <bayescheck/check/engine/schema.hpp>

#include <memory>

namespace bayescheck::judging {

using namespace schema;

/// A case with its own share of the options.
struct Trial {
  const Case& which;
  Random random;
  double level;
  double tolerance;
  Digits& digits;
  Budget& budget;  ///< for any request besides those that the engine makes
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

/// An experiment, or the outcome of a case that needs none.
using Beginning = std::variant<std::unique_ptr<Experiment>, Outcome>;

/// It has either `run` or `begin`, which call the subject only through `guarded`.
struct Examination {
  std::vector<Case> cases;
  Fields (*fields)(std::any&) = nullptr;  ///< null if the user brings the problem
  std::function<Outcome(Trial&)> run = nullptr;
  std::function<Beginning(Trial&)> begin = nullptr;
  std::string measured{};  ///< what a statistical pass speaks of, such as "the moved states"
  Tags optional{};         ///< what `with` may ask for
  Tags defining{};         ///< what `skip` cannot set aside
  Index least_draws = 100;
};

/// Gives every case a small batch, and then more where it is needed, until one fails.
Judgement examine(const Examination& examination, const JudgeOptions& options);

/// The tag by which the user has set a case aside, if any.
std::optional<std::string> set_aside_by(const Tags& tags, const Examination& examination,
                                        const JudgeOptions& options);

/// Throws std::invalid_argument on an option out of range, or on an unknown tag.
void validate(const Examination& examination, const JudgeOptions& options);

/// Sets the verdict, the summary and the unjudged tags from the cases and the findings.
void conclude(Judgement& judgement, const Examination& examination, const JudgeOptions& options,
              bool is_cut_short);

/// A user's program. `send` gives it a request, and returns what waits for the fields of the reply.
struct Program {
  using Await = std::function<void(const Fields& reply)>;
  std::function<Await(const Fields& request)> send = nullptr;
  std::function<std::string()> saved_at = nullptr;  ///< if it is files: the last reply's place
};

/// That program as the callable which a judge takes.
template <typename Problem, typename Answer>
auto asking(const Program& program, Fields (*reply)(Answer&)) {
  return [program, reply](Problem problem) {
    Answer answer{};
    program.send(fields_of(problem))(reply(answer));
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
  Fields demands{};  ///< its own options, which point into the state of `examination`
  std::function<Examination(const Program&, const JudgeOptions&)> examination;

  /// The last three are of a user's own model, and their replies may be large. Several copies of
  /// the program may give replicates or fits. Fits are few, and may have been saved.
  enum class Asks : std::uint8_t { problems, replicates, fits, densities };
  Asks asks_for = Asks::problems;
};

std::vector<Judge> listed_judges();

/// The options that a command line and a case file hold: those of any test, and then all.
Fields statistical_fields(JudgeOptions& o, Judge::Asks asks = Judge::Asks::problems);
Fields option_fields(JudgeOptions& o, Judge::Asks asks);

}  // namespace bayescheck::judging
