#include <bayescheck/check/oracles/detail/comparison.hpp>

#include <fmt/format.h>

namespace bayescheck::reference {
namespace {

using Cause = Failure::Cause;
constexpr double tolerance = 1e-6;

}  // namespace

std::string Failure::text() const {
  const std::string what = fmt::format("step {}: {}", step + 1,
                                       cause == Cause::singular ? "the innovation covariance"
                                       : state ? fmt::format("state {}", *state + 1)
                                               : "the log-likelihood");
  if (cause == Cause::singular) {
    return what + " is singular: some datum has no variance of its own. Give it some in R, or "
                  "leave it out";
  }
  if (cause == Cause::rounding) {
    return what + " cannot be known to 1e-6 of an sd. It hangs on the last digits of a singular "
                  "cov, Q or R, or on more than 400 digits. Add some variance to the diagonal";
  }
  return what + " overflows" +
         (state ? ": no double holds its mean or its variance. If it is unstable, observe it or "
                  "leave it out"
                : ": the datum is too far from its forecast");
}

// An exact datum leaves an sd of 0, of which no error is a small share. The process noise that
// first reaches each state then sets its scale.
Comparison::Comparison(const ConstantModel& model, bool has_exact_data, bool covariances)
    : covariances_(covariances), least_sd_(Vector::Zero(model.mean.size())), sd_(least_sd_) {
  Matrix reached = model.Q;
  for (Index k = 0;
       has_exact_data && k < sd_.size() && reached.allFinite() && least_sd_.minCoeff() == 0; ++k) {
    least_sd_ =
        (least_sd_.array() > 0).select(least_sd_, 1e-4 * reached.diagonal().cwiseAbs().cwiseSqrt());
    reached = product(product(model.F, reached), model.F.transpose());
  }
  least_sd_ = least_sd_.cwiseMax(1e-150);
}

void Trace::resize(Index dimension, const Matrix& data) {
  states.resize(dimension * (dimension + 1), data.cols());
  white.resizeLike(data);
  log_likelihoods.resize(data.cols());
}

std::optional<Failure> Comparison::compare_states(const Both<Trace>& traces, Index column,
                                                  Estimates& estimates) {
  const Index n = sd_.size();
  const Index step = estimates.first + column;
  const auto run = Matrix::Map(&traces[0].states(0, column), n, n + 1);
  const auto twin = Matrix::Map(&traces[1].states(0, column), n, n + 1);
  const auto a = run.leftCols(n);
  const auto b = twin.leftCols(n);
  for (Index i = 0; i < n; ++i) {
    const double variance = a.row(i).squaredNorm();
    const double mean = estimates.means(i, column) = run(i, n);
    if (std::isinf(variance) || std::isinf(mean)) return Failure{Cause::overflow, step, i};
    sd_[i] = std::max(estimates.sds(i, column) = std::sqrt(variance), least_sd_[i]);
    const bool agree =
        std::abs(twin(i, n) - mean) <= tolerance * sd_[i] + epsilon * std::abs(mean) &&
        std::abs(b.row(i).squaredNorm() - variance) <= 2 * tolerance * square(sd_[i]);
    if (!agree) return Failure{Cause::rounding, step, i};
  }
  if (!covariances_) return std::nullopt;
  const Matrix covariance = a * a.transpose();
  const Matrix gaps = (b * b.transpose() - covariance).cwiseQuotient(sd_ * sd_.transpose());
  Index i = 0;
  if (gaps.cwiseAbs().rowwise().maxCoeff().maxCoeff(&i) > 2 * tolerance) {
    return Failure{Cause::rounding, step, i};
  }
  estimates.covariances.col(column) = Matrix(covariance.selfadjointView<Eigen::Lower>()).reshaped();
  return std::nullopt;
}

std::optional<Failure> Comparison::compare(const Both<Trace>& traces, Index first,
                                           Estimates& estimates) {
  const Index n = sd_.size();
  const Index count = traces[0].states.cols();
  estimates = {first, Matrix(n, count), Matrix(n, count), Matrix(covariances_ ? n * n : 0, count),
               traces[0].white};
  for (Index t = 0; t < count; ++t) {
    const long double run = traces[0].log_likelihoods[t];
    const long double twin = traces[1].log_likelihoods[t];
    if (std::isnan(run)) return Failure{Cause::singular, first + t, {}};
    if (const auto failure = compare_states(traces, t, estimates)) return failure;
    if (!(std::abs(twin - run) <= tolerance + 1e-11 * std::abs(run))) {
      return Failure{Cause::rounding, first + t, {}};
    }
    if (std::abs(run) > std::numeric_limits<double>::max()) {
      return Failure{Cause::overflow, first + t, {}};
    }
  }
  return std::nullopt;
}

}  // namespace bayescheck::reference
