#pragma once

#include <bayescheck/check/judgement.hpp>

namespace bayescheck {

struct DistanceProblem {
  struct Side {
    Matrix points;
    Vector weights;         ///< they sum to 1
    bool integers = false;  ///< whether the protocol writes the points as integers
  };
  double p;
  Side a, b;
};

/// It returns W_p, and not its p-th power.
using Distance = std::function<double(const DistanceProblem&)>;

/// Is it the exact Wasserstein distance?
Judgement judge_distance(const Distance& distance, const JudgeOptions& options = {});

namespace judging {
Judge distance_judge();
inline const bool distance_listed = enlist(distance_judge);
}  // namespace judging

}  // namespace bayescheck
