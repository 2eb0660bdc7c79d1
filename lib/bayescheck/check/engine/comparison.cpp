#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck::judging {

void require_shape(const std::string& what, const Matrix& answer, Index rows, Index columns) {
  if (answer.rows() == rows && answer.cols() == columns) return;
  throw std::length_error(fmt::format("{} must be {} × {}, but is {} × {}", what, rows, columns,
                                      answer.rows(), answer.cols()));
}

std::optional<Finding> compare(const std::string& what, const Matrix& observed,
                               const Matrix& expected, const Matrix& scales, double tolerance) {
  require_shape(what, observed, expected.rows(), expected.cols());
  const auto relative = [](double gap, double scale) {
    return std::isnan(gap) ? infinity : gap == 0 ? 0 : std::abs(gap) / scale;
  };
  Index i = 0;
  Index j = 0;
  if ((observed - expected).binaryExpr(scales, relative).maxCoeff(&i, &j) <= tolerance) {
    return std::nullopt;
  }
  const std::string place = expected.size() == 1   ? ""
                            : expected.cols() == 1 ? fmt::format(", entry [{}]", i)
                                                   : fmt::format(", entry [{}, {}]", i, j);
  return Finding{what + place, expected(i, j), observed(i, j),
                 std::isfinite(observed(i, j)) ? "" : "The answer is not a finite number."};
}

Vector mean_scales(const Vector& mean, const Matrix& covariance) {
  return mean.cwiseAbs() + covariance.diagonal().cwiseAbs().cwiseSqrt();
}

Matrix covariance_scales(const Matrix& covariance) {
  const Vector sd = covariance.diagonal().cwiseAbs().cwiseSqrt();
  return sd * sd.transpose();
}

std::string excludes_relative_error(double tolerance) {
  return "a relative error above " + to_text(tolerance) + " on them";
}

}  // namespace bayescheck::judging
