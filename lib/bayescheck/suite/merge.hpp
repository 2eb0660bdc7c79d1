#pragma once

#include <bayescheck/suite/record.hpp>

#include <filesystem>

namespace bayescheck {

/// One run from the result files of its shards. A missing or repeated shard or claim is an
/// InputError, and so are shards of different runs.
RunResult merge_results(const std::vector<std::filesystem::path>& files);

}  // namespace bayescheck
