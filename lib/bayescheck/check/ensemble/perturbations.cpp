#include "detail.hpp"
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

Matrix axes_and_diagonals(Index size) {
  Matrix directions = Matrix::Zero(size * size, size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < size; ++j) {
      directions(i * size + j, i) = i == j ? 1 : 1 / std::numbers::sqrt2;
      if (i != j) directions(i * size + j, j) = (i < j ? 1 : -1) / std::numbers::sqrt2;
    }
  }
  return directions;
}

}  // namespace

Perturbations::Perturbations(const AnalysisProblem& problem, const Matrix& gain, double tolerance) {
  const Matrix innovations = (-product(problem.H, problem.members)).colwise() + problem.y;
  const Matrix increments = product(gain, innovations);
  increment_ = increments.rowwise().mean();
  expected_ = problem.members + increments;
  anomaly_ = thin_svd(innovations.colwise() - innovations.rowwise().mean().eval()).v.col(0);

  // A direction with less noise than a hundred roundings is left out, and must show no more than
  // that.
  const Svd noise = thin_svd(product(gain, Gaussian(problem.y, problem.R).factor()));
  rounding_ = tolerance * increments.norm() / std::sqrt(increments.cols()) +
              std::min(tolerance, 1e-14) * problem.members.cwiseAbs().maxCoeff();
  const Index rank =
      (noise.values.array() > std::min(100 * rounding_, noise.values[0] / 2)).count();
  range_ = noise.u.leftCols(rank);
  whitener_ =
      product(axes_and_diagonals(rank),
              Matrix(noise.values.head(rank).cwiseInverse().asDiagonal() * range_.transpose()));
  slack_ = rank > 0 ? rounding_ / noise.values[rank - 1] : 0;
  rounding_ += 20 * noise.values.tail(noise.values.size() - rank).sum();
  total_rest_ = Vector::Zero(gain.rows());
  means_ = squared_means_ = squares_ = correlations_ = Vector::Zero(whitener_.rows());
}

void Perturbations::add(const Matrix& members) {
  const Matrix rest = members - expected_;
  const double off_range =
      (rest - product(range_, product(Matrix(range_.transpose()), rest))).cwiseAbs().maxCoeff();
  off_range_ = members.allFinite() && !std::isnan(off_range_) ? std::max(off_range_, off_range)
                                                              : not_a_number;
  const Matrix white = product(whitener_, rest);
  const Vector mean = white.rowwise().mean();
  updates_ += 1;
  total_rest_ += rest.rowwise().mean();
  means_ += mean;
  squared_means_ += mean.cwiseAbs2();
  squares_ += (white.colwise() - mean).rowwise().squaredNorm();
  correlations_ += product(white, anomaly_);
}

bool Perturbations::centred() const {
  return (squared_means_.array() / updates_ <
          0.01 / static_cast<double>(expected_.cols()) + square(slack_))
      .all();
}

std::vector<TestResult> Perturbations::tests(double level) const {
  const auto n = static_cast<double>(expected_.cols());
  const double share = level / static_cast<double>(4 * std::max<Index>(means_.size(), 1));
  const double z = normal_upper_quantile(share / 2) / std::sqrt(updates_);
  const double degrees = updates_ * (n - 1);
  const Interval spread = chi_squared_interval(degrees, share / 2);
  const Interval likely = chi_squared_interval(degrees, 1 - stated_power);
  const double mean_spread = chi_squared_interval(updates_, share).highest / updates_;
  const double rescaling = centred() ? n / (n - 1) : 1;

  std::vector<TestResult> results{
      {"a member's distance from where the gain can take it", 0, off_range_, 0, rounding_, 0}};
  for (Index k = 0; k < means_.size(); ++k) {
    const std::string where = means_.size() == 1 ? "" : fmt::format(", in direction {}", k + 1);
    const auto add = [&](const char* name, double expected, double observed, double lowest,
                         double highest) {
      results.push_back({name + where, expected, observed, lowest, highest, share});
    };
    const double mean_square = squared_means_[k] / updates_;
    const double variance = squares_[k] / degrees;
    const double mean_limit = z / std::sqrt(n) + slack_;
    const double correlation_limit = z * std::sqrt(rescaling) + slack_ * std::sqrt(n);
    add("the mean of the whitened perturbations", 0, means_[k] / updates_, -mean_limit, mean_limit);
    results.back().moment = Moment::mean;
    results.back().detectable =
        mean_limit + normal_upper_quantile(1 - stated_power) / std::sqrt(updates_ * n);
    add("the mean square of their mean over the members", std::min(mean_square, 1 / n), mean_square,
        0, square(std::sqrt(mean_spread / n) + slack_));
    add("their correlation with the forecast", 0, correlations_[k] / updates_, -correlation_limit,
        correlation_limit);

    add("the variance of the whitened perturbations", std::clamp(variance, 1.0, rescaling),
        variance, square(std::max(std::sqrt(spread.lowest / degrees) - slack_, 0.0)),
        square(std::sqrt(rescaling * spread.highest / degrees) + slack_));
    results.back().moment = Moment::variance;
    results.back().detectable = results.back().highest * degrees / likely.lowest - 1;
  }
  return results;
}

void Perturbations::describe(Finding& finding) const {
  const auto n = static_cast<double>(expected_.cols());
  const std::vector<TestResult> results = tests(1e-3);
  const auto failed = [&](Moment moment) {
    return std::ranges::find_if(
        results, [&](const TestResult& test) { return test.moment == moment && !test.passed(); });
  };
  const bool unspread = means_.size() > 0 && results[0].passed() &&
                        squares_.maxCoeff() < updates_ * n * (1e-6 + square(slack_));
  const Eigen::ArrayXd shared = squared_means_ / updates_ - (means_ / updates_).cwiseAbs2();
  if (unspread && centred()) {
    finding.fault = "the observations are not perturbed";
  } else if (unspread && (shared > 0.1).all()) {
    finding.fault = "all members share one perturbation";
  } else if (failed(Moment::mean) != results.end()) {
    const double ratio = 1 + total_rest_.dot(increment_) / updates_ / increment_.squaredNorm();
    finding.diagnosis = "The mean of the members is wrong: its move towards the data is " +
                        describe_ratio(ratio) + ".";
  } else if (const auto test = failed(Moment::variance); test != results.end()) {
    finding.diagnosis = "The mean of the members is right, but in one direction the variance of "
                        "the perturbations is " +
                        describe_ratio(test->observed) + ".";
  } else {
    finding.diagnosis = "The members do not move by K(y + ε − Hx), each for its own x and ε.";
  }
}

}  // namespace bayescheck::judging
