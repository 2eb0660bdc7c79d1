#pragma once

// The one reader of users' tables. docs/tables.md has its rules and its options.

#include <bayescheck/io/spool.hpp>
#include <bayescheck/io/table/cells.hpp>

namespace bayescheck::table {

inline constexpr Index most_rows = 10'000'000;
inline constexpr Index most_columns = 10'000;

enum class Content : std::uint8_t { points, series, errors };
enum class Header : std::uint8_t { none, comment, row };

struct Options {
  Content content = Content::points;
  std::vector<std::string> columns{}, quantities{}, controls{};
  std::string weight{}, loglik{}, delimiter{}, first_row{}, hash{};
  bool decimal_comma = false, wide = false, keep_order = false;
};

/// Where a row stands, as one number: 2³² times its file's index, plus its line. 0 is nowhere.
using Place = double;

/// What was seen in a column.
struct Column {
  std::string name;    ///< empty if it has none
  std::string text{};  ///< the first cell that is no number or gap, and if possible no date
  Place text_place = 0, first_repeat = 0;
  Cell::Kind text_kind = Cell::Kind::missing;
  Index numbers = 0, dates = 0, words = 0, increments = 0;  ///< an increment is a rise by 1
  bool whole = true, varies = false;
  std::array<double, 2> last{-infinity, -infinity}, first_fall{};  ///< in each Cell::order

  void see(const Cell& cell, std::string_view spelling, Place place);
};

struct Table {
  std::string file;                  ///< or the pattern
  std::vector<std::string> parts{};  ///< the files that it stands for
  Header header = Header::none;
  std::vector<Column> columns{};
  std::vector<std::string> notes{};  ///< on lines that were left out
  Spool cells{};  ///< for each row its numbers or NaN, and its place, negated if all are empty

  [[nodiscard]] Index stride() const { return std::ssize(columns) + 1; }
  [[nodiscard]] Index rows() const { return cells.size() / stride(); }
  [[nodiscard]] Index block_rows() const { return 1 + 32'000 / stride(); }  ///< that fit a cache
  [[nodiscard]] std::string name(std::size_t column) const;                 ///< or "column 2"
  [[nodiscard]] std::string at(Place place, std::size_t column) const;

  /// Starts on the rows of the last part, which must have the columns of the others.
  Place begin_part(const std::vector<std::string>& names);
};

/// A name may be a pattern of files, or "-" for standard input.
Table read(const std::string& name, const Options& options = {});
void add_part(Table& table, InputFile& file, const Options& options);
void add_text(Table& table, InputFile& file, const Options& options);
void add_npy(Table& table, InputFile& file);

/// How a text file is laid out, as its first lines show.
struct Layout {
  char delimiter;
  std::vector<std::string> names;  ///< one for each column
  bool labelled;                   ///< whether a row starts with a word
  Header header = Header::none;
  std::string header_text{};
  std::size_t first_line = 1;  ///< all before it is title, comments and header
};
Layout find_layout(const std::vector<Line>& sample, const InputFile& file, const Options& options);

}  // namespace bayescheck::table
