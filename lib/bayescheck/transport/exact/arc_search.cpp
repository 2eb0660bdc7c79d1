
#include <bayescheck/transport/exact/arc_search.hpp>

#include <numeric>
#include <utility>

namespace bayescheck::exact {

namespace {
// As many targets as are tested at once, with vector instructions.
constexpr int lanes = 8;
using Lanes = Eigen::Array<double, lanes, 1>;
}  // namespace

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
      coordinates_(Matrix::Zero(targets.cols() + lanes, targets.rows())),
      cost_(cost),
      leaf_size_(targets.rows() <= 4 ? 32 : 256) {  // boxes prune little in many dimensions
  coordinates_.topRows(targets.cols()) = targets.transpose();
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

void ArcSearch::set_potentials(const Vector& v, const Matrix& partners) {
  v_ = Vector::Constant(v.size() + lanes, -infinity);
  v_.head(v.size()) = v;
  // At an optimum the gradient of v is that of the cost from the partner.
  Matrix slopes = (targets_ - partners).transpose();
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

template <int Dimension>
double ArcSearch::lower_bound(const Query& query, int index) const {
  const Box& box = boxes_[index];
  const Index dimension = Dimension > 0 ? Dimension : targets_.rows();
  const double* centre = &centres_(0, index);
  const double* half = &half_widths_(0, index);
  const double* g = &gradients_(0, index);
  const double length = squared_length(query.x, centre, dimension);
  const double cost = cost_.uncapped(length);
  const double slope = cost_.slope(length, cost);
  double tilt = 0;

  for (Index k = 0; k < dimension; ++k) {
    tilt += std::abs(slope * (centre[k] - query.x[k]) - g[k]) * half[k];
  }
  const double shrink = 1 - query.rounding;
  const double offset = query.u + query.rounding * (box.magnitude + std::abs(query.u));
  // The planes know nothing of the cap, and are NaN where a cost overflows.
  const double by_planes = std::min(shrink * cost - (1 + query.rounding) * tilt - box.alpha,
                                    shrink * cost_.cap - box.highest) -
                           offset;
  if (by_planes >= query.limit || (cost_.p == 2 && cost < cost_.cap && dimension <= 3)) {
    return by_planes;
  }

  double gap = 0;
  for (Index k = 0; k < dimension; ++k) {
    gap += square(std::max(std::abs(centre[k] - query.x[k]) * (1 - epsilon) - half[k], 0.0));
  }
  return std::fmax(by_planes, shrink * cost_(gap) - box.highest - offset);
}

template <int Dimension>
void ArcSearch::visit(Query& query, int index) {
  const Box& box = boxes_[index];
  if (box.right == 0) return scan(query, box);
  std::pair near(lower_bound<Dimension>(query, index + 1), index + 1);
  std::pair far(lower_bound<Dimension>(query, box.right), box.right);
  if (far.first < near.first) std::swap(near, far);
  if (near.first < query.limit) visit<Dimension>(query, near.second);
  if (far.first < query.limit) visit<Dimension>(query, far.second);
}

void ArcSearch::scan(Query& query, const Box& leaf) {
  // A cost that comes near the limit is no larger than the potentials.
  const double doubt = 2 * query.rounding * (leaf.magnitude + std::abs(query.u));
  for (int first = leaf.first; first < leaf.last; first += lanes) {
    Lanes lengths = Lanes::Zero();
    for (Index k = 0; k < targets_.rows(); ++k) {
      lengths += (Lanes::Map(&coordinates_(first, k)) - query.x[k]).square();
    }
    const Lanes reduced = cost_.of_each(lengths) - query.u - Lanes::Map(&v_[first]);
    if (reduced.minCoeff() - doubt >= query.limit) continue;
    for (int j = first; j < std::min(first + lanes, leaf.last); ++j) {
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
  const double rounding = epsilon * (2 + cost_.p / 2) * static_cast<double>(2 + targets_.rows());
  Query query{x, u, threshold, count, is_below, rounding, threshold};
  hits_.clear();
  const Index dimension = targets_.rows();
  (this->*(dimension == 2   ? &ArcSearch::visit<2>
           : dimension == 3 ? &ArcSearch::visit<3>
                            : &ArcSearch::visit<0>))(query, 0);
  return hits_;
}

}  // namespace bayescheck::exact
