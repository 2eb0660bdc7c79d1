#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/measure/gaussian.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <utility>

namespace bayescheck {
namespace {

Matrix invertible_factor(const Matrix& factor, const Require& require) {
  Matrix lower = triangular_factor(factor);
  if (const Index row = independent_rows(lower); row < lower.rows()) {
    require.fail(fmt::format(
        "the covariance must not be singular, but component {} has no variance of its own", row));
  }
  return lower;
}

}  // namespace

Gaussian::Gaussian(Vector mean, const Matrix& covariance) : mean_(std::move(mean)) {
  const Require require("Gaussian");
  require.finite("mean", mean_);
  require.size("the number of rows of covariance", covariance.rows(), dimension());
  factor_ = covariance_factor(covariance, require, "covariance");
}

Gaussian::Gaussian(double mean, double variance) : Gaussian(scalar(mean), scalar(variance)) {}

Gaussian Gaussian::from_factor(Vector mean, Matrix factor) {
  const Require require("Gaussian");
  require.some("the size of mean", mean.size());
  require.size("the number of rows of factor", factor.rows(), mean.size());
  require.finite("mean", mean);
  require.finite("factor", factor);
  Gaussian result;
  result.mean_ = std::move(mean);
  result.factor_ = std::move(factor);
  return result;
}

Matrix Gaussian::covariance() const {
  return factor_ * factor_.transpose();
}

Vector Gaussian::sample(Random& random) const {
  Vector x = mean_;
  for (const auto& column : factor_.colwise()) x += random.normal() * column;
  return x;
}

Matrix Gaussian::whiten(const Matrix& points) const {
  const Require require("Gaussian::whiten");
  require.size("the number of rows of points", points.rows(), dimension());
  const Matrix lower = invertible_factor(factor_, require);
  return lower.triangularView<Eigen::Lower>().solve(points.colwise() - mean_);
}

double Gaussian::log_density(const Vector& x) const {
  const Require require("Gaussian::log_density");
  require.size("the size of x", x.size(), dimension());
  const Matrix lower = invertible_factor(factor_, require);
  return whitened_log_density(lower.triangularView<Eigen::Lower>().solve(x - mean_), lower);
}

double whitened_log_density(const Vector& white, const Eigen::Ref<const Matrix>& lower) {
  return -white.squaredNorm() / 2 - lower.diagonal().array().log().sum() -
         static_cast<double>(white.size()) * std::log(2 * std::numbers::pi) / 2;
}

}  // namespace bayescheck
