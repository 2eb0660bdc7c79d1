#include <bayescheck/check/engine/ranks.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

constexpr double tail = 0.01;
constexpr double far_tail = 1e-12;

// By kind, for independent uniform ranks.
constexpr std::array uniform_means{0.5, 1.0 / 3, 0.5, 0.3, tail, tail, 2 * far_tail, 0.5, 0.5};

double value_of(Feature::Kind kind, double u, double other) {
  const double v = 2 * u - 1;
  const double w = 2 * other - 1;
  switch (kind) {
    case Feature::location:
      return u;
    case Feature::spread:
      return v * v;
    case Feature::skew:
      return (2 + v * (5 * v * v - 3)) / 4;
    case Feature::peak:
      return square(7 * v * v - 3) / 16;
    case Feature::low:
      return u < tail ? 1 : 0;
    case Feature::high:
      return u > 1 - tail ? 1 : 0;
    case Feature::far:
      return u < far_tail || u > 1 - far_tail ? 1 : 0;
    case Feature::pair:
      return (1 + v * w) / 2;
    default:
      return (1 + (2 * std::abs(v) - 1) * (2 * std::abs(w) - 1)) / 2;
  }
}

// The fall of the spread when a normal law's variance is divided by 1 + change. A rise by that
// factor moves it a little more.
double spread_effect(double change) {
  return 1.0 / 3 - 2 / std::numbers::pi * std::asin(1 / (2 + change));
}

}  // namespace

Features features_of(const Layout& layout, bool only_moments) {
  std::vector<Part> parts;
  for (Index i = 0; i < layout.rows(); ++i) parts.push_back({layout.names[i], i, 1});
  std::ranges::copy(layout.lists(), std::back_inserter(parts));
  if (std::ranges::count(parts, layout.parameters, &Part::size) == 0) {
    parts.push_back({"the parameters", 0, layout.parameters});
  }
  Features features;
  for (const Part& part : parts) {
    features.insert(features.end(), {{Feature::location, part}, {Feature::spread, part}});
  }
  const Index rows = only_moments ? 0 : layout.reported;
  const Index reach = rows <= 16 ? rows : std::max<Index>(1, 128 / rows);
  for (Index i = 0; i < rows; ++i) {
    for (const auto kind :
         {Feature::skew, Feature::peak, Feature::low, Feature::high, Feature::far}) {
      features.push_back({kind, parts[i]});
    }
    for (Index j = i + 1; j < std::min(rows, i + reach + 1); ++j) {
      features.push_back({Feature::pair, {layout.names[i] + " and " + layout.names[j], i, 1}, j});
    }
  }
  return features;
}

Matrix values_of(const Features& features, const Matrix& ranks) {
  Matrix values(std::ssize(features), ranks.cols());
  double* value = values.data();
  for (Index j = 0; j < ranks.cols(); ++j) {
    const double* u = ranks.col(j).data();
    for (const auto& [kind, rows, other] : features) {
      double sum = 0;
      for (Index i = 0; i < rows.size; ++i) sum += value_of(kind, u[rows.first + i], u[other]);
      *value++ = rows.size == 1 ? sum : sum / static_cast<double>(rows.size);
    }
  }
  return values;
}

// E vᵢvⱼ = (2/π)·arcsin(ρ/2), which is a third of Spearman's correlation.
Vector normal_means(const Features& features, const Matrix& correlations) {
  return Vector::NullaryExpr(std::ssize(features), [&](Index k) {
    const auto& [kind, rows, other] = features[k];
    const double rho = kind == Feature::pair ? correlations(rows.first, other) : 0;
    return uniform_means.at(kind) + std::asin(std::clamp(rho, -1.0, 1.0) / 2) / std::numbers::pi;
  });
}

// A parameter's location or spread describes a failure best, and a summary least.
Scores scores_of(const Features& features, const Layout& layout, bool is_exact) {
  Scores scores;
  for (const Feature& feature : features) {
    const auto& [kind, rows, other] = feature;
    const bool is_all =
        rows.size > 1 && rows.size != layout.parts[0].size && rows.size == layout.parameters;
    const bool is_summary = std::max(rows.first, other) >= layout.parameters;
    Score& score = scores.emplace_back(rows.name);
    score.tier = (is_summary ? 4 : 0) + (kind > Feature::spread ? 2 : is_all ? 1 : 0);
    score.weight = kind > Feature::spread ? 0.125 : 1;  // they are many, and seldom off alone
    score.error = kind == Feature::location ? Error::shift : Error::variance;
    if (is_exact && !feature.is_pair()) {
      score.range = {-uniform_means.at(kind), 1 - uniform_means.at(kind)};
    }
  }
  return scores;
}

std::string other_suspects(const Features& features, const std::vector<Index>& suspects,
                           Index reported) {
  Names names{features[suspects[0]].rows.name};
  for (const Index k : suspects) {
    const Part& rows = features[k].rows;
    add_tags(names, {{rows.name.c_str(),
                      !features[k].is_pair() && rows.size == 1 && rows.first < reported}});
  }
  names.erase(names.begin());
  return names.empty() ? "" : "It shows in " + in_short(names) + " too.";
}

