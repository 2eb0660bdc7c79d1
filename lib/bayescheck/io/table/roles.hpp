#pragma once

// Which columns of a table serve as what.

#include <bayescheck/core/types.hpp>
#include <bayescheck/io/json_text.hpp>
#include <bayescheck/io/table/table.hpp>

#include <optional>

namespace bayescheck::table {

/// Columns by name, in any letter case, or by number from 1.
struct Choice {
  std::vector<std::string> columns{};  ///< by default, all that serve as nothing else
  std::vector<std::string> quantities{};
  std::optional<std::string> weight{};  ///< by default, the column called weight
  std::optional<std::string> loglik{};
};

class Roles {
 public:
  Roles(Table table, const Choice& choice);

  /// Puts the coordinates in the order of the other table's, by name where both have names.
  void match(const Roles& other);
  void keep_first(std::size_t count);

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] std::size_t column(std::size_t coordinate) const {
    return coordinates_[coordinate];
  }
  [[nodiscard]] std::vector<std::string> coordinate_names() const { return names(coordinates_); }
  [[nodiscard]] std::vector<std::string> quantity_names() const { return names(quantities_); }
  [[nodiscard]] bool has_loglik() const { return loglik_.has_value(); }

  /// One column for each row of the table. A cell that cannot serve is an error that names it.
  [[nodiscard]] Matrix points(bool may_be_missing = false) const;
  [[nodiscard]] Matrix quantities() const;
  [[nodiscard]] Vector weights() const;
  [[nodiscard]] Vector loglik() const;

  [[nodiscard]] std::string describe() const;
  [[nodiscard]] Json json() const;

 private:
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;
  [[nodiscard]] std::size_t require(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names(const std::vector<std::size_t>& columns) const;
  [[nodiscard]] std::vector<std::size_t> unused() const;
  [[nodiscard]] Vector numbers(std::size_t k, const std::function<bool(double)>& allowed,
                               const char* demand) const;

  Table table_;
  bool chosen_;
  std::vector<std::size_t> coordinates_;
  std::vector<std::size_t> quantities_;
  std::optional<std::size_t> weight_;
  std::optional<std::size_t> loglik_;
};

}  // namespace bayescheck::table
