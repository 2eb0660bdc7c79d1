#pragma once

// What every judge takes and returns. A judge's problems run from plain to awkward, and each adds
// one feature, so the simplest that fails points to the cause. It throws std::invalid_argument on
// options out of range or an unknown tag, and passes on a BrokenSubject. A set of points has one
// point in each column.

#include <bayescheck/core/curve.hpp>
#include <bayescheck/stats/verdict.hpp>

#include <any>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bayescheck {

/// A problem in a judge's list.
struct Case {
  std::string feature;  ///< what it adds, such as "a correlated R"; it also seeds the draws
  std::any problem{};   ///< such as a FilterProblem
  std::vector<std::string> tags{};
};

/// Seconds since any fixed moment.
using Clock = std::function<double()>;
double steady_seconds();

struct JudgeOptions {
  std::uint64_t seed = 1;
  double alpha = 1e-6;      ///< the probability that right code fails, at most; in (0, 1)
  Index draws = 1'500'000;  ///< the most to spend, from 100; right code takes about an eighth
  double tolerance = 1e-6;  ///< relative; about 1e-3 suits single precision
  bool strict = false;      ///< digits lost on an ill-conditioned problem fail too
  int threads = 1;          ///< for the judges of kernels, models and fits; no figure depends on it
  std::optional<Case> only = std::nullopt;  ///< replays this case in place of the list
  std::function<void(const std::string& feature)> on_case = nullptr;
  std::vector<std::string> skip{};  ///< the tags of problems that are not to be sent
  std::vector<std::string> with{};  ///< the tags of problems that are sent only on request
  bool keep_going = false;          ///< report every failing problem, and not only the simplest
  double seconds = infinity;        ///< no request begins later; the verdict holds all the same
  double timeout = infinity;        ///< requests are sized to take a quarter of this at most
  Clock clock = steady_seconds;     ///< that those two are measured by; a test may script it
};

/// A kernel's target, or a density, is the right one times exp(coefficient · term).
struct Tilt {
  std::string term;  ///< such as "loglik", "logprior", "x1", "x1^2" or "log x1"
  double coefficient;
  double error;  ///< its standard error
};

struct Finding {
  std::string check;  ///< the quantity that is wrong
  double expected;
  double observed;
  std::string diagnosis;
  std::optional<Case> where = std::nullopt;
  std::string problem{};  ///< that case, in words
  bool fails = true;      ///< false for digits lost on an ill-conditioned problem
  std::string fault{};    ///< the known fault that fits in kind and size, if just one does
  std::optional<Tilt> tilt = std::nullopt;
};

/// The errors that a statistical pass would have caught, with a probability of 0.999.
struct Excluded {
  double mean = 0;           ///< a shift of any one component, in sds
  double variance = 0;       ///< a stretch of any one component, as a share of its variance
  double spread = infinity;  ///< the same, if it is in every component at once
  double slack = 0;          ///< the bias in a mean that is allowed, in sds
};

/// How many fits have the truth's rank in each of equal bins, and how many a right method would
/// have.
struct RankHistogram {
  std::string name;
  Vector observed, expected;
};

struct CaseResult {
  enum class Status : std::uint8_t { pass, fail, skip, imprecise, inconclusive };
  std::string feature;
  Status status;
  std::string note;
  std::vector<std::string> tags{};
  std::optional<Excluded> excludes = std::nullopt;
  std::string also_excludes{};  ///< an error of another kind, in words
  std::string caveat{};         ///< what its pass cannot see
  Curve evidence{};             ///< of a betting test: log₁₀ of the wealth against the replicates
  std::vector<RankHistogram> ranks{};
  bool is_answered = false;  ///< even if it is skipped, since its answers were too weak for a pass
};

struct Judgement {
  Verdict verdict = Verdict::inconclusive;
  std::string summary;  ///< for a pass, the size of error that it excludes
  std::vector<Finding> findings;
  std::vector<CaseResult> cases;
  Index draws = 0;
  std::vector<std::string> unjudged{};  ///< tags that cover the ordinary, unsupported problems
};

/// What `bayescheck check` prints.
std::string to_text(const Finding& finding);
std::string to_text(const Judgement& judgement);

/// Code under test throws this on a problem that it is not meant for. Unless the problem is large
/// or ill-conditioned, the verdict is then inconclusive: a pass needs its tag in `skip`. Any other
/// exception is a wrong answer.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The code under test cannot be asked any more. It ends the judging, and reaches the caller.
struct BrokenSubject : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct Malformed : BrokenSubject {  ///< an answer that cannot count as evidence
  using BrokenSubject::BrokenSubject;
};
struct TimedOut : BrokenSubject {
  using BrokenSubject::BrokenSubject;
};

/// The time or the draws are spent. It ends the judging, and the evidence so far decides.
struct OutOfBudget : BrokenSubject {
  using BrokenSubject::BrokenSubject;
};

namespace judging {
/// The bias allowed to a Monte Carlo method by default, in sds.
inline constexpr double usual_slack = 0.02;

struct Judge;
bool enlist(Judge (*describe)());  ///< for a judge's own header, which thus makes it a command
}  // namespace judging

}  // namespace bayescheck
