#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/cells.hpp>
#include <bayescheck/io/table/layout.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

namespace bayescheck::table {
namespace {

class Reader {
 public:
  Reader(const Layout& layout, const std::string& file, Rows rows)
      : layout_(layout), series_(rows == Rows::series), table_{file, layout.header} {
    for (const std::string& name : layout.names) {
      table_.columns.push_back({.name = name, .values = {}});
    }
  }

  void add(const Line& line) {
    if (line.text.size() > most_line_bytes) fail(line, "is longer than the limit of 1 MiB");
    if (line.is_comment) return;
    if (line.number < layout_.first_line) {
      if (line.number != layout_.header_line &&
          line.text.find_first_not_of(" \t,;\"") != std::string_view::npos) {
        note_title(line);
      }
      return;
    }
    if (trimmed(line.text).empty() && (layout_.delimiter != '\t' || line.text.empty())) {
      if (!blank_line_) blank_line_ = line;
      return;
    }
    split(line.text, layout_.delimiter, cells_);
    const auto filled =
        std::ranges::count_if(cells_, [](std::string_view cell) { return !cell.empty(); });
    if ((filled == 0 && !series_) || is_heading(line, filled)) return;
    if (series_ && layout_.width == 1 && blank_line_) {
      fail(*blank_line_,
           "is blank, which may be a gap in the series. Write NA for a gap, or delete the line");
    }
    while (cells_.size() > layout_.width && cells_.back().empty()) cells_.pop_back();
    if (filled == 0 || (cells_.size() + 1 == layout_.width && layout_.names.back().empty() &&
                        table_.columns.back().numbers == 0 && table_.rows() > 0)) {
      cells_.resize(layout_.width);
    }
    if (cells_.size() != layout_.width) {
      table_.lines.push_back(line.number);
      table_.fail(table_.rows(), std::min(cells_.size(), layout_.width),
                  fmt::format("the row has {} cells, but the others have {}", cells_.size(),
                              layout_.width));
    }
    if (table_.rows() == most_rows) {
      fail(line, fmt::format("is past the limit of {} rows", most_rows));
    }
    if (filled == 0) table_.empty_rows.push_back(table_.rows());
    table_.lines.push_back(line.number);
    for (std::size_t k = 0; k < layout_.width; ++k) add_cell(k);
  }

  Table finish() && {
    if (table_.rows() == 0) throw InputError(table_.file + ": holds no rows");
    // A mark that may group thousands is a decimal mark only if nothing in the file says otherwise.
    const bool commas_are_decimal =
        marks_[0].certain || (layout_.delimiter == ';' && layout_.width > 1);
    if (marks_[0].doubtful && (marks_[1].certain || !commas_are_decimal)) {
      fail_on_mark(*marks_[0].doubtful, "comma");
    }
    if (marks_[1].doubtful && (marks_[0].certain || marks_[0].doubtful)) {
      fail_on_mark(*marks_[1].doubtful, "point");
    }
    return std::move(table_);
  }

 private:
  struct Place {
    std::size_t row, column;
  };
  struct Mark {
    bool certain = false;
    std::optional<Place> doubtful;
  };

  [[noreturn]] void fail(const Line& line, std::string_view message) const {
    fail_at(table_.file, line.number, message);
  }

  [[noreturn]] void fail_on_mark(const Place& place, const char* mark) const {
    table_.fail(place.row, place.column,
                fmt::format("its {} may be a decimal mark or group thousands. Save the numbers "
                            "without grouping, and with a decimal point",
                            mark));
  }

  // The header again, or a line of words alone.
  bool is_heading(const Line& line, std::ptrdiff_t filled) {
    if (layout_.header == Header::row && std::ranges::equal(cells_, layout_.names)) return true;
    const auto is_words = [](std::string_view cell) {
      return cell.empty() || (parse_cell(cell).kind == Cell::Kind::text && is_label(cell));
    };
    const bool title_shaped =
        layout_.width > 1 && ((filled == 1 && !series_) || cells_.size() != layout_.width);
    if (filled == 0 || !title_shaped || !std::ranges::all_of(cells_, is_words)) return false;
    note_title(line);
    return true;
  }

  void note_title(const Line& line) {
    if (table_.notes.size() < 5) {
      table_.notes.push_back(
          fmt::format("line {} is taken for a title: {}", line.number, excerpt(line.text, 60)));
    }
  }

  void add_cell(std::size_t k) {
    Column& column = table_.columns[k];
    const std::size_t row = column.values.size();
    const Cell cell = parse_cell(cells_[k]);
    column.values.push_back(cell.value);
    column.numbers += cell.kind == Cell::Kind::number ? 1 : 0;
    if (cell.kind == Cell::Kind::text) {
      const std::string word = lower_case(cells_[k].substr(0, 12));
      if (row > 0 && (word == "total" || word == "sum" || word == "grand total")) {
        table_.fail(row, k, "this row is a total, and no data. Delete it");
      }
      if (column.text.empty()) {
        std::tie(column.text_row, column.text) = std::pair(row, excerpt(cells_[k], 60));
      }
    }
    if (cell.decimal_mark == 0) return;
    Mark& mark = marks_[cell.decimal_mark == ',' ? 0 : 1];
    if (!cell.may_be_grouped) mark.certain = true;
    if (cell.may_be_grouped && !mark.doubtful) mark.doubtful = {row, k};
  }

  const Layout& layout_;
  bool series_;
  Table table_;
  std::vector<std::string_view> cells_;
  std::optional<Line> blank_line_;
  std::array<Mark, 2> marks_;  // commas and points
};

}  // namespace

std::string Table::name(std::size_t column) const {
  return columns[column].name.empty() ? fmt::format("column {}", column + 1)
                                      : excerpt(columns[column].name, 60);
}

void Table::drop_empty_rows() {
  const auto drop_from = [&](auto& items) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < items.size(); ++row) {
      if (!std::ranges::binary_search(empty_rows, row)) items[kept++] = items[row];
    }
    items.resize(kept);
  };
  drop_from(lines);
  for (Column& column : columns) {
    drop_from(column.values);
    column.text_row -= std::ranges::lower_bound(empty_rows, column.text_row) - empty_rows.begin();
  }
  empty_rows.clear();
}

void Table::fail(std::size_t row, std::size_t column, std::string_view message) const {
  const bool named = column < columns.size() && !columns[column].name.empty();
  throw InputError(fmt::format("{}, {} {}, column {}{}: {}", file, lines.empty() ? "row" : "line",
                               lines.empty() ? row + 1 : lines[row], column + 1,
                               named ? " (" + name(column) + ")" : "", message));
}

Table parse(std::string_view bytes, const std::string& file, Rows rows) {
  if (bytes.starts_with("\x93NUMPY")) return parse_npy(bytes, file);
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(file + ": is neither UTF-8 text nor a .npy array. If it is a spreadsheet, an "
                            "archive or UTF-16, save it as CSV in UTF-8");
  }
  const Layout layout = find_layout(bytes, file);
  Reader reader(layout, file, rows);
  LineReader lines(bytes);
  for (Line line{}; lines.next(line);) reader.add(line);
  return std::move(reader).finish();
}

Table read(const std::filesystem::path& path, Rows rows) {
  return parse(read_file(path, most_bytes), path.string(), rows);
}

}  // namespace bayescheck::table
