#pragma once

// Ranks magnify any difference, so those that rounding explains must count as ties.

#include <bayescheck/core/types.hpp>

#include <vector>

namespace bayescheck::judging {

bool fits_a_float(double x);

/// Whether x has too many digits to be a round number that a float holds by chance.
bool is_single_precision(double x);

bool are_floats(const Vector& values);  ///< all fit one, and some not by chance

class Rounding {
 public:
  /// Takes in tables with the same rows, and treats them alike. A row that can be exactly 0, such
  /// as a sum or a share, gets 0 for any value that is only a rounding of its draw's largest
  /// parameter.
  void clean(const std::vector<Matrix*>& tables, Index parameters);

  /// Numbers that differ by this share of their size are ties.
  [[nodiscard]] double share() const { return has_floats_ ? 1e-6 : 1e-12; }

 private:
  bool has_floats_ = false;
  std::vector<bool> has_zeros_;
};

}  // namespace bayescheck::judging
