#include <bayescheck/suite/claim.hpp>
#include <bayescheck/suite/detail/context.hpp>

#include <algorithm>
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
  running().add_figure({std::move(key), std::move(label), value, std::clamp(digits, 1, 17)});
}

void record(Plot plot) {
  running().forbid_in_property("record");
  running().result.plots.push_back(std::move(plot));
}

void record_largest_ratio(const std::string& label) {
  const Assertion* worst = running().ledger.find(label);
  const bool is_first =
      std::ranges::count(running().result.figures, "largest_ratio", &Figure::key) == 0;
  record(is_first ? "largest_ratio" : "largest_ratio: " + label, label + ": largest observed/bound",
         worst == nullptr ? not_a_number : worst->load, 4);
}

}  // namespace bayescheck
