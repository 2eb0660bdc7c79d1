#include "shift_table.hpp"

#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::cli {
namespace {

constexpr double level = 0.005;  // that noise alone marks any row, with a margin for skewed laws
constexpr std::size_t most_named = 3;

}  // namespace

ShiftTable::ShiftTable(const std::vector<std::string>& names, const Sensitivity& result,
                       double fewest)
    : names_(names), trusted_(std::round(std::ranges::min(result.weighted_size)) >= fewest) {
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto& [mean, sd] = result.shifts[k];
    for (const Shift* shift : {&mean, &sd}) {
      const auto reach = [&](double miss) {
        return student_upper_quantile(shift->degrees, miss / 2) * shift->error;
      };
      const bool moved =
          std::abs(shift->difference()) > reach(level / static_cast<double>(2 * names.size()));
      rows_.push_back({k, shift == &mean, *shift, sd.values[0] / 2 + sd.values[1] / 2, reach(0.05),
                       trusted_ && moved});
    }
  }
}

std::vector<ShiftTable::Row> ShiftTable::ranked() const {
  std::vector<Row> rows = rows_;
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) {
    return std::pair(row.moved,
                     std::abs(row.shift.difference()) / (row.moved ? row.sd : row.reach));
  });
  return rows;
}

std::vector<std::size_t> ShiftTable::ranking() const {
  std::vector<std::size_t> order;
  for (const Row& row : ranked()) {
    if (std::ranges::count(order, row.quantity) == 0) order.push_back(row.quantity);
  }
  return order;
}

std::string ShiftTable::label(const Row& row) const {
  return fmt::format("{} of {}", row.is_mean ? "mean" : "sd", names_[row.quantity]);
}

std::string ShiftTable::headline() const {
  if (!trusted_) return "too few effective draws to judge any shift";
  std::vector<std::string> named;
  std::array<double, 2> widest{};  // of the sds, and of the means
  for (const Row& row : ranked()) {
    const auto& [before, after] = row.shift.values;
    if (row.sd > 0) {
      widest[row.is_mean] =
          std::max(widest[row.is_mean], (std::abs(after - before) + row.reach) / row.sd);
    }
    if (!row.moved || named.size() == most_named) continue;
    named.push_back(row.is_mean
                        ? fmt::format("the {} by {:+.2g} sd", label(row), (after - before) / row.sd)
                        : fmt::format("the {} by a factor of {:.3g}", label(row), after / before));
  }
  if (named.empty()) {
    return fmt::format(
        "no shift stands out from the noise, which could hide {} sd in a mean and {}% in an sd",
        to_text(widest[1], 2), to_text(100 * widest[0], 3));
  }
  const auto more = std::ranges::count_if(rows_, &Row::moved) - std::ssize(named);
  return fmt::format("moved: {}{}", fmt::join(named, ", "),
                     more > 0 ? fmt::format(", and {} more", more) : "");
}

std::string ShiftTable::text(std::size_t most_rows) const {
  std::vector<Row> rows = rows_.size() > most_rows ? ranked() : rows_;
  rows.resize(std::min(rows.size(), most_rows));
  std::string text = fmt::format("{:<20} {:>12} {:>12} {:>12}   {}\n", "posterior", "A", "B",
                                 "shift", "95% interval");
  for (const Row& row : rows) {
    text += fmt::format(
        "{:<20} {:>12} {:>12} {:>12}   {}\n", label(row), to_text(row.shift.values[0], 6),
        to_text(row.shift.values[1], 6), to_text(row.shift.difference(), 3),
        trusted_
            ? fmt::format("± {:<9} {}", to_text(row.reach, 2), row.moved ? "moved" : "within noise")
            : "too few draws");
  }
  if (rows.size() < rows_.size()) {
    text += fmt::format("and {} more rows, which --json and --report give\n",
                        rows_.size() - rows.size());
  }
  return text;
}

Json ShiftTable::json() const {
  const double normal_reach = normal_upper_quantile(0.025);
  Json::object_t quantities;  // appended to, since a look-up by name takes linear time
  for (std::size_t k = 0; k < names_.size(); ++k) {
    const Row& mean = rows_[2 * k];
    const Row& sd = rows_[2 * k + 1];
    quantities.emplace_back(names_[k], Json{{"mean", mean.shift.values},
                                            {"sd", sd.shift.values},
                                            {"mean_shift_error", mean.reach / normal_reach},
                                            {"sd_shift_error", sd.reach / normal_reach},
                                            {"mean_moved", mean.moved},
                                            {"sd_moved", sd.moved}});
  }
  return quantities;
}

}  // namespace bayescheck::cli
