#include "detail.hpp"
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

constexpr const char* unlike_an_update =
    "The members do not move by K(y + ε − Hx), each for its own x and ε.";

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

// Centred columns of N(0, 1) give one fewer that are independent.
Matrix contrasts(const Matrix& centred) {
  const Index last = centred.cols() - 1;
  return centred.leftCols(last).colwise() - centred.col(last) / (1 + std::sqrt(centred.cols()));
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
  means_ = squared_means_ = squares_ = Vector::Zero(whitener_.rows());
  for (Index k = 1; k <= means_.size(); ++k) {
    directions_.names.push_back(means_.size() == 1
                                    ? "the whitened perturbations"
                                    : fmt::format("the whitened perturbations in direction {}", k));
  }
  directions_ = Layout(directions_.names);
  features_ = features_of(directions_, true);
  features_.resize(2 * means_.size());  // directions overlap, so they are not pooled
  for (Index k = 0; k < means_.size(); ++k) {
    features_.push_back({Feature::far, {directions_.names[k], k, 1}});
  }
}

// After the features come, for each direction, the products with the forecast and with the member
// before.
Scores Perturbations::scores() const {
  const auto n = static_cast<double>(expected_.cols());
  const double slack = std::min(slack_, 0.9);
  const Misfit widest{slack, (begins_centred_ ? std::sqrt(n / (n - 1)) : 1) + slack};
  Scores all = scores_of(features_, directions_, true);
  for (Index k = 0; k < std::ssize(all); ++k) {
    all[k].allowed = allowed_means(features_[k].kind, {slack, 1 - slack}, widest);
  }
  for (Index k = 0; k < means_.size(); ++k) set_effects(all, directions_, k, Sensitivity{});
  for (const char* other : {"the forecast", "those of the member before"}) {
    for (const std::string& name : directions_.names) {
      all.push_back({.name = fmt::format("the correlation of {} with {}", name, other),
                     .allowed = {-slack, slack},
                     .tier = 3});
    }
  }
  return all;
}

std::variant<Matrix, Fail> Perturbations::score(const Matrix& members) {
  if (!members.allFinite()) {
    return Fail{{"a member", not_a_number, not_a_number, "A member is not a finite number."}};
  }
  const Matrix rest = members - expected_;
  const double off_range =
      (rest - product(range_, product(Matrix(range_.transpose()), rest))).cwiseAbs().maxCoeff();
  if (!(off_range <= rounding_)) {
    return Fail{
        {"a member's distance from where the gain can take it", 0, off_range, unlike_an_update}};
  }
  Matrix white = product(whitener_, rest);
  const Vector mean = white.rowwise().mean();
  const bool is_centred = (mean.array().abs() <= slack_).all();
  if (++updates_ == 1) begins_centred_ = is_centred;
  total_rest_ += rest.rowwise().mean();
  means_ += mean;
  squared_means_ += mean.cwiseAbs2();
  squares_ += (white.colwise() - mean).rowwise().squaredNorm();

  Matrix anomaly = anomaly_.transpose();
  if (is_centred) {
    white = contrasts(white.colwise() - mean);
    anomaly = contrasts(anomaly);
  }
  const Matrix ranks = white.unaryExpr(&normal_cdf);
  const Matrix v = 2 * ranks.array() - 1;
  const Index d = v.rows();
  const Index n = v.cols();
  Matrix values = Matrix::Zero(std::ssize(features_) + 2 * d, n);
  values.topRows(std::ssize(features_)) =
      values_of(features_, ranks).colwise() - normal_means(features_, {});
  values.bottomRows(2 * d).topRows(d) =
      v * (2 * std::sqrt(n) / 3 * anomaly).array().tanh().matrix().asDiagonal();
  values.bottomRightCorner(d, n - 1) = v.leftCols(n - 1).cwiseProduct(v.rightCols(n - 1));
  return values;
}

bool Perturbations::fit(const std::vector<Matrix>& updates) {
  Scores all;
  std::optional<Evidence> evidence;
  for (const Matrix& members : updates) {
    const auto values = score(members);
    if (std::holds_alternative<Fail>(values)) return false;
    if (std::get<Matrix>(values).size() == 0) continue;
    if (!evidence) evidence.emplace(all = scores(), 1e-3);
    evidence->add(std::get<Matrix>(values));
    if (evidence->shows_a_fault()) return false;
  }
  return true;
}

Finding Perturbations::describe(const Evidence& evidence) const {
  const auto n = static_cast<double>(expected_.cols());
  const Index k = evidence.suspects()[0];
  Finding finding{evidence.name(k), 0, evidence.test().mean(k), unlike_an_update};
  const Index row = k < std::ssize(features_) ? features_[k].rows.first : 0;
  const double mean = means_[row] / updates_;
  const double variance = squares_[row] / updates_ / (n - 1);
  const Eigen::ArrayXd shared = squared_means_ / updates_ - (means_ / updates_).cwiseAbs2();
  const bool is_unspread = squares_.maxCoeff() < updates_ * n * (1e-6 + square(slack_));
  if (is_unspread && (begins_centred_ || (shared > 0.1).all())) {
    return {"the variance of " + directions_.names[row],
            1,
            variance,
            "",
            {},
            "",
            true,
            begins_centred_ ? "the observations are not perturbed"
                            : "all members share one perturbation"};
  }
  if (k >= std::ssize(features_)) return finding;
  if (square(mean) * updates_ > square(3.5) * std::max(shared[row], square(slack_))) {
    const double ratio = 1 + total_rest_.dot(increment_) / updates_ / increment_.squaredNorm();
    return {"the mean of " + finding.check, 0, mean,
            "The mean of the members is wrong: its move towards the data is " +
                describe_ratio(ratio) + "."};
  }
  if (square(variance - 1) * updates_ * (n - 1) / 2 < square(3.5)) {
    return {"a score of the shape of " + finding.check, 0, finding.observed,
            "The perturbations are not normal, though their variance may be right."};
  }
  return {
      "the variance of " + finding.check, 1, variance,
      "In one direction the variance of the perturbations is " + describe_ratio(variance) + "."};
}

}  // namespace bayescheck::judging
