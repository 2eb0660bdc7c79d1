#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/table.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace bayescheck::table {
namespace {

using Kind = Cell::Kind;

struct Row {
  const Line* line;
  Cells cells{};
  Index values = 0, words = 0, texts = 0;  // numbers and dates; words; words and slips

  Row(const Line& source, char delimiter) : line(&source) {
    const std::string_view text = source.text;
    split(source.is_comment ? text.substr(text.find('#') + 1) : text, delimiter, cells, true);
    for (const std::string_view cell : cells) {
      const Kind kind = parse_cell(cell, true).kind;
      values += kind == Kind::number || kind == Kind::date ? 1 : 0;
      words += kind == Kind::word ? 1 : 0;
      texts += kind == Kind::word || kind == Kind::slip ? 1 : 0;
    }
  }

  [[nodiscard]] bool has_data() const { return values > 0 || words == 0; }
  [[nodiscard]] bool is_one_name() const {
    return line->text.find_first_of(" =") == std::string_view::npos;
  }
  [[nodiscard]] bool is_units() const {  // [m], (s), or a rule of dashes
    return words > 0 && std::ranges::all_of(cells, [](std::string_view cell) {
             return cell.empty() || cell[0] == '[' || cell[0] == '(' ||
                    cell.find("---") != std::string_view::npos;
           });
  }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> result(cells.size());
    std::ranges::transform(cells, result.begin(), name_in);
    return result;
  }
  [[noreturn]] void doubt(const InputFile& file, const std::string& why) const {
    refuse(file.at(line->number), "\"{}\" {}", excerpt(line->text, 60), why);
  }
};
using Rows = std::span<const Row>;

std::vector<Row> split_all(const std::vector<Line>& lines, char delimiter) {
  std::vector<Row> rows;
  for (const Line& line : lines) {
    if (!line.is_comment && line.text.find_first_not_of(" \t,;|\"") != std::string_view::npos) {
      rows.emplace_back(line, delimiter);
    }
  }
  return rows;
}

// Of those that split most rows below any title, the first that yields values, and best no text.
char find_delimiter(const std::vector<Line>& sample) {
  return std::ranges::max(std::string_view(";\t|, "), {}, [&](char delimiter) {
    const std::vector<Row> rows = split_all(sample, delimiter);
    const Rows later = Rows(rows).subspan(rows.size() / 2);
    const auto split_rows = std::ranges::count_if(later, [&](const Row& row) {
      return row.cells.size() > 1 && (delimiter != ' ' || row.has_data());
    });
    if (2 * split_rows < std::ssize(later)) return 0;
    return (std::ranges::any_of(later, &Row::values) ? 3 : 1) +
           (std::ranges::none_of(later, &Row::texts) ? 1 : 0);
  });
}

// "1,5" is one number under a header of one name, and two under a header of two.
bool holds_one_decimal_column(Rows rows, const InputFile& file, const Options& options) {
  const auto first = std::ranges::find_if(rows, &Row::has_data);
  const bool is_headed =
      first != rows.begin() && first != rows.end() && !first->line->follows_blank;
  if ((first != rows.begin() && first[-1].cells.size() > 1) ||
      std::any_of(first, rows.end(),
                  [](const Row& row) { return Row(*row.line, ';').texts > 0; })) {
    return false;
  }
  if (options.decimal_comma || (is_headed && first[-1].is_one_name())) return true;
  for (const Row& row : Rows(first, rows.end())) {
    const Cells& cells = row.cells;
    if (cells.size() == 2 &&
        (is_headed || cells[0] == "-0" || (cells[1].starts_with('0') && cells[1] != "0"))) {
      row.doubt(file, "may be one number with a decimal comma, or two. Say which, with "
                      "--decimal-comma or --delimiter ,");
    }
  }
  return false;
}

// Of the lines above the first number, the one that names the most columns.
const Row* find_header(Rows rows, const Row& typical, const InputFile& file) {
  const Row* header = nullptr;
  for (const Row& row : rows) {
    if (row.has_data() && row.words <= typical.words) break;
    const bool is_full = fits(row.cells, typical.cells.size()) ||
                         (typical.cells.back().empty() && fits(typical.cells, row.cells.size()));
    if (row.has_data() || !is_full || row.is_units() ||
        row.texts + (row.cells[0].empty() ? 1 : 0) <= typical.texts) {
      continue;
    }
    if (header != nullptr && row.texts == header->texts && row.cells != header->cells &&
        header->line->number + 1 == row.line->number &&
        (row.cells.size() > 1 || header->is_one_name())) {
      row.doubt(file, "may be the header, and so may the line above. Put # before the one that is "
                      "not, or mend its numbers");
    }
    if (header == nullptr || row.texts >= header->texts) header = &row;
  }
  return header;
}

