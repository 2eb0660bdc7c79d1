#pragma once

// The one reader of users' tables. docs/tables.md describes what it accepts.

#include <bayescheck/io/files.hpp>

#include <cstdint>
#include <vector>

namespace bayescheck::table {

inline constexpr std::size_t most_bytes = std::size_t{1} << 30;
inline constexpr std::size_t most_rows = 10'000'000;
inline constexpr std::size_t most_columns = 10'000;
inline constexpr std::size_t most_line_bytes = 1 << 20;

struct Column {
  std::string name;            ///< empty if it has none
  std::vector<double> values;  ///< NaN for a missing number, and for text
  std::size_t numbers = 0;
  /// The first cell that is neither a number nor missing. It is an error only if the column is
  /// used.
  std::size_t text_row = 0;
  std::string text{};
};

enum class Header : std::uint8_t { none, comment, row };

struct Table {
  std::string file;
  Header header = Header::none;
  std::vector<Column> columns{};
  std::vector<std::uint32_t> lines{};  ///< of each row; empty for a binary file
  std::vector<std::string> notes{};    ///< lines that were left out

  std::vector<std::size_t> empty_rows{};  ///< of a series: those in which every cell is empty

  void drop_empty_rows();

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].values.size(); }

  /// Its name, or "column 2".
  [[nodiscard]] std::string name(std::size_t column) const;
  [[noreturn]] void fail(std::size_t row, std::size_t column, std::string_view message) const;
};

/// In a series, a row of empty cells is a step without data. Elsewhere it is nothing.
enum class Rows : std::uint8_t { unordered, series };

Table read(const std::filesystem::path& path, Rows rows = Rows::unordered);
Table parse(std::string_view bytes, const std::string& file, Rows rows = Rows::unordered);
Table parse_npy(std::string_view bytes, const std::string& file);

}  // namespace bayescheck::table
