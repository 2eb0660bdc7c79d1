// NumPy's format, as numpy.lib.format documents it.

#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/table.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace bayescheck::table {
namespace {

double number_from(std::string_view bytes, std::string_view type) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  if (bytes.size() == sizeof bits) {  // the usual size, which then takes no call
    std::memcpy(&bits, bytes.data(), sizeof bits);
  } else {
    std::memcpy(&bits, bytes.data(), bytes.size());
  }
  const std::size_t spare = 64 - 8 * bytes.size();
  if (type[0] == '>') bits = __builtin_bswap64(bits) >> spare;
  if (type[1] == 'u') return static_cast<double>(bits);
  if (type[1] == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  return spare == 0 ? std::bit_cast<double>(bits)
                    : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace

void add_npy(Table& table, InputFile& file) {
  const std::size_t length_bytes = file.take(8)[6] == 1 ? 2 : 4;
  const double length = number_from(file.take(length_bytes), "<u");
  std::string header(file.take(static_cast<std::size_t>(length)));
  std::erase_if(header, [](char c) { return c <= ' ' || c == '\'' || c == '"'; });
  const auto entry = [&](const std::string& key, const char* ends) {
    const std::string rest = header.substr(std::min(header.find(key), header.size()));
    if (rest.empty()) refuse(file.name(), "has no \"{}\" in its .npy header", key);
    return rest.substr(key.size(), rest.find_first_of(ends) - key.size());
  };
  const std::string type = entry("descr:", ",}");
  constexpr std::array types{"f8", "f4", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1"};
  if (type.empty() || std::ranges::count(types, type.substr(1)) == 0) {
    refuse(file.name(), "must hold float64, float32 or integers, but its dtype is '{}'",
           excerpt(type, 40));
  }
  const bool by_column = entry("fortran_order:", ",}") == "True";
  const std::string shape = entry("shape:(", ")");
  Cells sides;
  split(shape, ',', sides);
  sides.emplace_back();
  const Index rows = std::atol(shape.c_str());
  const Index columns = sides[1].empty() ? 1 : std::atol(sides[1].data());
  if (!fits(sides, 2) || std::min(rows, columns) < 1 || rows > most_rows - table.rows() ||
      columns > most_columns) {
    refuse(file.name(), "must have 1 to {} rows of 1 to {} columns, but has the shape ({})",
           most_rows, most_columns, excerpt(shape, 40));
  }

  const auto take = [&, size = static_cast<std::size_t>(type[2] - '0')](std::span<double> numbers) {
    const std::string_view bytes = file.take(size * numbers.size());
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      numbers[k] = number_from({&bytes[k * size], size}, type);
    }
  };
  Spool transposed;
  for (std::vector<double> some; by_column && transposed.size() < rows * columns;) {
    some.resize(std::min<Index>(4096, rows * columns - transposed.size()));
    take(some);
    transposed.append(some);
  }
  Place place = table.begin_part(std::vector<std::string>(columns));
  const Index most = by_column ? 1000 : table.block_rows();
  for (Index first = 0; first < rows; first += most) {
    Matrix block(columns + 1, std::min(most, rows - first));
    for (Index k = 0; by_column && k < columns; ++k) {
      block.row(k) = transposed.read(k * rows + first, 1, block.cols());
    }
    for (auto row : block.colwise()) {
      if (!by_column) take({row.data(), row.data() + columns});
      row[columns] = ++place;
      for (Index k = 0; k < columns; ++k) {
        if (!std::isnan(row[k])) table.columns[k].see({Cell::Kind::number, row[k]}, "", place);
      }
    }
    table.cells.append({block.data(), block.data() + block.size()});
  }
  if (!file.peek(1).empty()) refuse(file.name(), "goes on after its array, and may hold another");
}

}  // namespace bayescheck::table
