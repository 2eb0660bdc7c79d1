#pragma once

#include <bayescheck/check/distance/judge.hpp>
#include <bayescheck/check/engine/comparison.hpp>

namespace bayescheck {

schema::Fields fields_of(DistanceProblem& p);

namespace judging {

std::vector<Case> distance_cases(const JudgeOptions& options);

/// The gradient of a convex function, which is therefore the optimal map at p = 2 (Brenier).
Matrix stretch(const Matrix& x);

/// `fits` is asked about the answer of each faulty method.
std::string known_distance_fault(const DistanceProblem& problem,
                                 const std::function<bool(double)>& fits);

}  // namespace judging
}  // namespace bayescheck
