#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/cells.hpp>
#include <bayescheck/io/table/roles.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace bayescheck::table {
namespace {

// An index of pandas or R, a diagnostic of CmdStan, labels, or the nothing after a last delimiter.
bool is_bookkeeping(const Table& table, std::size_t k) {
  const Column& column = table.columns[k];
  const bool index =
      k == 0 && table.header == Header::row && column.name.empty() && table.columns.size() > 1;
  const bool void_column =
      column.numbers == 0 && (column.text.empty() ? column.name.empty() && table.columns.size() > 1
                                                  : is_label(column.text));
  return index || void_column || column.name.starts_with("Unnamed: ") ||
         column.name.ends_with("__");
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most_shown = 12;
  const auto end = names.begin() + static_cast<Index>(std::min(names.size(), most_shown));
  return fmt::format("{}{}", fmt::join(names.begin(), end, ", "),
                     end == names.end() ? "" : fmt::format(" and {} more", names.end() - end));
}

bool is_finite(double x) {
  return std::isfinite(x);
}

}  // namespace

Roles::Roles(Table table, const Choice& choice)
    : table_(std::move(table)),
      chosen_(!choice.columns.empty()),
      weight_(choice.weight ? require(*choice.weight) : find("weight")),
      loglik_(choice.loglik ? require(*choice.loglik) : find("loglik")) {
  for (const std::string& name : choice.columns) coordinates_.push_back(require(name));
  for (const std::string& name : choice.quantities) quantities_.push_back(require(name));
  // A column that the user chose as a coordinate is one, whatever it is called.
  for (auto* role : {&weight_, &loglik_}) {
    if (std::ranges::count(coordinates_, *role) > 0) role->reset();
  }
  if (!chosen_) {
    std::ranges::copy_if(unused(), std::back_inserter(coordinates_),
                         [&](std::size_t k) { return !is_bookkeeping(table_, k); });
  }
  if (coordinates_.empty()) {
    throw InputError(table_.file + ": has no column of numbers to serve as a coordinate");
  }
  if (!table_.empty_rows.empty()) {
    // A real step would still have its date or its index.
    const auto has_entries = [&](std::size_t k) {
      return table_.columns[k].numbers > 0 || !table_.columns[k].text.empty();
    };
    if (std::ranges::any_of(unused(), has_entries)) {
      table_.drop_empty_rows();
    } else {
      table_.notes.push_back(
          fmt::format("{} rows of empty cells, from line {}, are taken for steps without data",
                      table_.empty_rows.size(), table_.lines[table_.empty_rows[0]]));
    }
  }
  std::map<std::string, std::size_t> seen;
  for (const std::size_t k : coordinates_) {
    if (const auto [twin, is_new] = seen.emplace(table_.name(k), k); !is_new) {
      throw InputError(fmt::format("{}: columns {} and {} are both {}", table_.file,
                                   twin->second + 1, k + 1, twin->first));
    }
  }
}

