#include <bayescheck/check/engine/layout.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace bayescheck {
namespace judging {
namespace {

constexpr Index most_rows = 20'000;

template <typename... Values>
[[noreturn]] void malformed(fmt::format_string<Values...> message, Values&&... values) {
  throw Malformed(fmt::format(message, std::forward<Values>(values)...));
}

bool is_summary(const std::string& name) {
  return name == "loglik" || name == "logprior";
}

std::string quoted(const std::string& name) {
  return name.empty() ? "a list with no name" : '"' + name + '"';
}

// A single draw may have any shape, and the draws of one number may stand in a column.
Index columns_of(const Matrix& values, Index rows) {
  return values.size() == rows             ? 1
         : rows == 1 && values.cols() == 1 ? values.rows()
                                           : values.cols();
}

// As NumPy writes it, where the last index runs fastest.
std::string index_in(const Matrix& shape, Index flat, Index first) {
  std::vector<Index> indices(shape.size());
  for (Index k = shape.size(); k-- > 0; flat /= std::lround(shape(k))) {
    indices[k] = first + flat % std::lround(shape(k));
  }
  return fmt::format("[{}]", fmt::join(indices, ", "));
}

}  // namespace

Names component_names(Index count) {
  Names names;
  for (Index i = 1; i <= count; ++i) names.push_back(fmt::format("x{}", i));
  return names;
}

Layout::Layout(Names of_parameters)
    : names(std::move(of_parameters)), parameters(rows()), reported(rows()) {
  parts.push_back({"", 0, parameters});
}

Layout::Layout(const Quantities& first, Index draws, const std::string& what,
               const Quantities& shapes, Index first_index) {
  for (const bool summaries : {false, true}) {
    for (const auto& [name, values] : first) {
      if (is_summary(name) != summaries) continue;
      const Index size = draws == 1 ? values.size() : values.cols() == 1 ? 1 : values.rows();
      if (size == 0) malformed("{} in {} is empty", quoted(name), what);
      if (summaries && size > 1) {
        malformed("{} in {} must be one number for each draw: add up its terms", name, what);
      }
      if (rows() + size > most_rows) {
        malformed("{} has more than the limit of {} numbers for each draw", what, most_rows);
      }
      parts.push_back({name, rows(), size});
      const auto shape = std::ranges::find(shapes, name, &Quantity::name);
      if (shape != shapes.end() &&
          !(shape->values.prod() == static_cast<double>(size) &&
            (shape->values.array() == shape->values.array().round().max(1)).all())) {
        malformed("the shape of {} does not fit its {} numbers", quoted(name), size);
      }
      for (Index i = 1; i <= size; ++i) {
        names.push_back(shape != shapes.end() ? name + index_in(shape->values, i - 1, first_index)
                        : name.empty()        ? fmt::format("x{}", i)
                        : size == 1           ? name
                                              : fmt::format("{}[{}]", name, i));
      }
    }
    if (!summaries) parameters = rows();
  }
  if (parameters == 0) malformed("{} has no parameter", what);
  reported = rows();
}

Matrix Layout::table(const Quantities& quantities, std::optional<Index> draws,
                     const std::string& what) const {
  std::string extra;
  for (const auto& [name, values] : quantities) {
    if (std::ranges::count(parts, name, &Part::name) == 0) extra = quoted(name);
  }
  Matrix result;
  for (const auto& [name, first, size] : parts) {
    const auto found = std::ranges::find(quantities, name, &Quantity::name);
    if (found == quantities.end()) {
      malformed("{} lacks the quantity {}{}", what, quoted(name),
                extra.empty() ? "" : ", and has " + extra + " instead");
    }
    const Matrix& values = found->values;
    const Index columns = columns_of(values, size);
    if (columns == 0) malformed("{} in {} is empty", quoted(name), what);
    if (values.size() != size * columns) {
      malformed("{} in {} must have {} numbers for each draw, as it had at first, but has {}",
                quoted(name), what, size, draws == 1 ? values.size() : values.rows());
    }
    if (columns != draws.value_or(columns)) {
      malformed("{} in {} must have {} values, one for each draw, but has {}", quoted(name), what,
                *draws, columns);
    }
    draws = columns;
    result.resize(reported, columns);
    result.middleRows(first, size) = Matrix::Map(values.data(), size, columns);
  }
  if (!extra.empty()) malformed("{} has the quantity {}, which the others lack", what, extra);
  if (quantities.size() > parts.size()) malformed("{} has two quantities of one name", what);
  return result;
}

std::string Layout::flaw_in(const Matrix& table, const std::string& what) const {
  if (table.allFinite()) return "";
  Index row = 0;
  const Index count = (!table.array().isFinite()).rowwise().count().maxCoeff(&row);
  return fmt::format(
      "{} in {} is NaN or infinite{}", names[row], what,
      table.cols() == 1 ? "" : fmt::format(" in {} of its {} values", count, table.cols()));
}

Matrix Layout::simulated(const Quantities& quantities, Index draws, const std::string& what) const {
  Matrix result = table(quantities, draws, what);
  if (const std::string flaw = flaw_in(result, what); !flaw.empty()) {
    malformed("{}, before any step or fit. If the simulator overflows, use a narrower prior or "
              "report logarithms",
              flaw);
  }
  return result;
}

std::vector<Part> Layout::lists() const {
  std::vector<Part> found = parts;
  std::erase_if(found, [](const Part& part) { return part.size == 1 || part.name.empty(); });
  return found;
}

std::optional<Index> Layout::row_of(const std::string& summary) const {
  const auto found = std::find(names.begin() + parameters, names.end(), summary);
  return found == names.end() ? std::nullopt : std::optional(found - names.begin());
}

void Layout::require_loglik(const std::string& what) const {
  if (row_of("loglik")) return;
  malformed("{} lacks the quantity \"loglik\", without which code that ignores the data would "
            "pass. If there are no data, give zeros",
            what);
}

std::string in_short(Names names) {
  if (names.size() > 6) {
    names[5] = fmt::format("and {} more", names.size() - 5);
    names.resize(6);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

// Independent draws give a sequence again with a probability of at most Π(its own frequencies).
bool is_unrepeatable(const Vector& values) {
  std::map<double, double> counts;
  for (const double x : values) ++counts[x];
  double surprise = 0;
  for (const auto& [x, n] : counts) {
    surprise += n * std::log(static_cast<double>(values.size()) / n);
  }
  return surprise > 44;  // 10⁻¹⁹
}

std::size_t fingerprint(const Matrix& numbers) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(numbers.data()), sizeof(double) * numbers.size()});
}

}  // namespace judging

const Matrix& values_in(const Quantities& quantities, std::string_view name) {
  const auto found = std::ranges::find(quantities, name, &Quantity::name);
  if (found == quantities.end())
    throw std::runtime_error(fmt::format("there is no quantity {}", name));
  return found->values;
}

Quantities join_draws(const std::vector<Quantities>& draws) {
  Quantities joined;
  for (const auto& [name, values] : draws.empty() ? Quantities() : draws[0]) {
    joined.emplace_back(name, Matrix(values.size(), draws.size()));
  }
  const auto is_like = [](const Quantity& one, const Quantity& all) {
    return one.name == all.name && one.values.size() == all.values.rows();
  };
  for (Index i = 0; i < std::ssize(draws); ++i) {
    if (!std::ranges::equal(draws[i], joined, is_like)) {
      judging::malformed("draw {} has other names or sizes of quantities than the first", i + 1);
    }
    for (std::size_t k = 0; k < joined.size(); ++k) {
      joined[k].values.col(i) = draws[i][k].values.reshaped();
    }
  }
  return joined;
}

}  // namespace bayescheck
