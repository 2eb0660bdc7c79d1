#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/detail/budget.hpp>
#include <bayescheck/suite/detail/results.hpp>
#include <bayescheck/suite/golden.hpp>

#include <map>

namespace bayescheck {

/// Collects checks, and keeps the worst case of each label.
class Ledger {
 public:
  void add(const Check& check);

  [[nodiscard]] const std::vector<Check>& checks() const { return checks_; }
  [[nodiscard]] bool passed() const;

 private:
  std::vector<Check> checks_;
};

/// A failed check in words: where it stands, both values, the tolerance and the case.
std::string explain_failure(const Check& check);

using GoldenFolder = std::map<std::string, std::vector<GoldenRow>>;

/// Reads each declared file. A missing, malformed or undeclared one is an InputError. Only the
/// files directly in the folder that end in .json are data. `owners` maps each file to the claim
/// that declares it.
GoldenFolder read_golden(const std::filesystem::path& folder,
                         const std::map<std::string, std::string>& owners);

/// The state of the claim that is running. The functions of claim.hpp reach it through `running()`.
struct Context {
  ClaimResult& result;
  Effort effort;
  Random random;
  std::optional<FalseAlarmBudget> budget;  ///< statistical claims only
  const GoldenFolder& golden;
  Ledger ledger{};
  std::vector<std::string> givens{};  ///< the current case, as in "p = 2"
  bool in_property = false;

  [[nodiscard]] std::string describe_case() const;

  /// Throws std::logic_error inside `for_all`, which repeats its body while it shrinks a case.
  void forbid_in_property(std::string_view what) const;

  FalseAlarmBudget& statistical_budget();
};

inline thread_local Context* running_context = nullptr;

/// Throws std::logic_error if no claim is running on this thread.
Context& running();

}  // namespace bayescheck
