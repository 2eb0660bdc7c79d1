#pragma once

// The one walk through a list of cases, which every judge takes. docs/judges.md is the guide.

#include <bayescheck/check/engine/budget.hpp>
#include <bayescheck/check/engine/digits.hpp>
#include <bayescheck/check/engine/schema.hpp>
#include <bayescheck/check/engine/tags.hpp>
#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/exact_tests.hpp>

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
  Budget& budget;  ///< for a `run` that decides itself how much to draw
};

/// What a judge may use to explain a failure.
struct Inquiry {
  const Case& which;
  std::vector<Case> witnesses;  ///< the other cases that the subject may be asked
  Budget& budget;
  Random random;

  [[nodiscard]] std::vector<Case> ordinary_witnesses() const {
    std::vector<Case> cases = witnesses;
    std::erase_if(cases, [](const Case& witness) { return !is_ordinary(witness.tags); });
    return cases;
  }
};

inline constexpr double half_an_sd = 0.5;

/// What a trial has shown. A diagnosis holds only what the judge can add to the case's feature.
struct Outcome {
  std::optional<Finding> finding = std::nullopt;
  /// Adds to the finding, if it is the one to be reported. It may be cut short at any request.
  /// If it throws Doubt, no outcome of the run counts.
  std::function<void(Finding&, Inquiry&)> explain = nullptr;
  std::string note{};
  bool inconclusive = false;
  std::optional<Excluded> excludes = std::nullopt;
  bool suspicious = false;       ///< more draws may well show a fault
  bool settled = false;          ///< more draws would show nothing
  double demanded = half_an_sd;  ///< the error in a mean that a pass must exclude
  std::string caveat{};          ///< these three as in a CaseResult
  Curve evidence{};
  std::vector<RankHistogram> ranks{};
};

inline void add_sentence(Finding& finding, const std::string& sentence) {
  finding.diagnosis += finding.diagnosis.empty() || sentence.empty() ? sentence : " " + sentence;
}

/// A statistical trial. The engine draws it in growing batches, and tests it after each.
struct Experiment {
  virtual ~Experiment() = default;
  virtual void draw(Index units) = 0;
  [[nodiscard]] virtual std::vector<TestResult> tests(double level) const = 0;  ///< of all so far
  virtual Outcome assess(const std::vector<TestResult>& tests) = 0;

  Cost cost;
  Index first = 48;       ///< the fewest units to test
  Index enough = 10'000;  ///< for right code, at the default budget
  Index most = std::numeric_limits<Index>::max();
  Index numbers = 1;  ///< in the answer to one unit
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

/// It has either `run` or `begin`.
struct Examination {
  std::vector<Case> cases;
  Fields (*fields)(std::any&) = nullptr;  ///< null if the user brings the problem
  std::function<Outcome(Trial&)> run = nullptr;
  std::function<std::unique_ptr<Experiment>(Trial&)> begin = nullptr;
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
void conclude(Judgement& judgement, const Examination& examination, const JudgeOptions& options);

/// Of the faults that fit the failing case, the name of the only one that fits every witness too.
/// `ask` puts a witness to the subject, and returns the test of a fault against that answer.
template <typename Fault, typename Ask>
std::string confirm(std::vector<Fault> faults, const std::vector<Case>& witnesses,
                    const Budget& budget, const Ask& ask) {
  for (const Case& witness : witnesses) {
    if (faults.empty()) break;
    budget.mind_the_clock();
    try {
      std::vector<Fault> fitting = faults;
      std::erase_if(fitting, std::not_fn(ask(witness)));
      faults = std::move(fitting);
    } catch (const BrokenSubject&) {
      throw;
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no answer, no evidence
    }
  }
  return faults.size() == 1 ? faults[0].name : "";
}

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

  /// The last two are of a user's own model. Their replies may be large, and several copies of the
  /// program may give them. Fits are few, and may have been saved.
  enum class Asks : std::uint8_t { problems, replicates, fits };
  Asks asks_for = Asks::problems;
};

std::vector<Judge> listed_judges();

/// The options that a command line and a case file hold: those of any test, and then all.
Fields statistical_fields(JudgeOptions& o, Judge::Asks asks = Judge::Asks::problems);
Fields option_fields(JudgeOptions& o, Judge::Asks asks);

}  // namespace bayescheck::judging
