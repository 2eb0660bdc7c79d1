#pragma once

#include <bayescheck/transport/detail/ground_cost.hpp>

#include <vector>

namespace bayescheck::exact {

/// Finds the targets y with the lowest reduced cost c(x, y) − u − v(y), without visiting them all.
///
/// In a box with the centre m, let δ = y − m. Then v(y) ≤ α + Σ (gₖδₖ + qₖδₖ²), for a paraboloid
/// that is fitted to v. The cost lies above its tangent at m, plus κ‖δ‖² at p = 2. The difference
/// is a parabola along each axis, whose least value bounds the reduced cost however steep v is.
class ArcSearch {
 public:
  /// The targets are in the order of a k-d tree.
  ArcSearch(const Matrix& targets, const GroundCost& cost);

  /// `partners` has, for each target, a point that sends mass to it. It only guides the fit.
  void set_potentials(const Vector& v, const Matrix& partners);

  struct Hit {
    double reduced_cost;
    int target;
  };

  /// Decides a pair whose reduced cost is within rounding of the threshold.
  using Referee = std::function<bool(int target)>;

  /// The lowest reduced costs below `threshold`, at most `count` of them. It misses none if it
  /// returns fewer.
  const std::vector<Hit>& find(const double* x, double u, double threshold, std::size_t count,
                               const Referee& is_below);

 private:
  // The children of a box stand together, so that their bounds are found at once.
  struct Box {
    int first, last;
    int first_child = 0;
    int children = 0;
  };
  struct Query;

  void split(int index, int leaf_size);
  void fit(Index box, const Matrix& slopes, Eigen::ArrayXd& scratch);
  // Of the boxes from this one on, one in each lane.
  [[nodiscard]] Lanes lower_bounds(const Query& query, int box) const;
  void visit(Query& query, int index);
  void scan(Query& query, int leaf);
  void offer(Query& query, const Hit& hit, double doubt);

  const Matrix& targets_;
  GroundCost cost_;
  double rounding_;  // relative, of a cost
  std::vector<Box> boxes_;
  // These have a row for each target or box, and spare rows for the last lanes.
  Matrix coordinates_;
  Vector v_;
  Matrix centres_;
  Matrix half_widths_;
  Matrix gradients_;  // g
  Matrix bends_;      // κ − q, which is not negative
  Matrix reaches_;    // the vertex of the parabola, for each unit of its slope at m
  Vector alphas_;     // α, and
  Vector highest_;    // the largest v, both rounded up
  Vector sizes_;      // the largest |v|

  std::vector<Hit> hits_;
};

}  // namespace bayescheck::exact
