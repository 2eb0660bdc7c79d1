#pragma once

#include <bayescheck/suite/record.hpp>

namespace bayescheck {

/// A claim's verdict with its figures or, if it failed, with why and how to replay it.
std::string describe_claim(const ClaimResult& claim);

/// Each failure of a claim, and then the command that replays it.
std::string describe_failures(const ClaimResult& claim);

/// The seed, the effort, the shard and the false-alarm probability.
std::string describe_settings(const RunResult& run);

/// "17 passed, 1 failed", and the number skipped if there are any.
std::string describe_counts(const RunResult& run);

/// The closing lines of a run.
std::string summarize(const RunResult& run);

std::string list_claims(const std::vector<ClaimInfo>& claims);

}  // namespace bayescheck
