#pragma once

// A user's quantities as the rows of one matrix, with a draw in each column.

#include <bayescheck/check/engine/outcome.hpp>
#include <bayescheck/check/quantities.hpp>

#include <span>

namespace bayescheck::judging {

using Names = std::vector<std::string>;

/// x1, x2 and so on.
Names component_names(Index count);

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
  /// From so many draws. The summaries, such as `loglik`, come after the parameters. A quantity
  /// that has a shape names its components by that, from `first_index`.
  Layout(const Quantities& first, Index draws, const std::string& what,
         const Quantities& shapes = {}, Index first_index = 0);
  explicit Layout(Names of_parameters);

  /// The reported rows. With no count, any number of draws will do.
  [[nodiscard]] Matrix table(const Quantities& quantities, std::optional<Index> draws,
                             const std::string& what) const;

  /// Which row of that table has a NaN or an infinity, in words. It is empty if none has.
  [[nodiscard]] std::string flaw_in(const Matrix& table, const std::string& what) const;

  /// A table of the simulator's own draws, which is refused unless it is finite.
  [[nodiscard]] Matrix simulated(const Quantities& quantities, Index draws,
                                 const std::string& what) const;

  /// The quantities that are lists.
  [[nodiscard]] std::vector<Part> lists() const;

  /// The row of a summary, if it is reported.
  [[nodiscard]] std::optional<Index> row_of(const std::string& summary) const;
  void require_loglik(const std::string& what) const;

  [[nodiscard]] Index rows() const { return std::ssize(names); }

  std::vector<Part> parts;
  Names names;           ///< of the rows: tau, theta[1], or x1 if the quantity has no name
  Index parameters = 0;  ///< the rows before the summaries
  Index reported = 0;    ///< the rows before any that a judge derives, and adds to the names
};

inline constexpr const char* constant_loglik =
    "Since loglik is constant, code that ignores any data would pass too.";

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

/// Whether independent draws would all but never give these values again.
bool is_unrepeatable(const Vector& values);

/// The same for equal numbers, and for others only by a chance of 2⁻⁶⁴.
std::size_t fingerprint(const Matrix& numbers);

}  // namespace bayescheck::judging
