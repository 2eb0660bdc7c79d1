#pragma once

// Each function makes any text stay text in one language.

#include <string>
#include <string_view>

namespace bayescheck {

/// For the content or a quoted attribute of XML or HTML. Control characters and bytes that are not
/// UTF-8, which XML forbids, become U+FFFD.
std::string escape_markup(std::string_view text);

/// For the data of a `data:` URI inside a double-quoted attribute.
std::string escape_uri(std::string_view text);

/// One word of a POSIX shell, quoted only if it needs to be.
std::string quote_for_shell(std::string_view text);

/// One gnuplot string, on one line.
std::string quote_for_gnuplot(std::string_view text);

}  // namespace bayescheck
