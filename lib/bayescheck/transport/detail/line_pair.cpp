#include <bayescheck/transport/detail/line_pair.hpp>

namespace bayescheck {

LinePair::LinePair(const LineMeasure& a, const LineMeasure& b, double p, const Require& require)
    : direction_a_(a.direction()), direction_b_(b.direction()) {
  require.at_least("p", p, 1);
  require.size("the dimension of b", b.dimension(), a.dimension());
  offset_ = a.origin() - b.origin();

  // The cost is convex in z − w on parallel lines. At p = 2 its only mixed term is −2zw·(u·v).
  const Vector u = direction_a_.stableNormalized();
  const Vector v = direction_b_.stableNormalized();
  opposed_ = u.dot(v) < 0;
  const bool parallel = u.isZero(0) || (v - u.dot(v) * u).norm() <= 8 * epsilon;
  require.that(parallel || p == 2, "p", p, "2 for measures on lines that are not parallel");
}

}  // namespace bayescheck
