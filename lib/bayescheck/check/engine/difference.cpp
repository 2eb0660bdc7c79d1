// How two samples differ, in the user's units.

#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/engine/tilt.hpp>
#include <bayescheck/check/engine/two_samples.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

Finding in_words(const std::string& what, double expected, double observed) {
  return {"the " + what, expected, observed,
          fmt::format("The {} is {} too {}.", what, to_text(std::abs(observed - expected), 2),
                      observed > expected ? "high" : "low")};
}

double rank_correlation(const Matrix& points, const Feature& feature) {
  const Matrix two = stacked(points.row(feature.rows.first), points.row(feature.other));
  Matrix v = 2 * RankMap(two, 0)(two).array() - 1;
  if (feature.kind == Feature::pair_of_sizes) v = v.cwiseAbs();
  v.colwise() -= v.rowwise().mean().eval();
  return v.row(0).normalized().dot(v.row(1).normalized());
}

// Heavy tails leave a moment unclear, and then a quantile speaks for it.
Finding difference_in(const Transitions& pairs, const Feature& feature) {
  constexpr double clear_score = 3.5;
  const auto& [kind, rows, other] = feature;
  const std::string name = rows.name + (rows.size > 1 ? " (on average)" : "");
  if (feature.is_pair()) {
    const char* of = kind == Feature::pair ? "" : "the distances from their medians of ";
    return in_words(fmt::format("rank correlation of {}{}", of, name),
                    rank_correlation(pairs.starts, feature), rank_correlation(pairs.ends, feature));
  }
  const Matrix before = pairs.starts.middleRows(rows.first, rows.size);
  const Matrix after = pairs.ends.middleRows(rows.first, rows.size);
  const auto squares = [](const Matrix& x) -> Eigen::ArrayXd {
    return (x.colwise() - x.rowwise().mean().eval()).array().square().colwise().mean();
  };
  const double of_mean = drift_score((after - before).colwise().mean());
  const double of_variance = drift_score(squares(after) - squares(before));
  if (of_mean > std::max(clear_score, of_variance)) {
    return in_words("mean of " + name, before.mean(), after.mean());
  }
  if (!(of_variance > clear_score)) return quantile_gap(after.reshaped(), before.reshaped(), name);
  const double expected = squares(before).mean();
  const double observed = squares(after).mean();
  return {"the variance of " + name, expected, observed,
          fmt::format("The variance of {} is {}.", name, describe_ratio(observed / expected))};
}

}  // namespace

Finding quantile_gap(Vector observed, Vector reference, const std::string& name) {
  std::sort(observed.begin(), observed.end());
  std::sort(reference.begin(), reference.end());
  const auto n = static_cast<double>(observed.size());
  double widest = 0;
  Index place = 0;
  for (const Vector* cuts : {&observed, &reference}) {
    for (const double cut : *cuts) {
      const Index a = std::upper_bound(observed.begin(), observed.end(), cut) - observed.begin();
      const Index b = std::upper_bound(reference.begin(), reference.end(), cut) - reference.begin();
      const auto both = static_cast<double>(a + b);
      const double gap =
          static_cast<double>(std::abs(a - b)) / std::sqrt(both - square(both) / 2 / n);
      if (gap > widest) std::tie(widest, place) = std::pair(gap, (a + b) / 2);
    }
  }
  const double level = 100 * (static_cast<double>(place) + 0.5) / n;
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(std::min(level, 100 - level))));
  return in_words(fmt::format("{:.{}f}% quantile of {}", level, decimals, name), reference[place],
                  observed[place]);
}

Finding describe_difference(const Transitions& pairs, Index reported, const Features& features,
                            const Evidence& evidence) {
  std::vector<Index> suspects = evidence.suspects();
  const Index first = suspects[0];
  std::erase_if(suspects, [&](Index k) { return k >= std::ssize(features); });
  if (suspects.empty()) return {evidence.name(first), 0, evidence.test().mean(first), ""};
  Finding finding = difference_in(pairs, features[suspects.at(0)]);
  add_sentence(finding, other_suspects(features, suspects, reported));
  return finding;
}

}  // namespace bayescheck::judging
