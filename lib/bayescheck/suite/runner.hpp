#pragma once

#include <bayescheck/suite/record.hpp>

#include <filesystem>
#include <functional>

namespace bayescheck {

struct RunOptions {
  std::string filter = "*";
  std::uint64_t seed = 1;
  std::uint64_t experiment_seed = 1;
  Effort effort = Effort::standard;
  int jobs = 1;
  unsigned timeout = 0;  ///< seconds for each claim, or 0 for no limit
  std::filesystem::path golden;
  /// The command that runs a claim again, alone.
  std::function<std::string(const std::string& id)> replay;
  std::function<void(const ClaimResult&)> on_result;
};

/// Runs the selected claims, or this process's share of them if GoogleTest's shard variables are
/// set. Each runs in a process of its own, except that a single claim without a time limit runs
/// here, for a debugger.
RunResult run_claims(const RunOptions& options);

}  // namespace bayescheck
