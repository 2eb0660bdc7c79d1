#pragma once

#include <bayescheck/io/json/value.hpp>
#include <bayescheck/io/table/table.hpp>

namespace bayescheck::table {

enum class Demand : std::uint8_t { finite, finite_or_gap, weight, logarithm, positive };

/// Which columns of a table serve as what. A cell that cannot serve is an error that names it.
class Roles {
 public:
  using Columns = std::vector<std::size_t>;
  Roles(Table source, const Options& options);

  /// Puts the coordinates in the order of the other table's, by name where both have names.
  void match(const Roles& other);

  /// These have one column for each row of the table.
  [[nodiscard]] Matrix points() const { return numbers(coordinates); }
  [[nodiscard]] Matrix numbers(const Columns& columns, Demand demand = Demand::finite) const;
  [[nodiscard]] Vector weights() const;
  [[nodiscard]] Vector loglik() const;

  /// Of each step: the coordinates, with NaN for a gap, and the controls.
  [[nodiscard]] Spool series();

  [[nodiscard]] std::vector<std::string> names(const Columns& columns) const;
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] Json json() const;

  Table table;
  Index rows = table.rows();  ///< less any that `series` drops
  Columns coordinates, quantities, weight, loglik_terms, controls;

 private:
  void choose_coordinates(Content content);
  void check_order() const;
  [[nodiscard]] std::size_t find(std::string_view name) const;
  [[nodiscard]] Columns unused(const std::function<bool(const Column&)>& test = nullptr) const;
  [[nodiscard]] std::string listed(const Columns& columns) const;
  [[nodiscard]] Matrix block(const Columns& columns, Demand demand, Index first) const;

  bool chosen_;
  bool log_weights_ = false;
};

}  // namespace bayescheck::table
