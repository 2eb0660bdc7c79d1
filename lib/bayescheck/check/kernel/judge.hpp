#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck {

/// For any model: does the kernel move, and keep the law that `exact` draws from?
Judgement judge_invariance(const Kernel& kernel, const Draw& exact,
                           const JudgeOptions& options = {});

/// The same, and have (start, end) and (end, start) one law?
Judgement judge_reversibility(const Kernel& kernel, const Draw& exact,
                              const JudgeOptions& options = {});

}  // namespace bayescheck
