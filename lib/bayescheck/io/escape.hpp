#pragma once

// Each function makes any text stay text in one language.

#include <string>
#include <string_view>
#include <vector>

namespace bayescheck {

/// For a terminal. Control characters and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view text);

/// For the content or a quoted attribute of XML or HTML.
std::string escape_markup(std::string_view text);

/// For the data of a `data:` URI inside a double-quoted attribute.
std::string escape_uri(std::string_view text);

/// One word of a POSIX shell, quoted only if it needs to be.
std::string quote_for_shell(std::string_view text);

/// One gnuplot string, on one line.
std::string quote_for_gnuplot(std::string_view text);

/// The start of a text, on one line and without control characters, for a message.
std::string excerpt(std::string_view text, std::size_t length = 200);

/// The first dozen, and how many more there are.
std::string short_list(const std::vector<std::string>& names);

}  // namespace bayescheck
