#include <bayescheck/check/reference/comparison.hpp>

#include <fmt/format.h>

namespace bayescheck::reference {
namespace {

using Cause = Failure::Cause;
constexpr double tolerance = 1e-6;

}  // namespace

std::string Failure::text() const {
  const std::string what = state ? fmt::format("state {}", *state + 1) : "the log-likelihood";
  return fmt::format(
      "step {}: {}", step + 1,
      cause == Cause::overflow ? what + " overflows, since no double holds its value or its "
                                        "variance. If it is unstable, observe it or leave it out"
      : cause == Cause::singular
          ? "the innovation covariance is singular: some datum has no variance of its own. Give it "
            "some in R, or leave it out"
          : what + " cannot be known to 1e-6 of an sd. It hangs on the last digits of a singular "
                   "cov, Q or R, or on more than 400 digits. Add some variance to the diagonal");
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

std::optional<Failure> Comparison::record(const Grid<double>& run, const Grid<double>& twin,
                                          Index step, Estimates& estimates) {
  const Index n = run.rows;
  const Index column = step - estimates.first;
  const auto a = view(run).leftCols(n);
  const auto b = view(twin).leftCols(n);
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
  if (gaps.cwiseAbs().rowwise().maxCoeff().maxCoeff(&i) > 2 * tolerance)
    return Failure{Cause::rounding, step, i};
  estimates.covariances.col(column) = Matrix(covariance.selfadjointView<Eigen::Lower>()).reshaped();
  return std::nullopt;
}

std::optional<Failure> Comparison::compare(const Both<long double>& log_likelihoods, Index step) {
  const auto [run, twin] = log_likelihoods;
  if (std::isnan(run)) return Failure{Cause::singular, step, {}};
  if (!(std::abs(twin - run) <= tolerance + 1e-11 * std::abs(run)))
    return Failure{Cause::rounding, step, {}};
  if (std::abs(run) > std::numeric_limits<double>::max()) return Failure{Cause::overflow, step, {}};
  return std::nullopt;
}

}  // namespace bayescheck::reference
