#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck::judging {

void require_shape(const std::string& what, const Matrix& answer, Index rows, Index columns) {
  if (answer.rows() == rows && answer.cols() == columns) return;
  throw WrongAnswer(fmt::format("{} must be {} × {}, but is {} × {}", what, rows, columns,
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
                            : expected.cols() == 1 ? fmt::format(", entry [{}]", i + 1)
                                                   : fmt::format(", entry [{}, {}]", i + 1, j + 1);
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

std::string describe_ratio(double ratio) {
  if (!(std::abs(ratio - 1) < 0.5)) return to_text(ratio, 3) + " times the right one";
  return to_text(100 * std::abs(ratio - 1), 2) + (ratio > 1 ? "% too large" : "% too small");
}

std::string describe_mean_error(const Vector& observed, const Vector& expected,
                                const Matrix& covariance) {
  const Eigen::ArrayXd gaps = observed - expected;
  const Eigen::ArrayXd errors =
      (gaps == 0).select(0, gaps / covariance.diagonal().array().abs().sqrt());
  Index i = 0;
  const double largest = errors.abs().maxCoeff(&i);
  return fmt::format("It is {} sd too {}{}.", to_text(largest, 2), errors[i] > 0 ? "high" : "low",
                     errors.size() == 1 ? "" : fmt::format(" in component {}", i + 1));
}

std::string describe_covariance_error(const Matrix& observed, const Matrix& expected,
                                      double tolerance) {
  const auto is = [&](const Matrix& other) {
    return !compare("", observed, other, covariance_scales(other), tolerance);
  };
  const Eigen::ArrayXd ratios = observed.diagonal().cwiseQuotient(expected.diagonal());
  Index i = 0;
  const double furthest = (ratios - 1).abs().maxCoeff(&i);
  if (!is(observed.transpose())) return "It is not symmetric.";
  if (is(ratios[i] * expected)) return "It is " + describe_ratio(ratios[i]) + ".";
  if (furthest <= tolerance) return "Its variances are right, but its correlations are not.";
  return fmt::format("Its variance in component {} is {}.", i + 1, describe_ratio(ratios[i]));
}

}  // namespace bayescheck::judging
