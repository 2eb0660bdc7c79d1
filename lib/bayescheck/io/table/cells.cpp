#include <bayescheck/core/types.hpp>
#include <bayescheck/io/table/cells.hpp>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <optional>

namespace bayescheck::table {
namespace {

using Kind = Cell::Kind;

bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

bool has_open_quote(std::string_view text) {
  return text.find('"') != std::string_view::npos && std::ranges::count(text, '"') % 2 == 1;
}

// A spreadsheet writes these in place of a number.
bool starts_with_error_value(std::string_view text) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?", "#NV"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end == text.end() && error == std::errc()) return value;
  std::string spelling(text.substr(text.starts_with("−") ? 2 : 0));
  if (text.starts_with("−")) spelling[0] = '-';
  if (!text.ends_with(',')) std::ranges::replace(spelling, ',', '.');
  std::ranges::replace_if(spelling, [](char c) { return c == 'd' || c == 'D'; }, 'e');  // Fortran
  char* rest = nullptr;
  value = std::strtod(spelling.c_str(), &rest);
  const bool is_decimal =
      !text.empty() && *rest == '\0' && text.find_first_of("xX") == std::string_view::npos;
  return is_decimal ? std::optional(value) : std::nullopt;
}

std::optional<Cell> parse_date(const std::string& text) {
  for (const std::string_view spelling :
       {"%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y",
        "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %Y", "%Y-%m", "%YQ%m", "%H:%M:%S", "%H:%M"}) {
    std::tm t{};
    const char* rest = strptime(text.c_str(), spelling.data(), &t);
    if (rest == nullptr || (*rest != '\0' && *rest != ' ' && *rest != 'T')) continue;
    const char* end = *rest == '\0' ? rest : strptime(rest + 1, "%I:%M:%S %p", &t);
    if (end == nullptr) end = strptime(rest + 1, "%T", &t);
    const double seconds = t.tm_sec + (end != nullptr && *end == '.' ? std::atof(end) : 0);
    const auto order = [&](int month, int day) {
      return ((((t.tm_year * 13.0 + month) * 32 + day) * 24 + t.tm_hour) * 60 + t.tm_min) * 62 +
             seconds;
    };
    Cell cell{
        Kind::date, not_a_number, {order(t.tm_mon + 1, t.tm_mday), order(t.tm_mon + 1, t.tm_mday)}};
    if (spelling[1] == 'm') cell.order[0] = not_a_number;
    if (spelling[1] == 'd' && spelling[4] == 'm') {
      cell.order[1] = t.tm_mday <= 12 ? order(t.tm_mday, t.tm_mon + 1) : not_a_number;
    }
    return cell;
  }
  return std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return c > ' ' && c < 128; };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view blank : {" ", "\t", "\u00A0", "\x1A"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

bool next_line(InputFile& file, bool has_comments, Line& line) {
  for (line.follows_blank = false;; line.follows_blank = true) {
    line.text.clear();
    if (!file.append_line(line.text)) return false;
    if (line.text.starts_with("\uFEFF")) line.text.erase(0, 3);
    line.number = file.lines();
    if (!trimmed(line.text).empty() || line.text.find('\t') != std::string_view::npos) break;
  }
  const std::string_view start = trimmed(line.text);
  line.is_comment = has_comments && (start.starts_with('#') || start.starts_with("\"# ")) &&
                    !starts_with_error_value(start);
  if (line.is_comment) return true;
  const auto ends_within_cell = [&] {  // and not just after the inches of 5"
    const std::size_t quote = line.text.find('"');
    return has_open_quote(line.text) &&
           (quote == 0 || !std::isalnum(static_cast<unsigned char>(line.text[quote - 1])));
  };
  while (ends_within_cell() && file.lines() < line.number + 100) {
    if (!file.append_line(line.text += ' ')) break;
  }
  const std::string_view kept = std::string_view(line.text).substr(0, line.text.find(" # "));
  if (has_comments && kept.size() < line.text.size() && has_digit(kept) && !has_open_quote(kept)) {
    line.text.resize(kept.size());
  }
  return true;
}

void split(std::string_view line, char delimiter, Cells& cells, bool names) {
  const auto ends_cell = [&](char c) { return c == delimiter || (delimiter == ' ' && c == '\t'); };
  cells.clear();
  if (delimiter == ' ') line = trimmed(line);
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && (line[at] == ' ' || (delimiter != '\t' && line[at] == '\t'))) ++at;
    const std::size_t first = at;
    while (at < line.size() && line[at] == '"') {
      at = std::min(line.find('"', at + 1), line.size() - 1) + 1;
    }
    for (int depth = 0; at < line.size() && (depth > 0 || !ends_cell(line[at])); ++at) {
      if (names) depth += line[at] == '[' ? 1 : line[at] == ']' ? -1 : 0;
    }
    std::string_view cell = trimmed(line.substr(first, at - first));
    if (cell.size() >= 2 && cell.front() == cell.back() && (cell[0] == '"' || cell[0] == '\'')) {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
}

std::string name_in(std::string_view cell) {
  return boost::replace_all_copy(std::string(cell), "\"\"", "\"");
}

bool fits(const Cells& cells, std::size_t width) {
  return cells.size() >= width && std::all_of(cells.begin() + static_cast<Index>(width),
                                              cells.end(), std::mem_fn(&std::string_view::empty));
}

Cell parse_cell(std::string_view text, bool fractions) {
  if (const auto x = parse_number(text)) return {std::isnan(*x) ? Kind::missing : Kind::number, *x};
  if (const std::size_t bar = fractions ? text.find('/') : std::string_view::npos;
      bar != std::string_view::npos) {
    const auto below = parse_number(text.substr(bar + 1));
    if (const auto above = parse_number(text.substr(0, bar)); above && below) {
      return {Kind::number, *above / *below};
    }
  }
  if (const auto date = has_digit(text) ? parse_date(std::string(text)) : std::nullopt) {
    return *date;
  }
  for (const char* gap : {"", "NA", "N/A", "#N/A", "<NA>", "null"}) {
    if (boost::iequals(text, gap)) return {Kind::missing, not_a_number};
  }
  // From 0xC3 on, bytes begin letters, except for signs at 0xE2 and full-width digits at 0xEF.
  const auto c = static_cast<unsigned char>(text[0]);
  const bool is_word =
      std::isalpha(c) != 0 || c == '#' || (c >= 0xC3 && c != 0xE2) || !has_digit(text);
  const bool wraps_a_number = text.ends_with(')') &&
                              text.find('.', text.find('(')) != std::string_view::npos &&
                              has_digit(text);  // tensor(0.5)
  return {is_word && c != 0xEF && !wraps_a_number && !starts_with_error_value(text) ? Kind::word
                                                                                    : Kind::slip,
          not_a_number};
}

}  // namespace bayescheck::table
