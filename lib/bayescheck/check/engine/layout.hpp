#pragma once

// A user's quantities as the rows of one matrix, with a draw in each column.

#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/check/quantities.hpp>

#include <span>

namespace bayescheck::judging {

/// The rows of one quantity.
struct Part {
  std::string name;
  Index first;
  Index size;
};

/// Every reply must have the quantities of the first. Whatever does not fit throws Malformed,
/// which calls the quantities `what`.
class Layout {
 public:
  /// From so many draws. The summaries, such as `loglik`, come after the parameters.
  Layout(const Quantities& first, Index draws, const std::string& what);

  /// With no count, any number of draws will do. A NaN throws std::runtime_error, as a wrong
  /// answer.
  [[nodiscard]] Matrix table(const Quantities& quantities, std::optional<Index> draws,
                             const std::string& what) const;

  /// The row of a summary, if it is reported.
  [[nodiscard]] std::optional<Index> row_of(const std::string& summary) const;
  void require_loglik(const std::string& what) const;

  [[nodiscard]] Index rows() const { return std::ssize(names); }

  std::vector<Part> parts;
  Names names;           ///< of the rows: tau, theta[1], or x1 if the quantity has no name
  Index parameters = 0;  ///< the rows before the summaries
};

inline constexpr const char* chi_squared_name = "the χ² of the error";

inline constexpr const char* constant_loglik =
    "Since loglik is constant, code that ignores any data would pass too";

/// The first few, and how many more there are.
std::string in_short(Names names);

/// How many of the sorted values lie below x. It does not branch, since x follows no pattern.
inline Index count_below(std::span<const double> sorted, double x) {
  std::size_t k = 0;
  for (std::size_t left = sorted.size(); left > 1; left -= left / 2) {
    k += sorted[k + left / 2] < x ? left / 2 : 0;
  }
  return static_cast<Index>(sorted[k] < x ? k + 1 : k);
}

/// The same for equal numbers, and for others only by a chance of 2⁻⁶⁴.
std::size_t fingerprint(const Matrix& numbers);

}  // namespace bayescheck::judging
