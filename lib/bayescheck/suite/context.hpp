#pragma once

#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/budget.hpp>
#include <bayescheck/suite/golden.hpp>
#include <bayescheck/suite/ledger.hpp>

#include <optional>

namespace bayescheck {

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

/// Makes a context the running one, for its own lifetime.
class RunningClaim {
 public:
  explicit RunningClaim(Context& context);
  ~RunningClaim();
  RunningClaim(const RunningClaim&) = delete;
  RunningClaim& operator=(const RunningClaim&) = delete;
};

Context& running();

}  // namespace bayescheck
