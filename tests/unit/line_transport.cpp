#include "support.hpp"
#include <bayescheck/check/oracles/certificate.hpp>
#include <bayescheck/transport/detail/monotone.hpp>
#include <bayescheck/transport/fixed_grid.hpp>
#include <bayescheck/transport/quantile_coupling.hpp>
#include <bayescheck/transport/wasserstein.hpp>

namespace bayescheck {
namespace {

DiscreteMeasure atoms(const Vector& points, const Vector& weights) {
  return DiscreteMeasure::on_line(points, weights);
}

const DiscreteMeasure origin = atoms(scalar(0), scalar(1));

TEST(LineTransport, SortsWeightsWithTheirPoints) {
  EXPECT_CLOSE(wasserstein(atoms(Vector{{1, 0}}, Vector{{0.75, 0.25}}), origin, 1), 0.75, 1e-15);
}

TEST(LineTransport, KeepsALightAtomInEitherTail) {
  for (const double far : {1e12, -1e12}) {
    EXPECT_CLOSE(wasserstein(origin, atoms(Vector{{0, far}}, Vector{{1, 1e-20}}), 2), 100, 1e-14);
  }
}

TEST(LineTransport, APlanHasEachPairOnceThoughLightAtomsCrowdTheMedian) {
  Vector weights = Vector::Constant(4000, 1e-24);
  weights.head(500) = Random(1).normal(500).cwiseAbs();
  weights.tail(500) = weights.head(500);
  const DiscreteMeasure a = atoms(Vector::LinSpaced(4000, 0, 1), weights);
  const DiscreteMeasure b = atoms(Vector{{0, 1, 2}}, Vector{{0.1, 0.7, 0.3}});
  const Plan plan = monotone_plan(a, b);
  EXPECT_LE(marginal_error(plan, a, b), 1e-15);
  for (std::size_t k = 1; k < plan.size(); ++k) {
    EXPECT_LT(std::pair(plan[k - 1].from, plan[k - 1].to), std::pair(plan[k].from, plan[k].to));
  }
}

TEST(LineTransport, NeitherOverflowsNorUnderflows) {
  for (const double x : {1e-300, 1e300}) {
    EXPECT_CLOSE(wasserstein(origin, atoms(scalar(x), scalar(1)), 50), x, 1e-14);
    EXPECT_CLOSE(wasserstein(origin, atoms(scalar(x), scalar(1)), 2), x, 1e-14);
  }
}

TEST(LineTransport, DensitiesMeetClosedFormsWithinTheirErrorEstimate) {
  for (const double scale : {1e-12, 1.0, 1e12}) {
    const Estimate w =
        quantile_distance(Density::normal(0, scale), Density::normal(3 * scale, 5 * scale), 2);
    EXPECT_NEAR(w.value, 5 * scale, w.error);
    EXPECT_LT(w.error, 1e-10 * scale);
  }
  EXPECT_CLOSE(wasserstein(Density::uniform(0, 1), Density::uniform(0, 2), 3), std::cbrt(0.25),
               1e-12);
  EXPECT_EQ(wasserstein(Density::normal(0, 1), Density::normal(0, 1), 1), 0);
}

TEST(LineTransport, SeesASliverOfMassCrossAGap) {
  const auto two_blocks = [](double left) {
    return Density([=](double x) { return std::log(x < 1 ? left : (x > 100 ? 1 - left : 0)); },
                   {0, 1, 100, 101});
  };
  EXPECT_CLOSE(wasserstein(two_blocks(0.3), two_blocks(0.3 + 1e-6), 1), 1e-4, 1e-7);
}

TEST(LineTransport, CouplesOpposedLinesInReverse) {
  const LineMeasure forwards(Density::normal(1, 1), scalar(0), scalar(1));
  const LineMeasure backwards(Density::normal(1, 1), scalar(0), scalar(-1));
  EXPECT_CLOSE(wasserstein(forwards, backwards, 3), 2, 1e-12);
  EXPECT_CLOSE(fixed_grid_distance(forwards, backwards, 3), 2, 1e-7);
}

TEST(LineTransport, RefusesWhatItCannotAnswer) {
  const Density normal = Density::normal(0, 1);
  const Density heavy([](double x) { return -1.5 * std::log1p(x * x); }, {-infinity, infinity});
  const LineMeasure across(normal, Vector::Zero(2), Vector{{1, 0}});
  const LineMeasure up(normal, Vector::Zero(2), Vector{{0, 1}});
  EXPECT_ERROR(wasserstein(origin, origin, 0.5), "p must be finite and at least 1, but is 0.5");
  EXPECT_ERROR(wasserstein(normal, heavy, 3), "a finite moment of order p = 3");
  EXPECT_ERROR(wasserstein(across, up, 1),
               "p must be 2 for measures on lines that are not parallel");
  EXPECT_ERROR(wasserstein(normal, up, 2), "the dimension of b must be 1, but is 2");
}

}  // namespace
}  // namespace bayescheck
