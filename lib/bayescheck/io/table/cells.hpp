#pragma once

// Lines, cells and numbers, as people save them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bayescheck::table {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

struct Line {
  std::string_view text;  ///< trimmed of spaces, and without a comment at its end
  std::size_t number;
  bool is_comment;  ///< then `text` is what follows the #
};

/// Ends a line at LF, CRLF or CR, except within a quoted cell.
class LineReader {
 public:
  explicit LineReader(std::string_view text);
  bool next(Line& line);

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// The delimiter ' ' stands for any run of blanks. Cells lose their quotes and outer blanks.
void split(std::string_view line, char delimiter, std::vector<std::string_view>& cells);

struct Cell {
  enum class Kind : std::uint8_t { number, missing, text };
  Kind kind;
  double value;
  char decimal_mark = 0;        ///< '.', ',' or none
  bool may_be_grouped = false;  ///< as 1,234 and 1.234 may be
};
Cell parse_cell(std::string_view text);

/// Text that is no attempt at a number: a word or a date, but not 1.2.3, 5% or $4.
bool is_label(std::string_view text);

}  // namespace bayescheck::table
