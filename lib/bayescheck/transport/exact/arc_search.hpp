#pragma once

#include <bayescheck/transport/exact/ground_cost.hpp>

#include <vector>

namespace bayescheck::exact {

/// Finds the targets y with the lowest reduced cost c(x, y) − u − v(y), without visiting them all.
///
/// In a box with the centre m, v(y) ≤ α + g·(y − m). The cost is convex in y, so it lies above its
/// tangent at m. The difference of the two planes bounds the reduced cost to second order in the
/// size of the box, however steep v is.
class ArcSearch {
 public:
  /// The targets are in the order of a k-d tree.
  ArcSearch(const Matrix& targets, const GroundCost& cost);

  /// `partners` has, for each target, a point that sends mass to it. It only guides the choice of
  /// g.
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
  struct Box {
    int first, last;
    int right = 0;  // the second child, or 0 in a leaf; the first child is the next box
    double alpha = 0;
    double highest = 0;    // of v
    double magnitude = 0;  // of the terms of α, for their rounding
  };
  struct Query;

  int add_box(int first, int last);
  // The plane and space have loops of their own; 0 stands for any dimension.
  template <int Dimension>
  [[nodiscard]] double lower_bound(const Query& query, int index) const;
  template <int Dimension>
  void visit(Query& query, int index);
  void scan(Query& query, const Box& leaf);
  void offer(Query& query, const Hit& hit, double doubt);

  const Matrix& targets_;
  Matrix coordinates_;  // the transpose, padded for a scan past the last leaf
  GroundCost cost_;
  int leaf_size_;
  std::vector<Box> boxes_;
  Matrix centres_;
  Matrix half_widths_;
  Matrix gradients_;
  Vector v_;

  std::vector<Hit> hits_;
};

}  // namespace bayescheck::exact
