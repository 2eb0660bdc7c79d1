#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/measure/gaussian.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck {
namespace {

constexpr Require gaussian_requires("Gaussian");

void require_regular(Index first_dependent_row, Index dimension) {
  if (first_dependent_row == dimension) return;
  gaussian_requires.fail(fmt::format(
      "the covariance must not be singular, but component {} has no variance of its own",
      first_dependent_row));
}

}  // namespace

Gaussian::Gaussian(Vector mean, const Matrix& covariance) {
  gaussian_requires.size("the number of rows of covariance", covariance.rows(), mean.size());
  gaussian_requires.size("the number of columns of covariance", covariance.cols(), mean.size());
  gaussian_requires.non_negative("the diagonal of covariance", covariance.diagonal());
  *this = covariance == Matrix(covariance.diagonal().asDiagonal())
              ? from_spectrum(std::move(mean), covariance.diagonal())
              : from_factor(std::move(mean),
                            covariance_factor(covariance, gaussian_requires, "covariance"));
}

Gaussian::Gaussian(double mean, double variance) : Gaussian(scalar(mean), scalar(variance)) {}

Gaussian::Gaussian(Vector mean, Matrix factor, bool diagonal)
    : mean_(std::move(mean)), diagonal_(diagonal), factor_(std::move(factor)) {
  gaussian_requires.some("the size of mean", mean_.size());
  gaussian_requires.size("the number of rows of factor", factor_.rows(), mean_.size());
  gaussian_requires.finite("mean", mean_);
  gaussian_requires.finite("factor", factor_);
}

Gaussian Gaussian::from_factor(Vector mean, Matrix factor) {
  return {std::move(mean), std::move(factor), false};
}

Gaussian Gaussian::from_spectrum(Vector mean, const Vector& variances) {
  gaussian_requires.size("the number of variances", variances.size(), mean.size());
  gaussian_requires.non_negative("variances", variances);
  return {std::move(mean), variances.cwiseSqrt(), true};
}

Gaussian Gaussian::standard(Index dimension) {
  gaussian_requires.some("dimension", dimension);
  return from_spectrum(Vector::Zero(dimension), Vector::Ones(dimension));
}

Matrix Gaussian::factor() const {
  return diagonal_ ? Matrix(factor_.col(0).asDiagonal()) : factor_;
}

Matrix Gaussian::covariance() const {
  return diagonal_ ? Matrix(variances().asDiagonal()) : Matrix(factor_ * factor_.transpose());
}

Vector Gaussian::variances() const {
  return factor_.rowwise().squaredNorm();
}

Gaussian Gaussian::recentred(Vector mean, double scale) const {
  return {std::move(mean), std::abs(scale) * factor_, diagonal_};
}

Gaussian Gaussian::marginal(const std::vector<Index>& components) const {
  for (const Index i : components) {
    gaussian_requires.between("a component", static_cast<double>(i), 0,
                              static_cast<double>(dimension() - 1));
  }
  return {mean_(components), factor_(components, Eigen::indexing::all), diagonal_};
}

Vector Gaussian::sample(Random& random) const {
  if (diagonal_) {
    Vector x = random.normal(dimension());
    x = mean_ + factor_.col(0).cwiseProduct(x);
    return x;
  }
  Vector x = mean_;
  for (const auto& column : factor_.colwise()) x += random.normal() * column;
  return x;
}

Matrix Gaussian::sample(Random& random, Index count) const {
  gaussian_requires.at_least("count", static_cast<double>(count), 0);
  Matrix draws = random.normal(diagonal_ ? dimension() : factor_.cols(), count);
  if (diagonal_) {
    draws.array().colwise() *= factor_.col(0).array();
  } else {
    draws = product(factor_, draws);
  }
  draws.colwise() += mean_;
  return draws;
}

Matrix Gaussian::whiten(const Matrix& points) const {
  gaussian_requires.size("the dimension of the points", points.rows(), dimension());
  if (diagonal_) {
    require_regular(
        std::ranges::find(factor_.data(), factor_.data() + dimension(), 0) - factor_.data(),
        dimension());
    return (points.colwise() - mean_).array().colwise() / factor_.col(0).array();
  }
  const Matrix lower = triangular_factor(factor_);
  require_regular(independent_rows(lower), dimension());
  return lower.triangularView<Eigen::Lower>().solve(points.colwise() - mean_);
}

Gaussian::Coordinates Gaussian::coordinates() const {
  const Vector sd = variances().cwiseSqrt();
  const Vector inverse_sd = (sd.array() > 0).select(sd.cwiseInverse(), 0);
  if (diagonal_) {
    std::vector<Index> kept;
    for (Index i = 0; i < dimension(); ++i) {
      if (sd[i] > 0) kept.push_back(i);
    }
    return {[=, mean = mean_](const Vector& x) -> Vector {
              return inverse_sd.cwiseProduct(x - mean)(kept);
            },
            [=, mean = mean_](const Vector& z) {
              Vector x = mean;
              x(kept) += sd(kept).cwiseProduct(z);
              return x;
            }};
  }
  // With rows of unit length, the rank does not depend on units.
  const Svd svd = thin_svd(inverse_sd.asDiagonal() * factor_);
  const Index rank = (svd.values.array() > 1e-13 * std::sqrt(dimension())).count();
  const Matrix inverse = svd.values.head(rank).cwiseInverse().asDiagonal() *
                         svd.u.leftCols(rank).transpose() * inverse_sd.asDiagonal();
  const Matrix root = sd.asDiagonal() * svd.u.leftCols(rank) * svd.values.head(rank).asDiagonal();
  return {[inverse, mean = mean_](const Vector& x) -> Vector { return inverse * (x - mean); },
          [root, mean = mean_](const Vector& z) -> Vector { return mean + root * z; }};
}

double Gaussian::log_density(const Vector& x) const {
  const double squares = whiten(x).squaredNorm();
  const Vector pivots = diagonal_ ? Vector(factor_) : triangular_factor(factor_).diagonal();
  return -(squares + static_cast<double>(dimension()) * std::log(2 * std::numbers::pi)) / 2 -
         pivots.array().log().sum();
}

}  // namespace bayescheck
