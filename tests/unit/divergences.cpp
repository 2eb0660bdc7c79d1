// Numbers without a formula beside them are from mpmath, at 40 digits.

#include "support.hpp"
#include <bayescheck/measure/divergences.hpp>
#include <bayescheck/measure/mixture.hpp>

#include <numbers>

namespace bayescheck {
namespace {

template <typename Measure>
Vector all_three(const Measure& mu, const Measure& nu) {
  return Vector{{total_variation(mu, nu), hellinger(mu, nu), kl_divergence(mu, nu)}};
}

const Vector mutually_singular{{1, 1, infinity}};

TEST(Divergences, JoinRepeatedAtomsAndIgnoreEmptyOnes) {
  const auto mu = DiscreteMeasure::on_line(Vector{{1, 0, -0.0, 7}}, Vector{{2, 1, 1, 0}});
  const auto nu = DiscreteMeasure::on_line(Vector{{0, 1}}, Vector{{9e300, 1e300}});
  const Vector exact{{0.4, std::sqrt(1 - std::sqrt(0.45) - std::sqrt(0.05)), std::log(5.0 / 3)}};
  EXPECT_CLOSE(all_three(mu, nu), exact, 1e-15);
  EXPECT_EQ(all_three(mu, mu), Vector::Zero(3));
  const DiscreteMeasure zero(scalar(0));
  EXPECT_EQ(all_three(zero, DiscreteMeasure(scalar(1e-300))), mutually_singular);
  EXPECT_CLOSE(kl_divergence(zero, mu), std::numbers::ln2, 1e-15);
  EXPECT_EQ(kl_divergence(mu, zero), infinity);
  EXPECT_ERROR(hellinger(mu, DiscreteMeasure(Matrix::Zero(2, 1))),
               "hellinger: the dimension of nu");
}

TEST(Divergences, NearbyMeasuresKeepTheirDigits) {
  const double h = 0x1p-48;
  const Vector places{{0, 1}};
  const Vector atoms = all_three(DiscreteMeasure::on_line(places, Vector{{1 + h, 2}}),
                                 DiscreteMeasure::on_line(places, Vector{{1, 2}}));
  EXPECT_CLOSE(atoms[0], 2 * h / 9, 1e-13);
  EXPECT_CLOSE(atoms[1], h / 6, 1e-13);
  EXPECT_CLOSE(atoms[2], h * h / 9, 1e-13);

  const Vector shift = all_three(Gaussian(1e-100, 4), Gaussian(0, 4));
  EXPECT_CLOSE(shift[0], 0.5e-100 / std::sqrt(2 * std::numbers::pi), 1e-15);
  EXPECT_CLOSE(shift[1], 0.5e-100 / std::sqrt(8), 1e-15);
  EXPECT_CLOSE(shift[2], 0.125e-200, 1e-15);

  const double e = 0x1p-30;
  const Vector stretch = all_three(Gaussian::from_factor(scalar(0), scalar(1 + e)), Gaussian(0, 1));
  EXPECT_CLOSE(stretch[0], e * std::sqrt(2 / std::numbers::pi / std::numbers::e), 1e-6);
  EXPECT_CLOSE(stretch[1], e / 2, 1e-9);
  EXPECT_CLOSE(stretch[2], e * e, 1e-9);
  EXPECT_CLOSE(kl_divergence(Density::normal(e, 1), Density::normal(0, 1)), e * e / 2, 1e-6);
}

TEST(Divergences, OfGaussiansInAnyUnits) {
  for (const double unit : {1e-100, 1.0, 1e100}) {
    const Matrix scale = Vector{{unit, 1}}.asDiagonal();
    const Gaussian mu(scale * Vector{{1, -2}}, scale * Matrix{{2, 1}, {1, 2}} * scale);
    const Gaussian nu(Vector::Zero(2), scale * Matrix{{1, -0.5}, {-0.5, 3}} * scale);
    EXPECT_CLOSE(kl_divergence(mu, nu), 1.50194885695973057, 1e-14);
    EXPECT_CLOSE(hellinger(mu, nu), 0.600355965583899427, 1e-14);
    EXPECT_ERROR(total_variation(mu, nu), "closed form only on a line");
    EXPECT_CLOSE(total_variation(mu, mu.recentred(Vector::Zero(2))), std::erf(std::sqrt(7.0 / 12)),
                 1e-14);
  }
  EXPECT_CLOSE(total_variation(Gaussian(1, 4), Gaussian(0, 1)), 0.390065660121055661, 1e-15);
  EXPECT_CLOSE(total_variation(Gaussian(0.3, 1e-16), Gaussian(0, 1)), 0.999999952421607603, 1e-15);
  EXPECT_EQ(total_variation(Gaussian(1e200, 4), Gaussian(0, 1)), 1);
}

TEST(Divergences, OfSingularGaussians) {
  const Vector along{{0.6, 0.8}};
  const Gaussian line = Gaussian::from_factor(Vector{{10.1, 0.7}}, along);
  EXPECT_CLOSE(all_three(line.recentred(line.mean() + 1e-3 * along, 2), line),
               all_three(Gaussian(1e-3, 4), Gaussian(0, 1)), 1e-12);
  EXPECT_EQ(all_three(line.recentred(line.mean() + Vector{{0, 1e-9}}), line), mutually_singular);
  EXPECT_EQ(all_three(Gaussian::from_factor(line.mean(), Vector{{0.6, 0.8 + 1e-9}}), line),
            mutually_singular);
  EXPECT_EQ(all_three(line, Gaussian::standard(2)), mutually_singular);
  EXPECT_EQ(all_three(Gaussian(3, 0), Gaussian(3, 0)), Vector::Zero(3));
  EXPECT_EQ(all_three(Gaussian(3, 0), Gaussian(4, 0)), mutually_singular);
}

TEST(Divergences, OfDensitiesFarApartOrWithOtherSupports) {
  const Density normal = Density::normal(0, 1);
  EXPECT_CLOSE(all_three(Density::normal(100, 1), normal), (Vector{{1, 1, 5000}}), 1e-12);
  EXPECT_CLOSE(total_variation(Density::normal(0.3, 1e-8), normal), 0.999999952421607603, 1e-8);
  const Density half = Density::uniform(0, 1);
  const Density whole = Density::uniform(0, 2);
  EXPECT_CLOSE(all_three(half, whole),
               (Vector{{0.5, std::sqrt(1 - std::sqrt(0.5)), std::numbers::ln2}}), 1e-13);
  EXPECT_EQ(kl_divergence(whole, half), infinity);
  EXPECT_EQ(kl_divergence(normal, Density::uniform(-50, 50)), infinity);

  const auto student = [](double freedom) {
    return Density([=](double x) { return -(freedom + 1) * std::log(std::hypot(1, x)); },
                   {-infinity, 0, infinity});
  };
  EXPECT_EQ(kl_divergence(student(1.5), normal), infinity);
  EXPECT_EQ(kl_divergence(student(2), normal), infinity);
  EXPECT_ERROR(kl_divergence(student(2.01), normal), "converges too slowly");
  // E x² = 1/2
  const Density light = student(4);
  EXPECT_CLOSE(kl_divergence(light, normal),
               0.25 + std::log(2 * std::numbers::pi) / 2 +
                   light.expectation([&](double x) { return light.log_pdf(x); }),
               1e-11);
}

TEST(Mixture, FindsANarrowBumpAndRefusesBadParts) {
  const Mixture mixture{Vector{{3, 1, 0}}, Vector{{0, 0.123, 5}}, Vector{{1, 1e-6, 1}}};
  EXPECT_CLOSE(mixture.density().expectation([](double x) { return x; }), 0.123 / 4, 1e-9);
  EXPECT_CLOSE(mixture.density(0, infinity).survival(0.124),
               0.6 * std::erfc(0.124 / std::numbers::sqrt2), 1e-9);
  EXPECT_ERROR((Mixture{scalar(1), scalar(0), scalar(0)}.density()), "an sd must be");
  EXPECT_ERROR((Mixture{scalar(1), Vector(), scalar(1)}.density()), "the number of means");
}

}  // namespace
}  // namespace bayescheck
