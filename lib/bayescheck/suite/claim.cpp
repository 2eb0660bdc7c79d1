#include <bayescheck/suite/claim.hpp>
#include <bayescheck/suite/detail/context.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace bayescheck {

Random& random_stream() {
  running().forbid_in_property("random_stream");
  return running().random;
}

Effort effort() {
  return running().effort;
}

Index scaled_by_effort(Index standard) {
  if (effort() == Effort::quick) return std::max<Index>(1, standard / 10);
  return effort() == Effort::thorough ? 10 * standard : standard;
}

void record(std::string key, std::string label, double value, int digits) {
  running().forbid_in_property("record");
  auto& figures = running().result.figures;
  if (std::ranges::count(figures, key, &Figure::key) > 0) {
    throw std::logic_error("the figure " + key + " is recorded twice");
  }
  figures.push_back({std::move(key), std::move(label), value, std::clamp(digits, 1, 17)});
}

void record(Plot plot) {
  running().forbid_in_property("record");
  running().result.plots.push_back(std::move(plot));
}

void record_largest_ratio(const std::string& label) {
  const auto& checks = running().ledger.checks();
  const auto worst = std::ranges::find(checks, label, &Check::label);
  record("largest_ratio", "largest observed/bound ratio",
         worst == checks.end() ? not_a_number : worst->load, 4);
}

}  // namespace bayescheck
