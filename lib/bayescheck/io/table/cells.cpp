#include <bayescheck/core/types.hpp>
#include <bayescheck/io/table/cells.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>

namespace bayescheck::table {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view minus_sign = "\xE2\x88\x92";

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

std::size_t line_end(std::string_view text, std::size_t from) {
  return std::find_if(text.begin() + from, text.end(),
                      [](char c) { return c == '\n' || c == '\r'; }) -
         text.begin();
}

bool has_open_quote(std::string_view text) {
  return std::ranges::count(text, '"') % 2 == 1;
}

// A spreadsheet writes #N/A, #DIV/0! and the like in place of a number.
bool starts_with_error_value(std::string_view text) {
  constexpr std::array errors{"#N/A",   "#DIV/0!", "#NUM!", "#VALUE!", "#REF!",
                              "#NAME?", "#NULL!",  "#NV",   "####"};
  return std::ranges::any_of(errors, [&](std::string_view error) {
    return text.starts_with(error) &&
           (error != "####" || (text.find_first_of(",;\t") != npos && text.find(' ') == npos));
  });
}

std::string_view without_end_comment(std::string_view text) {
  for (std::size_t at = text.find('#'); at != npos; at = text.find('#', at + 1)) {
    const bool apart =
        at > 0 && is_blank(text[at - 1]) && (at + 1 == text.size() || text[at + 1] == ' ');
    if (apart && !has_open_quote(text.substr(0, at)) &&
        std::ranges::any_of(text.substr(0, at), is_digit)) {
      return text.substr(0, at - 1);
    }
    if (at > 1000) break;
  }
  return text;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(2);
    if (text.ends_with(no_break_space)) text.remove_suffix(2);
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

LineReader::LineReader(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  if (rest_.ends_with('\x1A')) rest_.remove_suffix(1);
}

bool LineReader::next(Line& line) {
  if (rest_.empty()) return false;
  std::size_t end = line_end(rest_, 0);
  line.number = ++number_;
  std::string_view text = trimmed(rest_.substr(0, end));
  const bool quoted_comment = text.starts_with("\"# ");
  line.is_comment = (text.starts_with('#') && !starts_with_error_value(text)) || quoted_comment;
  // A quote that the next few lines do not close is only a character.
  for (std::size_t further = end, breaks = 1;
       !line.is_comment && breaks <= 4 && further < rest_.size() &&
       has_open_quote(rest_.substr(0, further));
       ++breaks) {
    further = line_end(rest_, further + (rest_.substr(further).starts_with("\r\n") ? 2 : 1));
    if (has_open_quote(rest_.substr(0, further))) continue;
    end = further;
    number_ += breaks;
  }
  line.text = line.is_comment ? trimmed(text.substr(quoted_comment ? 2 : 1))
                              : without_end_comment(rest_.substr(0, end));
  const std::string_view ending = rest_.substr(end);
  rest_.remove_prefix(std::min(rest_.size(), end + (ending.starts_with("\r\r\n") ? 3
                                                    : ending.starts_with("\r\n") ? 2
                                                                                 : 1)));
  return true;
}

void split(std::string_view line, char delimiter, std::vector<std::string_view>& cells) {
  const auto ends_cell = [&](char c) { return delimiter == ' ' ? is_blank(c) : c == delimiter; };
  cells.clear();
  if (delimiter == ' ') line = trimmed(line);
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && (line[at] == ' ' || (delimiter != '\t' && line[at] == '\t'))) ++at;
    const std::size_t first = at;
    while (at < line.size() && line[at] == '"') {
      at = std::min(line.find('"', at + 1), line.size() - 1) + 1;
    }
    while (at < line.size() && !ends_cell(line[at])) ++at;
    std::string_view cell = trimmed(line.substr(first, at - first));
    if (cell.size() >= 2 && cell.front() == cell.back() &&
        (cell.front() == '"' || cell.front() == '\'')) {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
}

Cell parse_cell(std::string_view text) {
  constexpr Cell not_a_cell{Cell::Kind::text, not_a_number};
  const std::string_view whole = text;
  const bool negative = text.starts_with('-') || text.starts_with(minus_sign);
  if (negative || text.starts_with('+')) {
    text.remove_prefix(text.starts_with(minus_sign) ? minus_sign.size() : 1);
  }
  const double sign = negative ? -1 : 1;
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) {
    const std::string word = lower_case(text.substr(0, 12));
    if (word == "inf" || word == "infinity") return {Cell::Kind::number, sign * infinity};
    const bool missing = whole.empty() || word == "nan" || word == "na" || word == "n/a" ||
                         word == "#n/a" || word == "<na>" || word == "null";
    return missing ? Cell{Cell::Kind::missing, not_a_number} : not_a_cell;
  }

  std::array<char, 400> spelling;
  if (text.size() >= spelling.size()) return not_a_cell;
  Cell cell{Cell::Kind::number, 0};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = spelling[i] = text[i];
    if (c == 'd' || c == 'D') spelling[i] = 'e';  // Fortran
    if (c != '.' && c != ',') continue;
    if (c == ',' && (i + 1 == text.size() || !is_digit(text[i + 1]))) return not_a_cell;
    spelling[i] = '.';
    cell.decimal_mark = c;
    cell.may_be_grouped = i >= 1 && i <= 3 && text[0] != '0' && text.size() == i + 4 &&
                          std::ranges::all_of(text.substr(i + 1), is_digit);
  }
  const auto [end, error] =
      std::from_chars(spelling.data(), spelling.data() + text.size(), cell.value);
  if (end != spelling.data() + text.size()) return not_a_cell;
  if (error != std::errc()) {
    cell.value =
        std::strtod(std::string(spelling.data(), text.size()).c_str(), nullptr);  // 0 or infinity
  }
  cell.value *= sign;
  return cell;
}

bool is_label(std::string_view text) {
  const auto count = [&](char c) { return std::ranges::count(text, c); };
  if (starts_with_error_value(text)) return false;
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) != 0 ||
      std::ranges::none_of(text, is_digit)) {
    return true;
  }
  const bool foreign_letter = text[0] >= '\xC3' && text[0] < '\0' && text[0] != '\xE2';
  const bool dotted_date = count('.') == 2 && text.size() == 10 && text[2] == '.' && text[5] == '.';
  return foreign_letter || dotted_date ||
         (is_digit(text[0]) && (count('-') >= 2 || count('/') == 2 || count(':') > 0));
}

}  // namespace bayescheck::table
