// NumPy's format, as numpy.lib.format documents it.

#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/cells.hpp>
#include <bayescheck/io/table/table.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace bayescheck::table {
namespace {

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

double number_from(std::string_view bytes, std::string_view type) {
  const std::uint64_t bits = unsigned_from(bytes, type[0] == '>');
  if (type[1] == 'f') {
    return bytes.size() == 8 ? std::bit_cast<double>(bits)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  const std::size_t spare = 64 - 8 * bytes.size();
  return type[1] == 'i' ? static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare)
                        : static_cast<double>(bits);
}

// What follows 'key': in the header, up to the given character.
std::string_view entry(std::string_view header, std::string_view key, char end) {
  const std::size_t at = header.find(fmt::format("'{}':", key));
  const std::string_view rest =
      at == std::string_view::npos ? "" : header.substr(at + key.size() + 3);
  return trimmed(rest.substr(0, rest.find(end)));
}

}  // namespace

Table parse_npy(std::string_view bytes, const std::string& file) {
  const auto demand = [&](bool holds, const std::string& message) {
    if (!holds) throw InputError(file + ": " + message);
  };
  demand(bytes.size() >= 12, "ends within its .npy header");
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  const std::size_t header_length = unsigned_from(bytes.substr(8, length_bytes), false);
  demand(header_length <= bytes.size() - 8 - length_bytes, "ends within its .npy header");
  const std::string_view header = bytes.substr(8 + length_bytes, header_length);
  const std::string_view data = bytes.substr(8 + length_bytes + header_length);

  const std::string_view quoted = entry(header, "descr", ',');
  const std::string_view type = quoted.size() == 5 ? quoted.substr(1, 3) : "???";
  constexpr std::array types{"f8", "f4", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1"};
  demand(std::ranges::count(types, type.substr(1)) > 0,
         "must hold float64, float32 or integers, but its dtype is " + excerpt(quoted, 40));
  const std::size_t size = type[2] - '0';

  std::vector<std::string_view> sides;
  const std::string_view shape = entry(header, "shape", ')');
  split(shape.substr(std::min<std::size_t>(1, shape.size())), ',', sides);
  if (sides.back().empty()) sides.pop_back();
  demand(sides.size() == 1 || sides.size() == 2,
         "must have one or two dimensions, but has the shape " + excerpt(shape, 40) + ")");
  std::array<std::size_t, 2> extent{0, 1};
  for (std::size_t k = 0; k < sides.size(); ++k) {
    std::from_chars(sides[k].begin(), sides[k].end(), extent[k]);
  }
  const auto [rows, columns] = extent;
  demand(rows > 0 && columns > 0, "holds no rows");
  demand(rows <= most_rows && columns <= most_columns,
         fmt::format("is past the limit of {} rows or {} columns", most_rows, most_columns));
  demand(data.size() == rows * columns * size,
         fmt::format("must have {} bytes of data, but has {}", rows * columns * size, data.size()));

  const bool by_column = entry(header, "fortran_order", ',') == "True";
  Table table{.file = file, .columns = std::vector<Column>(columns)};
  for (std::size_t j = 0; j < columns; ++j) {
    Column& column = table.columns[j];
    column.values.reserve(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      column.values.push_back(number_from(
          data.substr(size * (by_column ? j * rows + i : i * columns + j), size), type));
      column.numbers += std::isnan(column.values.back()) ? 0 : 1;
    }
  }
  return table;
}

}  // namespace bayescheck::table
