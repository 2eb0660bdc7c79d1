#pragma once

// An answer against the right one.

#include <bayescheck/check/engine/engine.hpp>

namespace bayescheck::judging {

void require_shape(const std::string& what, const Matrix& answer, Index rows, Index columns);

/// The entry that is furthest beyond tolerance × its scale, if any is. NaN is beyond everything.
std::optional<Finding> compare(const std::string& what, const Matrix& observed,
                               const Matrix& expected, const Matrix& scales, double tolerance);

/// Means are judged on the scale |mᵢ| + sdᵢ, and covariances on sdᵢ·sdⱼ.
Vector mean_scales(const Vector& mean, const Matrix& covariance);
Matrix covariance_scales(const Matrix& covariance);

std::string excludes_relative_error(double tolerance);

}  // namespace bayescheck::judging
