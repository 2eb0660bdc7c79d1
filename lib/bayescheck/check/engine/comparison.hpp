#pragma once

// An answer against the right one.

#include <bayescheck/check/engine/engine.hpp>

namespace bayescheck::judging {

/// Throws WrongAnswer.
void require_shape(const std::string& what, const Matrix& answer, Index rows, Index columns);

/// The entry that is furthest beyond tolerance × its scale, if any is. NaN is beyond everything.
std::optional<Finding> compare(const std::string& what, const Matrix& observed,
                               const Matrix& expected, const Matrix& scales, double tolerance);

/// Means are judged on the scale |mᵢ| + sdᵢ, and covariances on sdᵢ·sdⱼ.
Vector mean_scales(const Vector& mean, const Matrix& covariance);
Matrix covariance_scales(const Matrix& covariance);

/// A sentence on the way in which a mean or a covariance is wrong.
std::string describe_mean_error(const Vector& observed, const Vector& expected,
                                const Matrix& covariance);
std::string describe_covariance_error(const Matrix& observed, const Matrix& expected,
                                      double tolerance);

/// Such as "2.1% too large", or "0.25 times the right one".
std::string describe_ratio(double ratio);

}  // namespace bayescheck::judging
