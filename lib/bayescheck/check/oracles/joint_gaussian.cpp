#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bayescheck {
namespace {

using Real = boost::multiprecision::cpp_bin_float_50;

constexpr Require require("condition_jointly");
constexpr double turn = 2 * std::numbers::pi;

// Consecutive variables of the joint law.
struct Block {
  Index first;
  Index size;
};

class JointGaussian {
 public:
  // Appends matrix·g(block) + N(0, noise), with g replaced by its tangent at the block's mean.
  Block append(const Matrix& matrix, Link link, const Block& block, const Matrix& noise) {
    require.size("the number of columns of a matrix", matrix.cols(), block.size);
    require.size("the number of rows of a covariance", noise.rows(), matrix.rows());
    require.size("the number of columns of a covariance", noise.cols(), matrix.rows());
    const Vector at = mean(block);
    const Vector values = apply_link(link, at);
    const Matrix tangent = matrix * link_slopes(link, at).asDiagonal();
    const Block added{std::ssize(mean_), matrix.rows()};
    for (Index i = 0; i < added.size; ++i) {
      Real centre = 0;
      std::vector<Real> row(added.first + i + 1);
      for (Index k = 0; k < block.size; ++k) {
        centre +=
            matrix(i, k) * (link == Link::identity ? mean_[block.first + k] : Real(values[k]));
        for (Index j = 0; j < added.first + i; ++j) {
          row[j] += tangent(i, k) * entry(block.first + k, j);
        }
      }
      for (Index k = 0; k < block.size; ++k) row.back() += tangent(i, k) * row[block.first + k];
      for (Index j = 0; j <= i; ++j) row[added.first + j] += noise(i, j);
      mean_.push_back(centre);
      lower_.push_back(std::move(row));
    }
    return added;
  }

  void shift(const Block& block, const Vector& by) {
    for (Index i = 0; i < block.size; ++i) mean_[block.first + i] += by[i];
  }

  // Forgets all that comes before the last block.
  void keep_only(Block& last) {
    mean_.erase(mean_.begin(), mean_.begin() + last.first);
    lower_.erase(lower_.begin(), lower_.begin() + last.first);
    for (std::vector<Real>& row : lower_) row.erase(row.begin(), row.begin() + last.first);
    last.first = 0;
  }

  // Conditions on the last variable and drops it. Returns the log-density of its value.
  double observe_last(double value) {
    const std::vector<Real> row = std::move(lower_.back());
    const Real surprise = value - mean_.back();
    lower_.pop_back();
    mean_.pop_back();
    if (std::isnan(value)) return 0;
    const Real& variance = row.back();
    require.positive("the variance of a datum", static_cast<double>(variance));
    for (std::size_t i = 0; i < mean_.size(); ++i) {
      const Real regression = row[i] / variance;
      mean_[i] += regression * surprise;
      for (std::size_t j = 0; j <= i; ++j) lower_[i][j] -= regression * row[j];
    }
    return -(static_cast<double>(surprise * surprise / variance) +
             std::log(2 * std::numbers::pi * static_cast<double>(variance))) /
           2;
  }

  [[nodiscard]] Vector mean(const Block& block) const {
    return Vector::NullaryExpr(
        block.size, [&](Index i) { return static_cast<double>(mean_[block.first + i]); });
  }

  [[nodiscard]] Matrix covariance(const Block& block) const {
    return Matrix::NullaryExpr(block.size, block.size, [&](Index i, Index j) {
      return static_cast<double>(entry(block.first + i, block.first + j));
    });
  }

 private:
  [[nodiscard]] const Real& entry(Index i, Index j) const {
    return i >= j ? lower_[i][j] : lower_[j][i];
  }

  std::vector<Real> mean_;
  std::vector<std::vector<Real>> lower_;  // of the covariance
};

}  // namespace

FilterAnswer condition_jointly(const FilterProblem& problem, Index most_smoothed) {
  JointGaussian joint;
  Block state = joint.append(Matrix(problem.mean.size(), 0), Link::identity, {0, 0}, problem.cov);
  joint.shift(state, problem.mean);
  FilterAnswer answer;
  std::vector<Block> states;
  double loglik = 0;
  const Index steps = std::ssize(problem.steps);
  const Index kept = state.size * steps <= most_smoothed
                         ? steps
                         : std::min(steps, std::max<Index>(2, 60 / state.size));
  const std::vector<bool>& angles = problem.angles.y;
  for (Index t = 0; t < steps; ++t) {
    const FilterStep& step = problem.steps[t];
    require.size("the size of y", step.y.size(), step.H.rows());
    if (!angles.empty()) require.size("the size of angles.y", std::ssize(angles), step.y.size());
    state = joint.append(step.F, problem.link, state, step.Q);
    joint.shift(state, problem.push(t));
    if (t <= steps - kept) joint.keep_only(state);
    if (t >= steps - kept) states.push_back(state);
    const Vector forecast = joint.mean(joint.append(step.H, problem.link, state, step.R));
    for (Index i = step.y.size(); i-- > 0;) {
      const double turns =
          !angles.empty() && angles[i] ? std::round((step.y[i] - forecast[i]) / turn) : 0;
      loglik += joint.observe_last(step.y[i] - turns * turn);
    }
    answer.means.push_back(joint.mean(state));
    answer.covs.push_back(joint.covariance(state));
  }
  answer.loglik = loglik;
  if (problem.link != Link::identity) return answer;
  answer.smoothed_means.resize(steps - states.size());
  answer.smoothed_covs.resize(steps - states.size());
  for (const Block& block : states) {
    answer.smoothed_means.push_back(joint.mean(block));
    answer.smoothed_covs.push_back(joint.covariance(block));
  }
  return answer;
}

MeanAndCovariance condition_once(const MeanAndCovariance& prior, const Matrix& h, const Matrix& r,
                                 const Vector& y) {
  const Index n = prior.mean.size();
  const FilterAnswer answer =
      condition_jointly({prior.mean,
                         prior.cov,
                         Link::identity,
                         {{Matrix::Identity(n, n), Matrix::Zero(n, n), h, r, y}}});
  return {answer.means[0], answer.covs[0]};
}

}  // namespace bayescheck
