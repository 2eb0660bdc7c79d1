#pragma once

#include <bayescheck/check/reference_filter.hpp>

#include <filesystem>

namespace bayescheck {

/// A linear model from JSON with the keys mean, cov, F, Q, H and R, described in docs/commands.md.
ConstantModel read_model(const std::filesystem::path& path);

}  // namespace bayescheck
