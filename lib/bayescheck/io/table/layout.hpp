#pragma once

#include <bayescheck/io/table/table.hpp>

namespace bayescheck::table {

/// How a text file is laid out, as its first lines show.
struct Layout {
  char delimiter;
  std::size_t width;
  std::size_t first_line;  ///< all before it is title, comments and header
  Header header;
  std::vector<std::string> names;  ///< one for each column
  std::size_t header_line = 0;
};

Layout find_layout(std::string_view text, const std::string& file);

[[noreturn]] void fail_at(const std::string& file, std::size_t line, std::string_view message);

}  // namespace bayescheck::table
