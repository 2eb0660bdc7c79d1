#include "support.hpp"
#include <bayescheck/check/oracles/certificate.hpp>
#include <bayescheck/transport/wasserstein.hpp>

namespace bayescheck {
namespace {

Matrix cloud(Index dimension, Index size, std::uint64_t seed) {
  return Random(seed).normal(dimension * size).reshaped(dimension, size);
}

double certified(const DiscreteMeasure& a, const DiscreteMeasure& b,
                 const TransportOptions& options = {}) {
  const Transport transport = optimal_transport(a, b, options);
  EXPECT_LE(certificate_error(transport, a, b, options), transport_gap);
  EXPECT_LE(marginal_error(transport.plan, a, b), 1e-14);
  return transport.distance;
}

TEST(OptimalTransport, SolvesUnequalSizesAndSkewedWeights) {
  const DiscreteMeasure many(cloud(2, 700, 1), (5 * cloud(700, 1, 2)).array().exp());
  for (const Index size : {1, 3, 300}) {
    const DiscreteMeasure few(cloud(2, size, 3));
    EXPECT_CLOSE(certified(many, few), certified(few, many), transport_gap);
  }
}

TEST(OptimalTransport, SolvesAnyPInAnyDimension) {
  for (const double p : {1.0, 1.01, 2.0, 7.5, 300.0}) {
    for (const Index d : {2, 12}) {
      EXPECT_GT(
          certified(DiscreteMeasure(cloud(d, 150, 1)), DiscreteMeasure(cloud(d, 130, 2)), {.p = p}),
          0);
    }
  }
}

TEST(OptimalTransport, SearchesADeepTree) {
  const Matrix stretch{{3, 1}, {-0.2, 0.1}};
  const DiscreteMeasure a(cloud(2, 1500, 1));
  EXPECT_GT(certified(a, DiscreteMeasure(stretch.lazyProduct(cloud(2, 600, 2)))), 0);
  EXPECT_GT(certified(a, DiscreteMeasure(cloud(2, 600, 2).array().cube()), {.longest = 0.5}), 0);
}

// ‖x‖² + ‖y‖² − 2x·y has no digits left for twins, or within a tight cluster.
TEST(OptimalTransport, ResolvesCloseCloudsInManyDimensions) {
  for (const Index d : {6, 200}) {
    const Matrix x = cloud(d, 130, 1).array() + 1000;
    const Matrix twins = x + 1e-9 * cloud(d, 130, 2);
    EXPECT_CLOSE(certified(DiscreteMeasure(x), DiscreteMeasure(twins.rowwise().reverse())),
                 (x - twins).norm() / std::sqrt(130), 1e-12);
    for (const double width : {1e-2, 1e-3, 1e-10}) {
      const Matrix centres = cloud(d, 3, 3).replicate(1, 40);
      EXPECT_LT(certified(DiscreteMeasure(centres + width * cloud(d, 120, 4)),
                          DiscreteMeasure(centres + width * cloud(d, 120, 5)), {.p = 3}),
                2 * width * std::sqrt(d));
    }
  }
}

TEST(OptimalTransport, ADistantShiftOnlyAddsItsSquare) {
  for (const Index d : {2, 30}) {
    const Matrix x = cloud(d, 300, 1);
    const Matrix y = cloud(d, 200, 2);
    const Vector gap = y.rowwise().mean() - x.rowwise().mean();
    const double near = square(certified(DiscreteMeasure(x), DiscreteMeasure(y)));
    EXPECT_CLOSE(square(certified(DiscreteMeasure(x), DiscreteMeasure(y.array() + 2e4))),
                 near - gap.squaredNorm() + (gap.array() + 2e4).square().sum(), 1e-12);
  }
}

TEST(OptimalTransport, SolvesAwkwardCloudsInManyDimensions) {
  const Matrix x = cloud(8, 260, 1);
  const DiscreteMeasure tails(x.cwiseQuotient(cloud(1, 260, 2).replicate(8, 1)));
  const DiscreteMeasure skewed(cloud(8, 90, 3), (8 * cloud(90, 1, 4)).array().exp());
  const DiscreteMeasure corners(x.array().sign());
  const DiscreteMeasure point(Vector::Ones(8));
  for (const TransportOptions& options :
       {TransportOptions{.p = 1}, {.p = 1.5}, {.p = 2}, {.p = 40}, {.p = 2, .longest = 3}}) {
    for (const DiscreteMeasure* other : {&skewed, &corners, &point}) {
      EXPECT_CLOSE(certified(tails, *other, options), certified(*other, tails, options), 1e-12);
    }
  }
  for (const double scale : {1e-200, 1e200}) {
    EXPECT_CLOSE(certified(DiscreteMeasure(scale * x), DiscreteMeasure(scale * corners.points())),
                 scale * certified(DiscreteMeasure(x), corners), 1e-12);
  }
}

TEST(OptimalTransport, APlaneInManyDimensionsIsStillAPlane) {
  const auto padded = [](const Matrix& points) {
    return DiscreteMeasure(points.replicate(4, 1) / 2);
  };
  for (const Index size : {300, 2100}) {  // by the screen, and then in boxes
    const Matrix x = cloud(2, size, 1);
    const Matrix y = 2 * cloud(2, size, 2);
    EXPECT_CLOSE(wasserstein(padded(x), padded(y), 2),
                 wasserstein(DiscreteMeasure(x), DiscreteMeasure(y), 2), 1e-12);
  }
}

TEST(OptimalTransport, ReportsProgressThatOnlyRises) {
  std::vector<double> shares;
  optimal_transport(DiscreteMeasure(cloud(2, 500, 1)), DiscreteMeasure(cloud(2, 500, 2)),
                    {.on_progress = [&](double share) { shares.push_back(share); }});
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_TRUE(shares.front() < 0.1 && shares.back() > 0.5 && shares.back() <= 1);
}

TEST(OptimalTransport, ShiftsALatticeFullOfTies) {
  Matrix lattice(2, 400);
  for (Index i = 0; i < 400; ++i) {
    lattice.col(i) << static_cast<double>(i % 20), std::floor(static_cast<double>(i) / 20);
  }
  for (const double scale : {1e-200, 1e-12, 1.0, 1e12, 1e200}) {
    for (const double p : {1, 2}) {
      const DiscreteMeasure shifted(scale * (lattice.colwise() + Vector{{3, 4}}));
      EXPECT_CLOSE(certified(DiscreteMeasure(scale * lattice), shifted, {.p = p}), 5 * scale,
                   1e-12);
    }
  }
}

TEST(OptimalTransport, ResolvesATinyShift) {
  const Matrix points = cloud(2, 300, 1);
  const DiscreteMeasure shifted((points.colwise() + Vector{{1e-10, 0}}).rowwise().reverse());
  EXPECT_CLOSE(certified(DiscreteMeasure(points), shifted), 1e-10, 1e-6);
}

TEST(OptimalTransport, ResolvesFineStructureBesideADistantAtom) {
  const Matrix a = 1e-12 * cloud(2, 50, 1);
  const Matrix b = 1e-12 * cloud(2, 50, 2);
  const auto with_outlier = [](const Matrix& points) {
    Matrix all = Matrix::Constant(2, 51, 1e12);
    all.leftCols(50) = points;
    return DiscreteMeasure(all);
  };
  EXPECT_CLOSE(certified(with_outlier(a), with_outlier(b)),
               certified(DiscreteMeasure(a), DiscreteMeasure(b)) * std::sqrt(50.0 / 51), 1e-12);
}

TEST(OptimalTransport, KeepsALightDistantAtom) {
  const DiscreteMeasure origin(Vector::Zero(2));
  for (const double mass : {1e-20, 1e-60, 1e-280}) {
    const DiscreteMeasure light(Matrix{{0, 1e12}, {0, 0}}, Vector{{1, mass}});
    EXPECT_CLOSE(certified(origin, light), 1e12 * std::sqrt(mass), 1e-12);
    if (mass > 1e-100) {
      EXPECT_CLOSE(certified(origin, light, {.p = 1}), 1e12 * mass, 1e-12);
    }
  }
}

// In 128 bits both light atoms round to one unit, which hides the mass that must go from 1 to 0.
TEST(OptimalTransport, TakesLongerIntegersWhereRoundedMassesWouldShow) {
  const DiscreteMeasure a(Matrix{{0, 1}, {0, 0}}, Vector{{1, 3e-37}});
  for (const double shift : {1e-26, 3e-26, 1e-25, 2e-25, 1e-24, 1e-22}) {
    const DiscreteMeasure b(Matrix{{0, 1}, {shift, 0}}, Vector{{1, 1e-60}});
    EXPECT_CLOSE(wasserstein(a, b, 1), shift + 3e-37, transport_gap);
  }
}

TEST(OptimalTransport, RefusesWhatItCannotCertify) {
  const DiscreteMeasure faint(Matrix{{0, 1}, {0, 0}}, Vector{{1, 1e-300}});
  EXPECT_ERROR(optimal_transport(DiscreteMeasure(Vector::Zero(2)), faint),
               "no plan can be certified");
}

TEST(OptimalTransport, CountsEqualRepeatedPoints) {
  const DiscreteMeasure repeated(Matrix{{0, 1, 0, 0, 5, 1, 1}, {0, 1, 0, 0, 5, 1, 1}});
  const DiscreteMeasure counted(Matrix{{5, 0, 1, 9}, {5, 0, 1, 9}}, Vector{{1, 3, 3, 0}});
  EXPECT_EQ(certified(repeated, counted), 0);
  EXPECT_EQ(certified(DiscreteMeasure(Matrix::Ones(3, 40)), DiscreteMeasure(Matrix::Ones(3, 7))),
            0);
}

TEST(OptimalTransport, LeavesTheMonotonePlanUnderABoundedMetric) {
  const DiscreteMeasure a(Matrix{{0, 10}});
  const DiscreteMeasure b(Matrix{{10, 20}});
  EXPECT_CLOSE(certified(a, b, {.p = 1, .longest = 1}), 0.5, 1e-15);
}

// The light atom needs long integers, whose cost for a length of 1 overflows under so low a cap.
TEST(OptimalTransport, FindsTwinsUnderATinyCap) {
  const Matrix x = cloud(6, 60, 1);
  Vector weights = Vector::Ones(60);
  weights[0] = 1e-200;
  Matrix y = x;
  y.rightCols(59) = x.rightCols(59).rowwise().reverse();
  y(0, 0) += 1;
  for (const Index d : {2, 6}) {
    EXPECT_CLOSE(certified({x.topRows(d), weights}, {y.topRows(d), weights}, {.longest = 1e-20}),
                 1e-120 / std::sqrt(59), 1e-12);
  }
}

TEST(CertificateError, RejectsAPlanThatIsNotOptimal) {
  const DiscreteMeasure a(Matrix{{0, 1}});
  const Transport crossed{1, {{0, 1, 0.5}, {1, 0, 0.5}}, Vector::Ones(2), Vector::Zero(2)};
  EXPECT_GT(certificate_error(crossed, a, a, {}), 0.9);
  EXPECT_EQ(marginal_error({{0, 0, 0.5}, {1, 0, 0.5}}, a, a), 0.5);
}

// Each small step is lost in a sum of doubles, and the power makes 60 times as much of that.
TEST(CertificateError, KeepsTheDigitsOfALengthInManyDimensions) {
  Matrix far = Matrix::Constant(2000, 1, 1e-8);
  far(0) = 1;
  const Transport only{1 + 1999e-16 / 2, {{0, 0, 1}}, scalar(1), scalar(0)};
  EXPECT_LE(certificate_error(only, DiscreteMeasure(far), DiscreteMeasure(0 * far), {.p = 60}),
            1e-13);
}

TEST(OptimalTransport, NamesBadInput) {
  const DiscreteMeasure plane(Matrix::Identity(2, 2));
  EXPECT_ERROR(optimal_transport(plane, plane, {.p = 0.5}),
               "p must be finite and at least 1, but is 0.5");
  EXPECT_ERROR(wasserstein(plane, DiscreteMeasure(scalar(0)), 2),
               "the dimension of b must be 2, but is 1");
}

TEST(GaussianTransport, CoversEveryPWhereAFormulaExists) {
  EXPECT_CLOSE(wasserstein(Gaussian(0, 1), Gaussian(0, 9), 1), 2 * std::sqrt(2 / std::acos(-1)),
               1e-12);
  const Gaussian round(Vector::Zero(2), Matrix::Identity(2, 2));
  EXPECT_EQ(wasserstein(round, Gaussian(Vector{{3, 4}}, Matrix::Identity(2, 2)), 3), 5);
  EXPECT_ERROR(wasserstein(round, Gaussian(Vector::Zero(2), 2 * Matrix::Identity(2, 2)), 3),
               "p must be 2 for Gaussians with unequal covariances");
}

}  // namespace
}  // namespace bayescheck
