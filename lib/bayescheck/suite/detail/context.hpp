#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/detail/budget.hpp>
#include <bayescheck/suite/detail/results.hpp>
#include <bayescheck/suite/golden.hpp>

#include <map>
#include <set>

namespace bayescheck {

/// A check, with what only a running claim needs.
struct Assertion : Check {
  /// What the search climbs, if anything. It rises towards 1, or towards 0 where it is a gap.
  std::optional<double> closeness{};
  bool has_finite_bound = true;  ///< in any of its cases
  bool is_share = false;         ///< of one term of a bound
};

/// Collects assertions, and keeps the worst case of each label.
class Ledger {
 public:
  void add(const Assertion& assertion);

  [[nodiscard]] const std::vector<Assertion>& assertions() const { return assertions_; }
  [[nodiscard]] const Assertion* find(const std::string& label) const;  ///< null if there is none

 private:
  std::vector<Assertion> assertions_;
};

/// Whether a failed inequality has sides that agree to about 12 digits, without being equal.
bool misses_by_rounding(const Check& check);

/// A failed check in words: where it stands, both values, the tolerance and the case.
std::string explain_failure(const Check& check);

using GoldenFolder = std::map<std::string, std::vector<GoldenRow>>;

/// Reads each declared file. A missing, malformed or undeclared one is an InputError. Only the
/// files directly in the folder that end in .json are data. `owners` maps each file to the claim
/// that declares it.
GoldenFolder read_golden(const std::filesystem::path& folder,
                         const std::map<std::string, std::string>& owners);

/// What the body of a loop and the loop tell each other.
struct LoopState {
  bool is_discarded = false;
  std::string last_inequality{};    ///< of this case
  std::set<std::string> plotted{};  ///< the inequalities that have a plot
  std::function<bool(const std::string& label)> plots_wanted = nullptr;
};

/// The state of the claim that is running. The functions of claim.hpp reach it through `running()`.
struct Context {
  ClaimResult& result;
  Effort effort;
  Random random;
  std::uint64_t experiment_seed;
  std::optional<FalseAlarmBudget> budget;  ///< statistical claims only
  const GoldenFolder& golden;
  Ledger ledger{};
  std::vector<std::string> givens{};  ///< the current case, as in "p = 2"
  std::optional<LoopState> loop{};

  [[nodiscard]] std::string describe_case() const;

  /// Throws std::logic_error inside `for_all`, which repeats its body while it shrinks a case.
  void forbid_in_property(std::string_view what) const;
  LoopState& inside_loop(std::string_view what);  ///< throws outside it

  void add_figure(Figure figure);  ///< throws if its key is taken

  FalseAlarmBudget& statistical_budget();
};

inline thread_local Context* running_context = nullptr;

/// Throws std::logic_error if no claim is running on this thread.
Context& running();

}  // namespace bayescheck
