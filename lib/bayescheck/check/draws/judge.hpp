#pragma once

#include <bayescheck/check/judgement.hpp>

namespace bayescheck {

/// Have two independent sets of independent draws one law? `names` has one name for each row.
/// Throws unless both sets have those rows and some draws, and `exact` is finite.
Judgement judge_draws(const Matrix& exact, const Matrix& moved,
                      const std::vector<std::string>& names, const JudgeOptions& options = {});

}  // namespace bayescheck