std::optional<std::size_t> Roles::find(const std::string& name) const {
  for (const bool exact : {true, false}) {
    std::optional<std::size_t> found;
    for (std::size_t k = 0; k < table_.columns.size(); ++k) {
      const std::string& own = table_.columns[k].name;
      if (own.size() != name.size() ||
          (exact ? own != name : lower_case(own) != lower_case(name))) {
        continue;
      }
      if (found) {
        throw InputError(fmt::format("{}: columns {} and {} are both {}", table_.file, *found + 1,
                                     k + 1, table_.name(k)));
      }
      found = k;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::size_t Roles::require(const std::string& name) const {
  if (const auto found = find(std::string(trimmed(name)))) return *found;
  std::vector<std::size_t> all(table_.columns.size());
  std::iota(all.begin(), all.end(), 0);
  const auto numbered =
      std::ranges::find(all, name, [](std::size_t k) { return std::to_string(k + 1); });
  if (numbered == all.end()) {
    throw InputError(fmt::format("{}: has no column {}; it has {}", table_.file, excerpt(name),
                                 listed(names(all))));
  }
  return *numbered;
}

std::vector<std::string> Roles::names(const std::vector<std::size_t>& columns) const {
  std::vector<std::string> result(columns.size());
  std::ranges::transform(columns, result.begin(), [&](std::size_t k) { return table_.name(k); });
  return result;
}

std::vector<std::size_t> Roles::unused() const {
  std::vector<bool> used(table_.columns.size());
  for (const auto* role : {&coordinates_, &quantities_}) {
    for (const std::size_t k : *role) used[k] = true;
  }
  std::vector<std::size_t> result;
  for (std::size_t k = 0; k < used.size(); ++k) {
    if (!used[k] && k != weight_ && k != loglik_) result.push_back(k);
  }
  return result;
}

void Roles::match(const Roles& other) {
  const auto differ = [&](const char* how) {
    return InputError(
        fmt::format("the columns {}: {} has {}, and {} has {}. --columns chooses among them", how,
                    other.table_.file, listed(other.coordinate_names()), table_.file,
                    listed(coordinate_names())));
  };
  if (coordinates_.size() != other.coordinates_.size()) throw differ("differ in number");
  if (chosen_ || table_.header == Header::none || other.table_.header == Header::none) return;
  std::multimap<std::string, std::size_t> own;
  for (const std::size_t k : coordinates_) own.emplace(lower_case(table_.name(k)), k);
  std::vector<std::size_t> order;
  for (const std::string& name : other.coordinate_names()) {
    const auto [first, last] = own.equal_range(lower_case(name));
    const auto exact = std::find_if(
        first, last, [&](const auto& entry) { return table_.name(entry.second) == name; });
    if (first != last) order.push_back(own.extract(exact == last ? first : exact).mapped());
  }
  // A comment that shares no name with the other file's header may be only a comment.
  if (order.empty() &&
      (table_.header == Header::comment || other.table_.header == Header::comment)) {
    return;
  }
  if (!own.empty()) throw differ("have different names");
  coordinates_ = order;
}

void Roles::keep_first(std::size_t count) {
  if (coordinates_.size() < count) {
    throw InputError(fmt::format("{}: needs {} columns of numbers, but has {}", table_.file, count,
                                 listed(coordinate_names())));
  }
  coordinates_.resize(count);
}

Vector Roles::numbers(std::size_t k, const std::function<bool(double)>& allowed,
                      const char* demand) const {
  const Column& column = table_.columns[k];
  if (!column.text.empty()) {
    table_.fail(column.text_row, k, fmt::format("\"{}\" is not a number", column.text));
  }
  if (const auto bad = std::ranges::find_if_not(column.values, allowed);
      bad != column.values.end()) {
    table_.fail(bad - column.values.begin(), k,
                fmt::format("must be {}, but is {}", demand,
                            std::isnan(*bad) ? "missing or NaN" : to_text(*bad)));
  }
  return Vector::Map(column.values.data(), std::ssize(column.values));
}

Matrix Roles::points(bool may_be_missing) const {
  Matrix result(coordinates_.size(), table_.rows());
  const auto allowed = [=](double x) {
    return std::isfinite(x) || (may_be_missing && std::isnan(x));
  };
  for (Index i = 0; i < result.rows(); ++i) {
    result.row(i) = numbers(coordinates_[i], allowed, "a finite number");
  }
  return result;
}

Matrix Roles::quantities() const {
  Matrix result(quantities_.size(), table_.rows());
  for (Index i = 0; i < result.rows(); ++i) {
    result.row(i) = numbers(quantities_[i], is_finite, "a finite number");
  }
  return result;
}

Vector Roles::weights() const {
  if (!weight_) return Vector::Ones(static_cast<Index>(table_.rows()));
  Vector result =
      numbers(*weight_, [](double w) { return w >= 0 && w < infinity; }, "a weight of 0 or more");
  if (result.sum() == 0) table_.fail(0, *weight_, "the total weight is zero");
  return result;
}

Vector Roles::loglik() const {
  if (!loglik_) {
    throw InputError(fmt::format("{}: has no column loglik; it has {}. --loglik names another",
                                 table_.file, listed(coordinate_names())));
  }
  Vector result =
      numbers(*loglik_, [](double x) { return x < infinity; }, "a finite number or -inf");
  if (!((result.array() > -infinity) && (weights().array() > 0)).any()) {
    table_.fail(0, *loglik_, "is -inf in every row that has weight, so there is no posterior");
  }
  return result;
}

std::string Roles::describe() const {
  std::string text =
      fmt::format("{}: {} rows; using {}", table_.file, table_.rows(), listed(coordinate_names()));
  if (!quantities_.empty()) text += "; quantities: " + listed(quantity_names());
  if (weight_) text += "; weights: " + table_.name(*weight_);
  if (loglik_) text += "; log-likelihood: " + table_.name(*loglik_);
  if (!unused().empty()) text += "; left out: " + listed(names(unused()));
  for (const std::string& note : table_.notes) text += "\n  " + note;
  return text + "\n";
}

Json Roles::json() const {
  const auto name = [&](const std::optional<std::size_t>& k) {
    return k ? std::optional(table_.name(*k)) : std::nullopt;
  };
  return Json::object({{"file", table_.file},
                       {"rows", table_.rows()},
                       {"coordinates", coordinate_names()},
                       {"quantities", quantity_names()},
                       {"weight", name(weight_)},
                       {"loglik", name(loglik_)},
                       {"left_out", names(unused())},
                       {"notes", table_.notes}});
}

}  // namespace bayescheck::table
