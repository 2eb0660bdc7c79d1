#pragma once

#include <bayescheck/check/distance/judge.hpp>
#include <bayescheck/check/engine/comparison.hpp>

namespace bayescheck {

schema::Fields fields_of(DistanceProblem& p);

namespace judging {

std::vector<Case> distance_cases(const JudgeOptions& options);

/// The gradient of a convex function, which is therefore the optimal map at p = 2 (Brenier).
Matrix stretch(const Matrix& x);

/// The known fault that gives this answer to the failing case, and the subject's to the others.
std::string known_distance_fault(const Distance& distance, double observed, double tolerance,
                                 const Inquiry& inquiry);

}  // namespace judging
}  // namespace bayescheck
