#pragma once

#include <bayescheck/check/filter/judge.hpp>

namespace bayescheck {

/// The right answer by another route than any filter: it builds the joint Gaussian of all states
/// and data with 50 digits, and conditions it on one number at a time. Under the tanh link it takes
/// the tangents that the extended filter takes, and leaves out the smoother.
/// Throws unless the sizes agree and each datum has a variance. The cost is cubic in the states of
/// all steps together, so past `most_smoothed` of those it smooths only the last few steps, and
/// leaves the others empty.
FilterAnswer condition_jointly(const FilterProblem& problem,
                               Index most_smoothed = std::numeric_limits<Index>::max());

/// The same for N(mean, cov) and one observation y = Hx + N(0, R).
struct MeanAndCovariance {
  Vector mean;
  Matrix cov;
};
MeanAndCovariance condition_once(const MeanAndCovariance& prior, const Matrix& h, const Matrix& r,
                                 const Vector& y);

}  // namespace bayescheck
