#pragma once

#include <bayescheck/check/judgement.hpp>

namespace bayescheck {

struct LogSumExpProblem {
  Vector x;
};

/// It returns log Σ exp(xᵢ).
using LogSumExp = std::function<double(const LogSumExpProblem&)>;

/// Is it right, also on a list of `size` numbers?
Judgement judge_logsumexp(const LogSumExp& subject, Index size = 100,
                          const JudgeOptions& options = {});

namespace judging {
Judge logsumexp_judge();
inline const bool logsumexp_listed = enlist(logsumexp_judge);
}  // namespace judging

}  // namespace bayescheck
