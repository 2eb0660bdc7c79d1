#pragma once

#include <bayescheck/suite/detail/results.hpp>

namespace bayescheck {

struct Claim {
  ClaimInfo info;
  void (*body)();
  std::source_location location;
};

/// The whole suite: by topic, properties before counterexamples, and then as written.
std::vector<Claim> all_claims();

/// The claims that a GoogleTest filter selects, such as "Pcn.*:Kalman.*-*.InvariantInLaw".
/// A filter that selects none is an InputError.
std::vector<Claim> select_claims(const std::string& filter);

struct RunOptions {
  std::string filter = "*";
  std::uint64_t seed = 1;
  std::uint64_t experiment_seed = 1;
  Effort effort = Effort::standard;
  int jobs = 1;
  unsigned timeout = 0;  ///< seconds for each claim, or 0 for no limit
  std::string golden{};  ///< the folder, if the suite has one
  /// The command that runs a claim again, alone.
  std::function<std::string(const std::string& id)> replay{};
  std::function<void(const ClaimResult&)> on_result{};
};

/// Runs the selected claims, or this process's share of them if GoogleTest's shard variables are
/// set. Each runs in a process of its own, except that a single claim without a time limit runs
/// here, for a debugger.
RunResult run_claims(const RunOptions& options);

}  // namespace bayescheck
