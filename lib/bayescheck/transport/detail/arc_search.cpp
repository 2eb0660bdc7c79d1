#include <bayescheck/transport/detail/arc_search.hpp>
#include <bayescheck/transport/detail/clusters.hpp>

#include <bit>
#include <numeric>
#include <utility>

namespace bayescheck::exact {

namespace {

auto lanes_at(const double& first) {
  return Lanes::Map(&first);
}

}  // namespace

struct ArcSearch::Query {
  const double* x;
  double u;
  double threshold;
  std::size_t count;
  const Referee& is_below;
  double limit;  // what a new hit must beat
};

ArcSearch::ArcSearch(const Matrix& targets, const GroundCost& cost)
    : targets_(targets),
      cost_(cost),
      rounding_(epsilon * (2 + cost.p / 2) * static_cast<double>(2 + targets.rows())),
      boxes_{{.first = 0, .last = static_cast<int>(targets.cols())}},
      coordinates_(Matrix::Zero(targets.cols() + lanes, targets.rows())) {
  coordinates_.topRows(targets.cols()) = targets.transpose();
  split(0, targets.rows() <= 4 ? 32 : 256);  // boxes prune little in many dimensions
  centres_ = half_widths_ = gradients_ = bends_ = reaches_ =
      Matrix::Zero(std::ssize(boxes_) + lanes, targets.rows());
  alphas_ = highest_ = sizes_ = Vector::Zero(centres_.rows());
  for (Index box = 0; box < std::ssize(boxes_); ++box) {
    const auto points =
        coordinates_.middleRows(boxes_[box].first, boxes_[box].last - boxes_[box].first);
    for (Index k = 0; k < targets.rows(); ++k) {
      const double low = points.col(k).minCoeff();
      const double high = points.col(k).maxCoeff();
      centres_(box, k) = std::midpoint(low, high);
      half_widths_(box, k) = std::max(high - centres_(box, k), centres_(box, k) - low);
    }
  }
}

// Three halvings fill the lanes. Any that are left over go to the top of the tree.
void ArcSearch::split(int index, int leaf_size) {
  const int first = boxes_[index].first;
  const int last = boxes_[index].last;
  const auto halvings = static_cast<int>(std::bit_width((last - first - 1U) / leaf_size));
  if (halvings == 0) return;
  const std::vector<int> bounds = halve(first, last, 1 + (halvings - 1) % 3);
  const int child = boxes_[index].first_child = static_cast<int>(boxes_.size());
  const int count = boxes_[index].children = static_cast<int>(bounds.size()) - 1;
  for (int k = 0; k < count; ++k) boxes_.push_back({.first = bounds[k], .last = bounds[k + 1]});
  for (int k = 0; k < count; ++k) split(child + k, leaf_size);
}

void ArcSearch::set_potentials(const Vector& v, const Matrix& partners) {
  v_ = Vector::Constant(v.size() + lanes, -infinity);
  v_.head(v.size()) = v;
  // At an optimum the gradient of v is that of the cost from the partner.
  Matrix slopes = Matrix::Zero(v_.size(), targets_.rows());
  slopes.topRows(v.size()) = (targets_ - partners).transpose();
  for (Index first = 0; first < v.size(); first += lanes) {
    auto steps = slopes.middleRows<lanes>(first).array();
    const Lanes lengths = steps.square().rowwise().sum();
    const Lanes costs = cost_.uncapped(lengths);
    steps.colwise() *= (costs < cost_.cap).select(cost_.slopes(lengths, costs), 0);
  }
  Eigen::ArrayXd scratch(v.size());
  for (Index box = 0; box < std::ssize(boxes_); ++box) fit(box, slopes, scratch);
}

// g and q come from a regression of the slopes, and α then lifts the paraboloid above all of v.
void ArcSearch::fit(Index box, const Matrix& slopes, Eigen::ArrayXd& scratch) {
  const Index first = boxes_[box].first;
  const Index size = boxes_[box].last - first;
  const double kappa = cost_.curvature();
  auto rest = scratch.head(size);
  rest = v_.segment(first, size);
  double terms = sizes_[box] = rest.abs().maxCoeff();
  highest_[box] = rest.maxCoeff() + rounding_ * terms;
  for (Index k = 0; k < targets_.rows(); ++k) {
    const auto slope = slopes.col(k).segment(first, size).array();
    const auto steps = coordinates_.col(k).segment(first, size).array() - centres_(box, k);
    const double middle = steps.mean();
    const double fitted = (slope * (steps - middle)).sum() / (steps - middle).square().sum() / 2;
    const double bend = bends_(box, k) = std::isfinite(fitted) ? std::max(kappa - fitted, 0.0) : 0;
    const double q = kappa - bend;
    const double g = gradients_(box, k) = slope.mean() - 2 * q * middle;
    reaches_(box, k) = 0.5 / std::max(bend, 1e-300);
    rest -= (g + q * steps) * steps;
    terms += (std::abs(g) + (kappa + bend) * half_widths_(box, k)) * half_widths_(box, k);
  }
  alphas_[box] = std::isfinite(terms) ? rest.maxCoeff() + rounding_ * terms : infinity;
}

Lanes ArcSearch::lower_bounds(const Query& query, int box) const {
  const Index dimension = targets_.rows();
  const auto steps = [&](Index k) { return lanes_at(centres_(box, k)) - query.x[k]; };
  Lanes lengths = Lanes::Zero();
  for (Index k = 0; k < dimension; ++k) lengths += steps(k).square();
  const Lanes costs = cost_.uncapped(lengths);
  const Lanes slopes = cost_.slopes(lengths, costs);
  Lanes falls = Lanes::Zero();
  for (Index k = 0; k < dimension; ++k) {
    const Lanes tilt = (slopes * steps(k) - lanes_at(gradients_(box, k))).abs();
    const Lanes step = lanes_at(half_widths_(box, k)).min(tilt * lanes_at(reaches_(box, k)));
    falls += step * (tilt - lanes_at(bends_(box, k)) * step);
  }
  const double shrink = 1 - rounding_;
  const double u = query.u + rounding_ * std::abs(query.u);
  // The fit knows nothing of the cap. It is NaN where a cost overflows, and NaN closes no box.
  const Lanes uncapped = shrink * costs - (1 + rounding_) * falls - lanes_at(alphas_[box]);
  const Lanes capped = shrink * cost_.cap - lanes_at(highest_[box]);
  const Lanes by_fit = (capped < uncapped).select(capped, uncapped) - u;
  if (cost_.p == 2 && dimension <= 3 && costs.maxCoeff() < cost_.cap) return by_fit;

  Lanes gaps = Lanes::Zero();
  for (Index k = 0; k < dimension; ++k) {
    gaps += (steps(k).abs() * (1 - epsilon) - lanes_at(half_widths_(box, k))).max(0).square();
  }
  const Lanes by_gaps = shrink * cost_.uncapped(gaps).min(cost_.cap) - lanes_at(highest_[box]) - u;
  return (by_fit > by_gaps).select(by_fit, by_gaps);
}

void ArcSearch::visit(Query& query, int index) {
  const Box& box = boxes_[index];
  if (box.children == 0) return scan(query, index);
  const Lanes bounds = lower_bounds(query, box.first_child);
  std::array<int, lanes> open{};
  int count = 0;
  for (int k = 0; k < box.children; ++k) {
    open[count] = k;
    count += bounds[k] >= query.limit ? 0 : 1;
  }
  // The most promising child goes first, since its hits may close the others.
  if (count > 1) {
    std::swap(open[0], *std::ranges::min_element(open.begin(), open.begin() + count, {},
                                                 [&](int k) { return bounds[k]; }));
  }
  for (int i = 0; i < count; ++i) {
    if (!(bounds[open[i]] >= query.limit)) visit(query, box.first_child + open[i]);
  }
}

void ArcSearch::scan(Query& query, int leaf) {
  // A cost that comes near the limit is no larger than the potentials.
  const double doubt = 2 * rounding_ * (sizes_[leaf] + std::abs(query.u));
  const int last = boxes_[leaf].last;
  for (int first = boxes_[leaf].first; first < last; first += lanes) {
    Lanes lengths = Lanes::Zero();
    for (Index k = 0; k < targets_.rows(); ++k) {
      lengths += (lanes_at(coordinates_(first, k)) - query.x[k]).square();
    }
    const Lanes reduced = cost_.uncapped(lengths).min(cost_.cap) - query.u - lanes_at(v_[first]);
    if (reduced.minCoeff() - doubt >= query.limit) continue;
    for (int j = first; j < std::min(first + lanes, last); ++j) {
      offer(query, {reduced[j - first], j}, doubt);
    }
  }
}

void ArcSearch::offer(Query& query, const Hit& hit, double doubt) {
  if (hit.reduced_cost - doubt >= query.limit) return;
  if (hit.reduced_cost + doubt >= query.threshold && !query.is_below(hit.target)) return;
  hits_.insert(std::ranges::upper_bound(hits_, hit.reduced_cost, {}, &Hit::reduced_cost), hit);
  if (hits_.size() > query.count) hits_.pop_back();
  if (hits_.size() == query.count) query.limit = hits_.back().reduced_cost - 2 * doubt;
}

const std::vector<ArcSearch::Hit>& ArcSearch::find(const double* x, double u, double threshold,
                                                   std::size_t count, const Referee& is_below) {
  Query query{x, u, threshold, count, is_below, threshold};
  hits_.clear();
  visit(query, 0);
  return hits_;
}

}  // namespace bayescheck::exact
