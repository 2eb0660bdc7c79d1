#pragma once

#include <bayescheck/measure/discrete.hpp>

namespace bayescheck {

struct LowerBound {
  double value;              ///< with the bias of its sampling noise taken off
  Eigen::ArrayXd jackknife;  ///< the bound without each of 20 blocks of draws in turn
};

/// A lower bound on W_p between the laws that two samples come from, with an error of order 1/√n in
/// any dimension. It is the largest of these that holds:
/// - the shift of the mean;
/// - for p ≥ 2, W₂ between Gaussians with the same means and covariances (Gelbrich, 1990);
/// - for p ≥ 2, the root of the summed squares of the marginals' W₂, along the given axes or the
///   principal ones. On a line this is W_p, for any p.
LowerBound lower_bound(const DiscreteMeasure& a, const DiscreteMeasure& b, double p);

}  // namespace bayescheck