// pandas calls unnamed columns 0, 1, …, and people call them 1, 2, … or 1990, 2000, ….
bool is_numbered_header(Rows body, const InputFile& file) {
  const Cells& cells = body[0].cells;
  const std::size_t first = body[0].values < std::ssize(cells) && cells.size() > 1 ? 1 : 0;
  double last = -1;
  for (const std::string_view cell : std::span(cells).subspan(first)) {
    const double value = parse_cell(cell).value;
    if (cell != fmt::format("{:.0f}", value) || !(value > std::exchange(last, value))) return false;
  }
  const bool from_pandas = last == static_cast<double>(cells.size() - first - 1);
  if (from_pandas && cells[0].empty()) return true;
  const auto decimals = std::ranges::count_if(body, [](const Row& row) {
    return row.line->text.find_first_of(".e") != std::string_view::npos;
  });
  const bool above_decimals = decimals > 0 && 10 * decimals >= 8 * (std::ssize(body) - 1);
  const bool above_block = cells.size() > first + 1 && body.size() >= 10;
  if (from_pandas ? above_decimals || above_block : above_decimals && above_block) {
    body[0].doubt(file, "may be data, or the header that pandas writes for unnamed columns. Say "
                        "which, with --first-row header or --first-row data");
  }
  return false;
}

// R leaves the column of row names out of its header. Any other misfit must read as a title.
bool is_short_header(const Row& row, Rows body, char delimiter, const InputFile& file) {
  const Row& below = body[0];
  const bool has_row_names = below.line->text.starts_with('"') ||
                             (body.size() > 2 && below.cells[0] == "1" && body[2].cells[0] == "3");
  const std::string& text = row.line->text;
  if (row.values > 0) return false;
  if (row.cells.size() + 1 == below.cells.size() && has_row_names && !below.line->follows_blank) {
    return true;
  }
  if (row.words < 2 || ((delimiter == ' ' || text.find(", ") != std::string_view::npos) &&
                        text.find("weight") == std::string_view::npos)) {
    return false;
  }
  row.doubt(file,
            fmt::format("names {} columns, but the rows have {}. Put # before it if it is a title",
                        row.cells.size(), below.cells.size()));
}

}  // namespace

Layout find_layout(const std::vector<Line>& sample, const InputFile& file, const Options& options) {
  char delimiter = options.delimiter.empty() ? find_delimiter(sample) : options.delimiter[0];
  std::vector<Row> rows = split_all(sample, delimiter);
  if (delimiter == ',' && options.delimiter.empty() &&
      holds_one_decimal_column(rows, file, options)) {
    rows = split_all(sample, delimiter = ';');
  }
  if (rows.empty()) return {delimiter, {""}, false};
  const Row& typical = *std::ranges::min_element(
      Rows(rows).subspan(rows.size() / 2), {},
      [](const Row& row) { return std::tuple(-row.values, -std::ssize(row.cells), row.texts); });
  const std::size_t width = typical.cells.size();
  Layout layout{delimiter, std::vector<std::string>(width),
                parse_cell(typical.cells[0]).kind == Kind::word};

  const Row* header = find_header(rows, typical, file);
  const Row* first = std::find_if(&std::as_const(rows)[0], &typical, [&](const Row& row) {
    return row.words == 0 || (fits(row.cells, width) && (row.values > 0 || layout.labelled));
  });
  const Rows body(first, &rows.back() + 1);
  if (header == nullptr && first != rows.data()) {
    layout.first_line = first[-1].line->number + 1;
    if (is_short_header(first[-1], body, delimiter, file)) header = first - 1;
  }
  if (header == nullptr && (options.first_row.empty() ? is_numbered_header(body, file)
                                                      : options.first_row == "header")) {
    header = first;
  }
  if (header != nullptr) {
    layout.names = header->names();
    if (header->cells.size() < width && !typical.cells.back().empty()) {
      layout.names.emplace(layout.names.begin());
    }
    layout.names.resize(width);
    layout.header = Header::row;
    layout.header_text = header->line->text;
    while (header != &rows.back() && header[1].is_units()) ++header;
    layout.first_line = header->line->number + 1;
  }
  // NumPy's savetxt writes its header as a comment, in any delimiter.
  for (const Line* line = sample.data(); header == nullptr && line != first->line; ++line) {
    for (const char separator : {' ', ',', delimiter}) {
      const Row row(*line, separator);
      if (line->is_comment && first->line - line <= 3 && row.cells.size() == width &&
          row.words == std::ssize(row.cells) && !row.is_units()) {
        layout.names = row.names();
        layout.header = Header::comment;
      }
    }
  }
  return layout;
}

}  // namespace bayescheck::table
