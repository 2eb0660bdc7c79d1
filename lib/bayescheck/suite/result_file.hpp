#pragma once

// The JSON form of a run, described in docs/verify.md.

#include <bayescheck/suite/record.hpp>

#include <filesystem>

namespace bayescheck {

inline constexpr int result_format = 1;

std::string to_json(const RunResult& run);
std::string to_json(const std::vector<ClaimInfo>& claims);

/// One claim, as a worker hands it back.
std::string to_json(const ClaimResult& claim);
ClaimResult parse_claim_result(const std::string& text);

RunResult read_result(const std::filesystem::path& path);

}  // namespace bayescheck
