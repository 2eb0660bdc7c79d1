#include <bayescheck/transport/detail/line_pair.hpp>

namespace bayescheck {

LatentPair line_pair(const LineMeasure& a, const LineMeasure& b, double p, const Require& require) {
  require.at_least("p", p, 1);
  require.size("the dimension of b", b.dimension(), a.dimension());

  // The cost is convex in z − w on parallel lines. At p = 2 its only mixed term is −2zw·(u·v).
  const Vector u = a.direction().stableNormalized();
  const Vector v = b.direction().stableNormalized();
  const bool parallel = u.isZero(0) || (v - u.dot(v) * u).norm() <= 8 * epsilon;
  require.that(parallel || p == 2, "p", p, "2 for measures on lines that are not parallel");
  const auto gap = [&a, &b, offset = Vector(a.origin() - b.origin())](double z, double w) {
    return (offset + z * a.direction() - w * b.direction()).hypotNorm();
  };
  return {.a = a.latent(),
          .b = b.latent(),
          .opposed = u.dot(v) < 0,
          .gap = gap,
          .speed_a = a.direction().hypotNorm(),
          .speed_b = b.direction().hypotNorm(),
          .offset = 0};
}

}  // namespace bayescheck
