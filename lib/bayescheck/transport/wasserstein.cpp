#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/detail/panels.hpp>
#include <bayescheck/transport/detail/line_pair.hpp>
#include <bayescheck/transport/detail/monotone.hpp>
#include <bayescheck/transport/optimal_transport.hpp>
#include <bayescheck/transport/quantile_coupling.hpp>
#include <bayescheck/transport/wasserstein.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Require wasserstein_requires("wasserstein");

void check(double p, Index dimension_a, Index dimension_b) {
  wasserstein_requires.at_least("p", p, 1);
  wasserstein_requires.size("the dimension of b", dimension_b, dimension_a);
}

Matrix with_columns(const Matrix& factor, Index columns) {
  Matrix padded = Matrix::Zero(factor.rows(), columns);
  padded.leftCols(factor.cols()) = factor;
  return padded;
}

LineMeasure as_line_measure(const Gaussian& law, double p) {
  const Matrix factor = covariance_factor(law.covariance(), wasserstein_requires, "a covariance");
  wasserstein_requires.that(factor.cols() <= 1, "p", p,
                            "2 for Gaussians with unequal covariances of rank over 1");
  return {Density::normal(0, 1), law.mean(), with_columns(factor, 1)};
}

}  // namespace

double wasserstein(const DiscreteMeasure& a, const DiscreteMeasure& b, double p) {
  check(p, a.dimension(), b.dimension());
  return a.dimension() == 1 ? monotone_distance(a, b, p)
                            : optimal_transport(a, b, {.p = p}).distance;
}

double wasserstein(const LineMeasure& a, const LineMeasure& b, double p) {
  return quantile_distance(a, b, p).value;
}

double wasserstein(const DiscreteMeasure& a, const Density& b, double p) {
  check(p, a.dimension(), 1);
  // Atom k takes the mass between the cuts k − 1 and k, each found from the nearer tail.
  const std::vector<LineOrder::Atom> atoms = LineOrder(a).atoms;
  const auto weight = [&](Index k) { return a.weights()[atoms[k].index]; };
  Vector above = Vector::Zero(std::ssize(atoms));
  for (Index k = above.size() - 1; k > 0; --k) above[k - 1] = above[k] + weight(k);
  std::vector<double> cuts;
  double below = 0;
  for (Index k = 0; k + 1 < above.size(); ++k) {
    below += weight(k);
    cuts.push_back(below < 0.5 ? b.quantile(below) : b.upper_quantile(above[k]));
  }
  const auto gap = [&](double x) {
    return std::abs(x - atoms[std::ranges::upper_bound(cuts, x) - cuts.begin()].position);
  };
  std::vector<double> kinks = cuts;
  for (const auto& atom : atoms) kinks.push_back(atom.position);
  const double unit =
      std::max({gap(b.quantile(0.01)), gap(b.quantile(0.5)), gap(b.quantile(0.99))});
  const double rounding = 8 * p * epsilon * a.points().row(0).cwiseAbs().dot(a.weights()) / unit;
  const auto cost = [&](double x) { return std::pow(gap(x) / unit, p); };
  return unit *
         std::pow(b.expectation(cost, {.relative_tolerance = 1e-13 + rounding}, kinks), 1 / p);
}

double wasserstein(const LineMeasure& a, const CurveMeasure& b, double p) {
  const auto& panels = b.latent.panels();
  const Vector centre = b.point(b.latent.quantile(0.5));
  check(p, a.dimension(), centre.size());
  wasserstein_requires.that(p == 2 || a.dimension() == 1, "p", p,
                            "2 for a curve in more than one dimension");
  double previous = -infinity;
  for (const Panel& panel : panels) {
    const double along = a.direction().dot(b.point(panel.lower));
    if (along < previous) {
      wasserstein_requires.fail("the curve must not turn back along the line, but does near " +
                                to_text(panel.lower, 6));
    }
    previous = along;
  }
  return quantile_distance(
             {.a = a.latent(),
              .b = b.latent,
              .opposed = false,
              .gap = [&](double z, double w) { return (a.point(z) - b.point(w)).hypotNorm(); },
              .speed_a = a.direction().hypotNorm(),
              .speed_b = (b.point(b.latent.quantile(0.75)) - centre).hypotNorm() /
                         (b.latent.quantile(0.75) - b.latent.quantile(0.5)),
              .offset = centre.hypotNorm()},
             p)
      .value;
}

double wasserstein(const Gaussian& a, const Gaussian& b, double p) {
  check(p, a.dimension(), b.dimension());
  const double shift = (a.mean() - b.mean()).hypotNorm();
  const Index columns = std::max(a.factor().cols(), b.factor().cols());
  const Matrix factor_a = with_columns(a.factor(), columns);
  const Matrix factor_b = with_columns(b.factor(), columns);
  if (factor_a == factor_b) return shift;
  if (p != 2) return wasserstein(as_line_measure(a, p), as_line_measure(b, p), p);
  const Svd svd = thin_svd(factor_b.stableNormalized().transpose() * factor_a.stableNormalized());
  const Matrix rotation = svd.u * svd.v.transpose();
  return std::hypot(shift, (factor_a - factor_b * rotation).reshaped().stableNorm());
}

}  // namespace bayescheck
