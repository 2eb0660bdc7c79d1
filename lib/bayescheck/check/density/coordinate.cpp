#include "detail/coordinate.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace bayescheck::judging::density {
namespace {

bool is_on_a_grid(const std::vector<double>& distinct) {
  if (distinct.size() < 8) return false;
  const auto values = Eigen::ArrayXd::Map(distinct.data(), std::ssize(distinct));
  const Eigen::ArrayXd gaps = values.tail(values.size() - 1) - values.head(values.size() - 1);
  const Eigen::ArrayXd cells = gaps / gaps.minCoeff();
  return (cells < 1e4 && (cells - cells.round()).abs() < 1e-3).all();
}

// Between knots of one sign the map is linear in log∣x∣, since they may be many decades apart.
bool is_geometric(double a, double b) {
  return a > 0 || b < 0;
}

}  // namespace

Coordinate::Coordinate(Index row, Vector draws, bool has_floats, Random& random)
    : row(row), has_floats_(has_floats) {
  std::sort(draws.begin(), draws.end());
  const Index n = draws.size();
  range = {draws[0], draws[n - 1]};
  centre = (draws[n * 5 / 6] + draws[n / 6]) / 2;
  width = (draws[n * 5 / 6] - draws[n / 6]) / 2;
  std::map<double, Index> counts;
  for (const double x : draws) ++counts[x];
  std::vector<double> distinct;
  Index singles = 0;
  for (const auto& [x, count] : counts) {
    distinct.push_back(x);
    singles += count == 1 ? 1 : 0;
    if (count > 2) atoms_.push_back(x);  // two floats may agree by chance
  }
  is_whole = (draws.array() == draws.array().round()).all();
  is_binary = distinct.size() == 2;
  if (singles == 0 || (is_whole ? 50 * singles < n : is_on_a_grid(distinct))) labels_ = distinct;
  if (is_discrete()) atoms_.clear();

  std::vector<double> xs;
  for (const double value : draws) {
    const double x = labels_.empty() ? value : static_cast<double>(count_below(labels_, value));
    if (!is_atom(value)) xs.push_back(is_discrete() ? x + random.uniform() - 0.5 : x);
  }
  std::ranges::sort(xs);
  for (const double z : {-3.2, -2.5, -2., -1.5, -1., -.5, 0., .5, 1., 1.5, 2., 2.5, 3.2}) {
    if (xs.empty()) break;
    const double share = std::abs(z) > 3 ? (z > 0 ? 1 : 0) : normal_cdf(z);
    const double x = xs[std::lround(share * static_cast<double>(xs.size() - 1))];
    if (!knots_.empty() && x == knots_.back()) continue;
    knots_.push_back(x);
    levels_.push_back(z);
  }
}

// The usual atoms count even where they are too rare for the pilot.
bool Coordinate::is_atom(double value) const {
  return !is_discrete() &&
         (value == 0 || std::abs(value) == 1 || std::ranges::binary_search(atoms_, value));
}

bool Coordinate::is_resolved(double a, double b) const {
  const auto [least, most] = std::minmax({std::abs(a), std::abs(b)});
  return std::abs(b - a) > (has_floats_ ? 1e-4 : 1e-13) * most &&
         least > (has_floats_ ? 1e-30 : 1e-290);
}

// In this order, a follower that equals its leader stays exactly equal.
void Coordinate::move(Vector& parameters, double value) const {
  for (const Follower& f : followers) {
    parameters[f.row] = (parameters[f.row] - f.factor * parameters[row]) + f.factor * value;
  }
  parameters[row] = value;
}

bool Coordinate::has_followers_in_range(const Vector& parameters) const {
  return std::ranges::all_of(followers, [&](const Follower& f) {
    return parameters[f.row] >= f.range.lowest && parameters[f.row] <= f.range.highest;
  });
}

std::optional<Coordinate::Place> Coordinate::within(Index segment, double x, double z) const {
  const double a = knots_[segment];
  const double b = knots_[segment + 1];
  if (!is_resolved(a, b)) return std::nullopt;
  const double length = is_geometric(a, b) ? x * std::log(b / a) : b - a;
  const double cell = is_discrete() ? std::round(x) : x;
  return Place{labels_.empty() ? cell : labels_[std::lround(cell)], z,
               std::log(length / (levels_[segment + 1] - levels_[segment]))};
}

std::optional<Coordinate::Place> Coordinate::place_of(double value, Random& random) const {
  if (knots_.empty() || is_indicator || is_atom(value)) return std::nullopt;
  if (!labels_.empty() && !std::ranges::binary_search(labels_, value)) return std::nullopt;
  double x = labels_.empty() ? value : static_cast<double>(count_below(labels_, value));
  if (is_discrete()) x += random.uniform() - 0.5;
  const Index k = count_below(knots_, x) - 1;
  if (k < 0 || k + 1 == std::ssize(knots_)) return std::nullopt;
  const double a = knots_[k];
  const double b = knots_[k + 1];
  const double share = is_geometric(a, b) ? std::log(x / a) / std::log(b / a) : (x - a) / (b - a);
  return within(k, x, std::lerp(levels_[k], levels_[k + 1], share));
}

std::optional<Coordinate::Place> Coordinate::place_at(double z) const {
  const Index k = levels_.empty() ? -1 : count_below(levels_, z) - 1;
  if (k < 0 || k + 1 == std::ssize(knots_)) return std::nullopt;
  const double a = knots_[k];
  const double b = knots_[k + 1];
  const double share = (z - levels_[k]) / (levels_[k + 1] - levels_[k]);
  return within(k, is_geometric(a, b) ? a * std::pow(b / a, share) : std::lerp(a, b, share), z);
}

}  // namespace bayescheck::judging::density
