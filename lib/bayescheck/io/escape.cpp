#include <bayescheck/io/escape.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace bayescheck {
namespace {

bool is_plain(unsigned char byte, std::string_view punctuation) {
  return std::isalnum(byte) != 0 ||
         punctuation.find(static_cast<char>(byte)) != std::string_view::npos;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* first = next;
    const auto code = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    if (code == '\n' || code == '\t' || (code >= ' ' && code < 0xFFFE) ||
        (code > 0xFFFF && code <= 0x10FFFF)) {
      result.append(first, next);
    } else {
      result += "\uFFFD";
      next = first + 1;
    }
  }
  return result;
}

std::string escape_markup(std::string_view text) {
  std::string result = printable(text);
  boost::replace_all(result, "&", "&amp;");
  boost::replace_all(result, "<", "&lt;");
  boost::replace_all(result, ">", "&gt;");
  boost::replace_all(result, "\"", "&quot;");
  return result;
}

std::string escape_uri(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    result += is_plain(byte, " -_.,:;/=()'") ? std::string(1, static_cast<char>(byte))
                                             : fmt::format("%{:02X}", byte);
  }
  return result;
}

std::string quote_for_shell(std::string_view text) {
  const auto plain = [](unsigned char byte) { return is_plain(byte, "-_./:"); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + boost::replace_all_copy(std::string(text), "'", R"('\'')") + "'";
}

std::string quote_for_gnuplot(std::string_view text) {
  // Inside single quotes gnuplot runs no backquotes and expands no macros. A quote in the text
  // becomes a prime, so nothing can end the string.
  std::string result = printable(text);
  boost::replace_all(result, "\n", " ");
  boost::replace_all(result, "'", "′");
  return "'" + result + "'";
}

std::string excerpt(std::string_view text, std::size_t length) {
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  return boost::replace_all_copy(printable(text.substr(0, length)), "\n", " ") +
         (text.size() > length ? "…" : "");
}

std::string short_list(const std::vector<std::string>& names) {
  const auto end = names.begin() + std::min<std::ptrdiff_t>(std::ssize(names), 12);
  return fmt::format("{}{}", fmt::join(names.begin(), end, ", "),
                     end == names.end() ? "" : fmt::format(" and {} more", names.end() - end));
}

}  // namespace bayescheck
