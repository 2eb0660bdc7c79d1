#include <bayescheck/transport/exact/arc_search.hpp>

#include <numeric>
#include <utility>

namespace bayescheck::exact {

struct ArcSearch::Query {
  const double* x;
  double u;
  double threshold;
  std::size_t count;
  const Referee& is_below;
  double rounding;  // relative, of a cost
  double limit;     // what a new hit must beat
};

ArcSearch::ArcSearch(const Matrix& targets, const GroundCost& cost)
    : targets_(targets),
      coordinates_(targets.transpose()),
      cost_(cost),
      leaf_size_(targets.rows() <= 4 ? 16 : 256),  // boxes prune little in many dimensions
      scratch_(leaf_size_) {
  add_box(0, static_cast<int>(targets.cols()));
  centres_ = half_widths_ = gradients_ = Matrix(targets.rows(), std::ssize(boxes_));
  for (Index b = 0; b < std::ssize(boxes_); ++b) {
    const auto points = coordinates_.middleRows(boxes_[b].first, boxes_[b].last - boxes_[b].first);
    for (Index k = 0; k < targets.rows(); ++k) {
      const double low = points.col(k).minCoeff();
      const double high = points.col(k).maxCoeff();
      centres_(k, b) = std::midpoint(low, high);
      half_widths_(k, b) = std::max(high - centres_(k, b), centres_(k, b) - low);
    }
  }
}

int ArcSearch::add_box(int first, int last) {
  const int index = static_cast<int>(boxes_.size());
  boxes_.push_back({.first = first, .last = last});
  if (last - first > leaf_size_) {
    add_box(first, std::midpoint(first, last));
    const int right = add_box(std::midpoint(first, last), last);
    boxes_[index].right = right;
  }
  return index;
}

void ArcSearch::set_potentials(Vector v, const Matrix& partners) {
  v_ = std::move(v);
  // At an optimum the gradient of v is that of the cost from the partner.
  Matrix slopes = coordinates_ - partners.transpose();
  for (auto slope : slopes.rowwise()) {
    const double length = slope.squaredNorm();
    slope *= cost_(length) < cost_.cap ? cost_.slope(length, cost_(length)) : 0;
  }
  Eigen::ArrayXd levelled(v_.size());
  for (Index b = 0; b < std::ssize(boxes_); ++b) {
    Box& box = boxes_[b];
    const Index size = box.last - box.first;
    auto level = levelled.head(size);
    level = v_.segment(box.first, size);
    box.highest = level.maxCoeff();
    box.magnitude = level.abs().maxCoeff();
    for (Index k = 0; k < targets_.rows(); ++k) {
      const double g = gradients_(k, b) = slopes.col(k).segment(box.first, size).mean();
      level -= g * (coordinates_.col(k).segment(box.first, size).array() - centres_(k, b));
      box.magnitude += std::abs(g) * half_widths_(k, b);
    }
    box.alpha = level.maxCoeff();
  }
}

double ArcSearch::lower_bound(const Query& query, int index) const {
  const Box& box = boxes_[index];
  const Index dimension = targets_.rows();
  const double* centre = &centres_(0, index);
  const double* half = &half_widths_(0, index);
  const double* g = &gradients_(0, index);
  const double length = squared_length(query.x, centre, dimension);
  const double cost = cost_.uncapped(length);
  const double slope = cost_.slope(length, cost);
  double tilt = 0;
  double gap = 0;
  for (Index k = 0; k < dimension; ++k) {
    const double offset = centre[k] - query.x[k];
    tilt += std::abs(slope * offset - g[k]) * half[k];
    gap += square(std::max(std::abs(offset) * (1 - epsilon) - half[k], 0.0));
  }
  const double shrink = 1 - query.rounding;
  const double by_distance = shrink * cost_(gap) - box.highest;
  const double by_planes = shrink * cost - (1 + query.rounding) * tilt - box.alpha;
  // The planes are NaN where a cost overflows, and know nothing of the cap.
  const double bound =
      by_planes > by_distance ? std::min(by_planes, shrink * cost_.cap - box.highest) : by_distance;
  return bound - query.u - query.rounding * (box.magnitude + std::abs(query.u));
}

void ArcSearch::visit(Query& query, int index) {
  const Box& box = boxes_[index];
  if (box.right == 0) return scan(query, box);
  std::pair near(lower_bound(query, index + 1), index + 1);
  std::pair far(lower_bound(query, box.right), box.right);
  if (far.first < near.first) std::swap(near, far);
  if (near.first < query.limit) visit(query, near.second);
  if (far.first < query.limit) visit(query, far.second);
}

void ArcSearch::scan(Query& query, const Box& leaf) {
  const int size = leaf.last - leaf.first;
  auto costs = scratch_.head(size);
  costs.setZero();
  for (Index k = 0; k < targets_.rows(); ++k) {
    costs += (coordinates_.col(k).segment(leaf.first, size).array() - query.x[k]).square();
  }
  // A cost that comes near the limit is no larger than the potentials.
  const double doubt = 2 * query.rounding * (leaf.magnitude + std::abs(query.u));
  for (int j = leaf.first; j < leaf.last; ++j) {
    const double reduced = cost_(costs[j - leaf.first]) - query.u - v_[j];
    if (reduced - doubt >= query.limit) continue;
    if (reduced + doubt >= query.threshold && !query.is_below(j)) continue;
    hits_.insert(std::ranges::upper_bound(hits_, reduced, {}, &Hit::reduced_cost), {reduced, j});
    if (hits_.size() > query.count) hits_.pop_back();
    if (hits_.size() == query.count) query.limit = hits_.back().reduced_cost - 2 * doubt;
  }
}

const std::vector<ArcSearch::Hit>& ArcSearch::find(const double* x, double u, double threshold,
                                                   std::size_t count, const Referee& is_below) {
  const double rounding = epsilon * (2 + cost_.p / 2) * static_cast<double>(2 + targets_.rows());
  Query query{x, u, threshold, count, is_below, rounding, threshold};
  hits_.clear();
  visit(query, 0);
  return hits_;
}

}  // namespace bayescheck::exact
