#pragma once

#include <bayescheck/core/types.hpp>

#include <string_view>
#include <vector>

namespace bayescheck {

/// Checks the arguments of one function. A failure throws std::invalid_argument with the function,
/// the argument, the index and the value, as in "Pcn: beta must be in [0, 1], but is 1.5".
/// NaN fails every check.
class Require {
 public:
  explicit constexpr Require(std::string_view function) : function_(function) {}

  [[noreturn]] void fail(std::string_view message) const;
  void that(bool holds, std::string_view argument, double value, std::string_view demand) const;

  void finite(std::string_view argument, double value) const;
  void finite(std::string_view argument, const Eigen::Ref<const Matrix>& values) const;
  void positive(std::string_view argument, double value) const;
  void at_least(std::string_view argument, double value, double lowest) const;
  void above(std::string_view argument, double value, double limit) const;
  void between(std::string_view argument, double value, double lowest, double highest) const;
  void non_negative(std::string_view argument, const Vector& values) const;

  /// `what` names a count, such as "the number of rows of H".
  void size(std::string_view what, Index actual, Index expected) const;
  void some(std::string_view what, Index count) const;

  /// Φ(x), which may be +∞ but neither NaN nor −∞.
  [[nodiscard]] double potential_at(const Potential& potential, const Vector& x) const;

  /// The indices of the data y that are not missing, which NaN says.
  [[nodiscard]] std::vector<Index> observed(const Vector& y, Index outputs) const;

 private:
  std::string_view function_;
};

}  // namespace bayescheck
