// A sampler's ends against a Gaussian posterior, and its gradients against the right ones.

#include "detail.hpp"
#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck::judging {

std::vector<TestResult> test_ends(const Probe& probe, double level) {
  const Gaussian& posterior = *probe.target.posterior();
  const Matrix& ends = probe.moved.ends;
  const Index d = ends.rows();
  if (d == 1) return test_law(probe.moved, posterior, level);
  std::vector<TestResult> results = has_many_dimensions(probe.problem)
                                        ? test_gaussian(ends, posterior, level / 3)
                                        : test_law(probe.moved, posterior, level / 3);
  const auto add = [&](const Matrix& sample, const Gaussian& law, double share,
                       const std::string& of) {
    for (const TestResult& test : test_gaussian(sample, law, share)) {
      results.emplace_back(test).statistic += of;
    }
  };
  add(posterior.whiten(ends).reshaped(1, ends.size()), Gaussian(0, 1), level / 3,
      " of all components");
  for (Index i = 0; i < d; ++i) {
    add(ends.row(i), posterior.marginal({i}), level / 3 / static_cast<double>(d),
        fmt::format(" of x{}", i + 1));
  }
  return results;
}

Finding difference_of_ends(const Probe& probe, const TestResult& failure, Random random) {
  const Gaussian& posterior = *probe.target.posterior();
  const Matrix& ends = probe.moved.ends;
  const Index d = ends.rows();
  const auto n = static_cast<double>(ends.cols());
  const Vector mean = ends.rowwise().mean();
  const Matrix centred = ends.colwise() - mean;
  const Matrix observed = product(centred, Matrix(centred.transpose())) / n;
  const Matrix expected = posterior.covariance();
  const Eigen::ArrayXd ratios = observed.diagonal().cwiseQuotient(expected.diagonal());
  const Names names = d == 1 ? Names{"the states"} : component_names(d);

  Finding finding{"the " + failure.statistic, failure.expected, failure.observed, ""};
  double strongest = fitting_score;
  const auto consider = [&](double score, const Finding& difference) {
    if (std::abs(score) > strongest) {
      std::tie(strongest, finding) = std::pair(std::abs(score), difference);
    }
  };
  const auto correlation = [](const Matrix& c, Index i, Index j) {
    return c(i, j) / std::sqrt(c(i, i) * c(j, j));
  };
  for (Index i = 0; i < d; ++i) {
    consider((mean[i] - posterior.mean()[i]) * std::sqrt(n / expected(i, i)),
             {"the mean of " + names[i], posterior.mean()[i], mean[i],
              describe_mean_error(scalar(mean[i]), scalar(posterior.mean()[i]),
                                  scalar(expected(i, i)))});
    consider(std::log(ratios[i]) * std::sqrt(n / 2),
             {"the variance of " + names[i], expected(i, i), observed(i, i),
              "It is " + describe_ratio(ratios[i]) + "."});
    for (Index j = 0; j < i; ++j) {
      const double right = correlation(expected, i, j);
      const double seen = correlation(observed, i, j);
      consider((std::atanh(seen) - std::atanh(right)) * std::sqrt(n),
               {fmt::format("the correlation of {} and {}", names[j], names[i]), right, seen, ""});
    }
  }
  if (has_many_dimensions(probe.problem) || strongest == fitting_score) {
    consider(std::log(ratios.mean()) * std::sqrt(n * static_cast<double>(d) / 2),
             {"the average variance of the components", expected.diagonal().mean(),
              observed.diagonal().mean(), "It is " + describe_ratio(ratios.mean()) + "."});
  }
  if (strongest == fitting_score) {
    const Matrix exact = posterior.sample(random, ends.cols());
    for (Index i = 0; i < d; ++i) {
      const auto [quantile, score] = quantile_gap(ends.row(i), exact.row(i), names[i]);
      consider(score, quantile);
    }
  }
  return finding;
}

std::optional<Finding> wrong_gradient(const Matrix& starts, const Matrix& observed,
                                      const Matrix& expected, double tolerance) {
  require_shape("the gradients", observed, expected.rows(), expected.cols());
  const Matrix scales = expected.cwiseAbs().colwise() + expected.cwiseAbs().rowwise().mean().eval();
  const auto right =
      ((observed - expected).array().abs() <= tolerance * scales.array()).colwise().all().eval();
  const Index k = std::find(right.begin(), right.end(), false) - right.begin();
  if (k == right.size()) return std::nullopt;
  const std::string place = starts.rows() > 3 ? "a start" : to_text(Vector(starts.col(k)));
  return compare("the gradient of the log posterior at " + place, observed.col(k), expected.col(k),
                 scales.col(k), tolerance);
}

}  // namespace bayescheck::judging
