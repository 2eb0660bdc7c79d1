#pragma once

#include <bayescheck/core/types.hpp>

#include <array>

namespace bayescheck::exact {

/// Lower bounds on the squared lengths between two clouds, from products in single precision.
///
/// With any centres a and b, ‖x − y‖² = ‖x − b‖² + ‖y − a‖² − ‖a − b‖² − 2(x − a)·(y − b). Each
/// term is lowered by the most that rounding can add. A length that cancels to nothing in this way
/// is taken from the differences instead.
class Screen {
 public:
  /// The points are in the order of a k-d tree, and within a few units of each other.
  Screen(const Matrix& sources, const Matrix& sinks);

  /// From point i of one side to all of the other, and spare numbers for the last lanes. It is
  /// fast if i rises by 1 between calls.
  const double* least_lengths(int side, Index i);

 private:
  std::array<const Matrix*, 2> points_;
  std::array<Eigen::MatrixXf, 2> centred_;
  std::array<Vector, 2> own_terms_;
  Eigen::MatrixXf products_;           // a column for each point of one block
  std::pair<int, Index> held_{-1, 0};  // its side and number
  Vector lengths_;
  Index cancelled_ = 0;         // among those
  std::array<Matrix, 2> kept_;  // all lengths, if they are few or many cancel
};

}  // namespace bayescheck::exact
