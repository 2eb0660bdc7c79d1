#pragma once

// Lines, cells, numbers and dates, as people save them.

#include <bayescheck/io/files.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace bayescheck::table {

using Cells = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text);

struct Line {
  std::string text;
  std::size_t number = 0;
  bool is_comment = false, follows_blank = false;
};

/// Skips blank lines. A line ends at LF, CRLF or CR, except within a quoted cell.
bool next_line(InputFile& file, bool has_comments, Line& line);

/// The delimiter ' ' stands for any run of blanks. Cells lose their quotes and outer blanks. Among
/// `names`, a delimiter within brackets belongs to its cell, as in theta[1,2].
void split(std::string_view line, char delimiter, Cells& cells, bool names = false);

/// The name that a cell spells, in which "" stands for one quote (RFC 4180).
std::string name_in(std::string_view cell);

/// Whether there is a cell for each column, and beyond them only empty ones.
bool fits(const Cells& cells, std::size_t width);

struct Cell {
  /// A slip is text that may be meant as a number, such as 1.2.3, 5% or $4.
  enum class Kind : std::uint8_t { number, missing, date, word, slip } kind;
  double value;
  std::array<double, 2> order{value, value};  ///< in time, day first and month first, or NaN
};
Cell parse_cell(std::string_view text, bool fractions = false);

}  // namespace bayescheck::table
