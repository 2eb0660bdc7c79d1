#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/table.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace bayescheck::table {
namespace {

using Kind = Cell::Kind;
constexpr Place places_in_a_file = 0x1p32;

}  // namespace

void Column::see(const Cell& cell, std::string_view spelling, Place place) {
  if (cell.kind > Kind::missing &&
      (text.empty() || (text_kind == Kind::date && cell.kind != Kind::date))) {
    std::tie(text, text_kind, text_place) = std::tuple(excerpt(spelling, 60), cell.kind, place);
  }
  words += cell.kind == Kind::word ? 1 : 0;
  if (cell.kind != Kind::number && cell.kind != Kind::date) return;
  ++(cell.kind == Kind::number ? numbers : dates);
  increments += cell.value == last[0] + 1 ? 1 : 0;
  whole = whole && cell.value == std::floor(cell.value);
  varies |= numbers > 1 && cell.value != last[0];
  for (const int way : {0, 1}) {
    if (first_fall[way] == 0 && !(cell.order[way] >= last[way])) first_fall[way] = place;
  }
  if (first_repeat == 0 && (cell.order[0] == last[0] || cell.order[1] == last[1])) {
    first_repeat = place;
  }
  last = cell.order;
}

std::string Table::name(std::size_t column) const {
  const std::string& own = columns[column].name;
  return own.empty() ? fmt::format("column {}", column + 1) : excerpt(own, 200);
}

std::string Table::at(Place place, std::size_t column) const {
  const std::string& part = parts[static_cast<std::size_t>(place / places_in_a_file)];
  const bool named = column < columns.size() && !columns[column].name.empty();
  return fmt::format("{}, {} {}, column {}{}", part, part.ends_with(".npy") ? "row" : "line",
                     std::fmod(place, places_in_a_file), column + 1,
                     named ? " (" + name(column) + ")" : "");
}

Place Table::begin_part(const std::vector<std::string>& names) {
  if (std::ssize(names) > most_columns) {
    refuse(file, "is past the limit of {} columns", most_columns);
  }
  for (std::size_t k = 0; parts.size() == 1 && k < names.size(); ++k) columns.push_back({names[k]});
  if (!std::ranges::equal(names, columns, {}, {}, &Column::name)) {
    refuse(parts.back(), "has other columns than {}, which {} also matches", parts[0], file);
  }
  return places_in_a_file * static_cast<Place>(parts.size() - 1);
}

void add_part(Table& table, InputFile& file, const Options& options) {
  const Index rows_before = table.rows();
  table.parts.push_back(file.name());
  file.peek(6) == "\x93NUMPY" ? add_npy(table, file) : add_text(table, file, options);
  const Index rows = table.rows() - rows_before;
  if (rows == 0) refuse(file.name(), "holds no rows. If they start with #, say --hash text");
  if (table.header == Header::none && !options.wide &&
      std::ssize(table.columns) > std::max<Index>(16, 4 * rows)) {
    refuse(file.name(),
           "has {} rows of {} columns, so it is probably transposed. Save it with a point in each "
           "row, or if it has, say --wide",
           rows, table.columns.size());
  }
}

Table read(const std::string& name, const Options& options) {
  Table table{name};
  for (const std::string& part : matching_files(name)) {
    InputFile file(part, std::size_t{1} << 30);
    add_part(table, file, options);
  }
  return table;
}

}  // namespace bayescheck::table