double Misfit::location() const {
  return normal_cdf(shift / std::hypot(1, scale));
}

double Misfit::spread() const {
  return 1 - 8 * owens_t(shift / std::hypot(1, scale), 1 / std::sqrt(1 + 2 * square(scale)));
}

// At a fixed location, the spread rises with the scale.
Misfit Misfit::with_means(double location, double spread) {
  const double h = -normal_upper_quantile(std::clamp(location, 1e-4, 1 - 1e-4));
  Misfit middle;
  for (double low = 0.01, high = 100; high > 1.0001 * low;) {
    middle.scale = std::sqrt(low * high);
    middle.shift = h * std::hypot(1, middle.scale);
    (middle.spread() < spread ? low : high) = middle.scale;
  }
  return middle;
}

Interval allowed_means(Feature::Kind kind, const Misfit& narrowest, const Misfit& widest) {
  if (kind == Feature::spread) {
    return {std::min(Misfit{0, narrowest.scale}.spread() - 1.0 / 3, 0.0),
            std::max(widest.spread() - 1.0 / 3, 0.0)};
  }
  if (kind == Feature::far) {
    const double z = normal_upper_quantile(far_tail);
    return {-2 * far_tail, std::min(2 * normal_cdf((widest.shift - z) / widest.scale), 1.0)};
  }
  const double most = std::max(narrowest.location(), widest.location()) - 0.5;
  return {-most, most};
}

Vector answer_to_stretch(const Matrix& ranks, const Matrix& shrunk_ranks) {
  return ((2 * ranks.array() - 1).square() - (2 * shrunk_ranks.array() - 1).square())
             .rowwise()
             .mean() /
         spread_effect(square(trial_stretch) - 1);
}

void set_effects(Scores& scores, const Layout& layout, Index row,
                 const std::optional<Sensitivity>& sensitivity) {
  scores[location_of(row)].effect = scores[spread_of(row)].effect = nullptr;
  if (!sensitivity) return;
  scores[location_of(row)].effect = [s = *sensitivity](double shift) {
    return s.to_shift * (Misfit{shift * std::sqrt(s.unit)}.location() - 0.5);
  };
  if (row >= layout.parameters) return;
  scores[spread_of(row)].effect = [s = *sensitivity](double change) {
    return s.to_variance * spread_effect(change * s.unit);
  };
}

RankMap::RankMap(const Matrix& pilot, double rounding) {
  constexpr double least_efficiency = 0.95;  // of ranks under any law (Hodges and Lehmann, 1956)
  const Index n = pilot.cols();
  const Index knots = std::clamp<Index>(n / 8, 1, 64);
  for (Vector sorted : pilot.rowwise()) {
    std::sort(sorted.begin(), sorted.end());
    Knots& map = rows_.emplace_back();
    bool has_atoms = false;
    for (Index k = 0; k < knots; ++k) {
      const double x = sorted[(2 * k + 1) * n / (2 * knots)];
      const double tie = rounding * std::abs(x);
      if (k > 0 && x - map.values.back() <= tie) continue;
      const Index below = std::lower_bound(sorted.begin(), sorted.end(), x - tie) - sorted.begin();
      const Index above = std::upper_bound(sorted.begin(), sorted.end(), x + tie) - sorted.begin();
      has_atoms = has_atoms || above - below > n / 16;
      map.values.push_back(x);
      map.ranks.push_back(static_cast<double>(below + above) / static_cast<double>(2 * n));
    }
    map.range = map.values.back() - map.values[0];
    if (map.range == 0) map.range = sorted[n - 1] - sorted[0];
    if (map.range <= rounding * std::abs(map.values[0])) map.range = 1 + std::abs(map.values[0]);

    // Ties make ranks vary less, and heavy tails make them answer less to a stretch.
    const auto ranks_at = [&](double factor) -> Matrix {
      const auto moved = [&](double x) { return map(std::lerp(sorted[n / 2], x, factor)); };
      return sorted.unaryExpr(moved).transpose();
    };
    const Matrix ranks = ranks_at(1);
    const double spread = (2 * ranks.array() - 1).square().mean();
    const double fall = answer_to_stretch(ranks, ranks_at(1 / trial_stretch))[0];
    map.sensitivity = {least_efficiency * std::sqrt(3 * std::clamp(spread, 0.01, 1.0 / 3)),
                       has_atoms ? 0 : std::clamp(fall, 0.0, 1.0)};
  }
}

// Beyond the knots it takes their whole range to reach 0 or 1.
double RankMap::Knots::operator()(double x) const {
  const Index below = count_below(values, x);
  const Index k = std::max<Index>(below - 1, 0);
  if (below > 0 && below < std::ssize(values)) {
    return ranks[k] + (ranks[k + 1] - ranks[k]) * ((x - values[k]) / (values[k + 1] - values[k]));
  }
  return std::lerp(ranks[k], below == 0 ? 0 : 1, std::min(1.0, std::abs(x - values[k]) / range));
}

Matrix RankMap::operator()(Matrix points) const {
  for (auto point : points.colwise()) {
    for (Index i = 0; i < point.size(); ++i) point[i] = rows_[i](point[i]);
  }
  return points;
}

}  // namespace bayescheck::judging
