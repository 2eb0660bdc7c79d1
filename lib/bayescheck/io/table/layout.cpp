#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/cells.hpp>
#include <bayescheck/io/table/layout.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

namespace bayescheck::table {
namespace {

constexpr std::size_t sampled_lines = 200;
constexpr std::size_t sampled_bytes = 4 << 20;

struct Row {
  Line line;
  std::vector<std::string_view> cells{};
  std::size_t numbers = 0;
  std::size_t texts = 0;
  std::size_t labels = 0;  // texts that are no attempt at a number

  Row(const Line& source, char delimiter) : line(source) {
    split(line.text, delimiter, cells);
    for (const std::string_view cell : cells) {
      const Cell::Kind kind = parse_cell(cell).kind;
      numbers += kind == Cell::Kind::number ? 1 : 0;
      texts += kind == Cell::Kind::text ? 1 : 0;
      labels += kind == Cell::Kind::text && is_label(cell) ? 1 : 0;
    }
  }
};

std::vector<Row> split_all(std::span<const Line> lines, char delimiter) {
  std::vector<Row> rows;
  for (const Line& line : lines) rows.emplace_back(line, delimiter);
  return rows;
}

// The lines that are neither blank nor comments, and for each the comment just above it.
struct Sample {
  std::vector<Line> lines;
  std::vector<std::vector<Line>> comments;
};

Sample take_sample(std::string_view text, const std::string& file) {
  Sample sample;
  std::vector<Line> comments;
  LineReader reader(text);
  std::size_t bytes = 0;
  for (Line line{};
       sample.lines.size() < sampled_lines && bytes < sampled_bytes && reader.next(line);) {
    if (line.text.size() > most_line_bytes) {
      fail_at(file, line.number, "is longer than the limit of 1 MiB");
    }
    if (line.is_comment && !line.text.empty()) {
      if (comments.size() == 3) comments.erase(comments.begin());
      comments.push_back(line);
    }
    if (line.is_comment || line.text.find_first_not_of(" \t,;|\"") == std::string_view::npos) {
      continue;
    }
    sample.lines.push_back(line);
    sample.comments.push_back(std::exchange(comments, {}));
    bytes += line.text.size();
  }
  return sample;
}

// It is judged on the later half of the sample, below any title.
char find_delimiter(std::span<const Line> lines) {
  struct Fit {
    std::size_t split = 0;  // lines with several cells, and a number or no text
    std::size_t texts = 0;
  };
  const auto fit = [&](char delimiter) {
    Fit result;
    for (const Row& row : split_all(lines, delimiter)) {
      result.split += row.cells.size() > 1 && (row.numbers > 0 || row.texts == 0) ? 1 : 0;
      result.texts += row.texts;
    }
    return result;
  };
  const Fit blanks = fit(' ');
  const Fit commas = fit(',');
  for (const char delimiter : {';', '\t', '|', ','}) {
    const Fit found = fit(delimiter);
    const bool blanks_fit_better = blanks.split >= found.split && blanks.texts < found.texts;
    if (commas.split >= found.split && commas.texts == 0 && found.texts > 0) continue;
    if (found.split > 0 && 2 * found.split >= lines.size() && !blanks_fit_better) return delimiter;
  }
  return blanks.split > 0 && 2 * blanks.split >= lines.size() ? ' ' : ';';
}

std::size_t commonest_width(std::span<const Row> rows) {
  std::map<std::size_t, std::size_t> votes;
  for (const Row& row : rows) {
    votes[row.cells.size()] += row.numbers > row.texts ? 3 : row.numbers > 0 ? 1 : 0;
  }
  return std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first;
}

bool counts_from_zero(std::span<const std::string_view> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return !cells.empty();
}

// pandas calls unnamed columns 0, 1, …, after the empty name of its index.
bool is_numbered_header(const Row& row) {
  return row.cells[0].empty() && counts_from_zero(std::span(row.cells).subspan(1));
}

bool names_a_role(const Row& row) {
  return std::ranges::any_of(row.cells, [](std::string_view cell) {
    return lower_case(cell) == "weight" || lower_case(cell) == "loglik";
  });
}

bool is_preamble(const Row& row, const Row& typical, std::size_t width) {
  if (row.labels == 0) return false;
  if (row.numbers == 0) return row.labels == row.texts || row.cells.size() > 1;
  // Words beside a number, as in "Run 3 of 4", but not a row with a label or a slip.
  return row.labels > typical.labels &&
         (row.cells.size() != width || row.labels > row.numbers + typical.labels);
}

// In a single column, "about 1.5" right below a name is a bad number, and no second title.
bool is_slip_below_name(const Line& name, const Line& next) {
  const bool is_word = trimmed(name.text).find_first_of(" =") == std::string_view::npos;
  const std::string_view last_word = next.text.substr(next.text.rfind(' ') + 1);
  const bool full_width = next.text.starts_with("\xEF\xBC");
  return is_word && next.number == name.number + 1 &&
         (full_width || parse_cell(last_word).kind == Cell::Kind::number);
}

bool can_name(const Row& row, std::size_t width, const Row& typical) {
  if (row.numbers > 0 || row.texts == 0) return false;
  // R leaves the column of row names out of the header, and some writers end each row with a
  // delimiter.
  const bool one_short = row.cells.size() + 1 == width && !row.line.is_comment &&
                         (typical.line.text.starts_with('"') || typical.cells.back().empty());
  return one_short || (row.cells.size() >= width && row.texts <= width && row.texts + 2 >= width &&
                       (row.texts > 1 || width <= 2));
}

const Row* find_header(std::span<const Row> preamble, std::size_t width, const Row& typical) {
  const auto is_unit = [](std::string_view cell) {
    return cell.empty() || cell[0] == '[' || cell[0] == '(';
  };
  const Row* header = nullptr;
  for (const Row& row : preamble) {
    if (!can_name(row, width, typical) ||
        (header != nullptr && std::ranges::all_of(row.cells, is_unit))) {
      continue;
    }
    if (header == nullptr || !names_a_role(*header) || names_a_role(row)) header = &row;
  }
  return header;
}

// "1,5" is one number under a header of one name, and two under a header of two.
bool holds_one_decimal_column(std::span<const Row> preamble, std::span<const Row> body,
                              const std::string& file) {
  if (!std::ranges::all_of(body, [](const Row& row) { return Row(row.line, ';').texts == 0; })) {
    return false;
  }
  if (!preamble.empty() && preamble.back().cells.size() > 1) return false;
  const auto telling = std::ranges::find_if(body, [](const Row& row) {
    return row.cells.size() == 2 &&
           (row.cells[0] == "-0" || (row.cells[1].size() > 1 && row.cells[1][0] == '0'));
  });
  const bool one_name =
      !preamble.empty() && preamble.back().line.text.find(' ') == std::string_view::npos;
  if (one_name || (telling != body.end() && !preamble.empty())) return true;
  if (telling == body.end()) return false;
  fail_at(file, telling->line.number,
          fmt::format("\"{}\" may be one number with a decimal comma, or two. Add a header line "
                      "that names each column",
                      excerpt(telling->line.text)));
}

void refuse_bare_numbered_header(std::span<const Row> body, const std::string& file) {
  const auto has_fraction = [](const Row& row) {
    return std::ranges::all_of(row.cells, [](std::string_view cell) { return cell.size() > 8; });
  };
  if (body.size() < 4 || !counts_from_zero(body[0].cells) ||
      !std::ranges::all_of(body.subspan(1), has_fraction)) {
    return;
  }
  fail_at(file, body[0].line.number,
          fmt::format("\"{}\" may be data, or the header that pandas writes for unnamed columns. "
                      "Put names in its place, or above it",
                      excerpt(body[0].line.text)));
}

Layout lay_out(const Sample& sample, char delimiter, const std::string& file) {
  const std::vector<Row> rows = split_all(sample.lines, delimiter);
  const auto later = std::span(rows).subspan(rows.size() / 2);
  const std::size_t width = commonest_width(rows);
  if (width > most_columns) {
    fail_at(file, later[0].line.number,
            fmt::format("has {} columns, past the limit of {}", width, most_columns));
  }
  const Row& typical = *std::ranges::min_element(later, {}, [&](const Row& row) {
    return std::tuple(row.numbers == 0, row.cells.size() != width, row.texts);
  });
  auto first = std::ranges::find_if_not(
      rows, [&](const Row& row) { return is_preamble(row, typical, width); });
  if (width == 1 && first - rows.begin() >= 2 &&
      is_slip_below_name(first[-2].line, first[-1].line)) {
    --first;
  }
  if (first == rows.end()) {
    fail_at(file, rows.back().line.number,
            fmt::format("no row of numbers comes before or in \"{}\"",
                        excerpt(rows.back().line.text, 60)));
  }
  const std::span<const Row> preamble(rows.begin(), first);
  const std::span<const Row> body(first, rows.end());
  if (delimiter == ',' && holds_one_decimal_column(preamble, body, file)) {
    return lay_out(sample, ';', file);
  }

  Layout layout{delimiter, width, preamble.empty() ? 1 : preamble.back().line.number + 1,
                Header::none, std::vector<std::string>(width)};
  const auto take_names = [&](const Row& row, Header kind) {
    const std::size_t skipped = row.cells.size() < width && !typical.cells.back().empty() ? 1 : 0;
    for (std::size_t i = 0; i + skipped < width && i < row.cells.size(); ++i) {
      layout.names[i + skipped] = row.cells[i];
    }
    layout.header = kind;
    layout.header_line = row.line.number;
  };
  if (const Row* header = find_header(preamble, width, typical)) {
    take_names(*header, Header::row);
  } else if (is_numbered_header(*first)) {
    take_names(*first, Header::row);
    layout.first_line = first->line.number + 1;
  } else if (!preamble.empty() &&
             (names_a_role(preamble.back()) ||
              (delimiter != ' ' && preamble.back().texts > 1 &&
               preamble.back().line.text.find(", ") == std::string_view::npos))) {
    // R's row names without quotes, or a header that does not fit.
    if (preamble.back().cells.size() + 1 != width || first->cells[0] != "1") {
      fail_at(file, preamble.back().line.number,
              fmt::format("names {} columns, but the rows have {}", preamble.back().cells.size(),
                          width));
    }
    take_names(preamble.back(), Header::row);
  } else if (!preamble.empty() && preamble.back().cells.size() + 1 == width && body.size() > 2 &&
             body[0].cells[0] == "1" && body[1].cells[0] == "2") {
    take_names(preamble.back(), Header::row);
  } else {
    refuse_bare_numbered_header(body, file);
    // NumPy's savetxt writes its header as a comment, in any delimiter.
    for (const char separator : {' ', ',', delimiter}) {
      const std::vector<Row> comments = split_all(sample.comments[first - rows.begin()], separator);
      if (const Row* comment = find_header(comments, width, typical)) {
        take_names(*comment, Header::comment);
      }
    }
  }
  return layout;
}

}  // namespace

void fail_at(const std::string& file, std::size_t line, std::string_view message) {
  throw InputError(fmt::format("{}, line {}: {}", file, line, message));
}

Layout find_layout(std::string_view text, const std::string& file) {
  const Sample sample = take_sample(text, file);
  if (sample.lines.empty()) throw InputError(file + ": holds no rows");
  return lay_out(sample, find_delimiter(std::span(sample.lines).subspan(sample.lines.size() / 2)),
                 file);
}

}  // namespace bayescheck::table
