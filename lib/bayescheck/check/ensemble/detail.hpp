#pragma once

#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/ensemble/judge.hpp>
#include <bayescheck/stats/exact_tests.hpp>

namespace bayescheck {

schema::Fields fields_of(AnalysisProblem& p);

namespace judging {

std::vector<Case> ensemble_cases(const JudgeOptions& options);

/// Σ(x − centre)(x − centre)ᵀ/(N − 1) over the N members.
Matrix scatter(const Matrix& members, const Vector& centre);

/// `fits` is asked about each faulty gain.
std::string known_gain_fault(const AnalysisProblem& problem,
                             const std::function<bool(const Matrix&)>& fits);

/// For the covariance of a square-root analysis whose mean is right.
std::string known_spread_fault(const AnalysisProblem& problem,
                               const std::function<bool(const Matrix&)>& fits);

/// Repeated stochastic updates of one forecast. Member i must be xᵢ + K(y − Hxᵢ) + K·εᵢ, so the
/// rest K·εᵢ can be recovered and whitened on the range of KRKᵀ. The tests allow for perturbations
/// that are plain, centred, or centred and rescaled by √(N/(N − 1)).
class Perturbations {
 public:
  Perturbations(const AnalysisProblem& problem, const Matrix& gain, double tolerance);

  void add(const Matrix& members);
  [[nodiscard]] std::vector<TestResult> tests(double level) const;

  /// Would this gain explain the members' mean?
  [[nodiscard]] bool fits_gain(const Matrix& gain) const;
  [[nodiscard]] std::string describe() const;

 private:
  [[nodiscard]] bool centred() const;
  Matrix gain_;
  Vector innovation_;  // of the mean
  Matrix expected_;
  Matrix range_;     // orthonormal
  Matrix whitener_;  // along each axis of the range, and both diagonals of each pair
  Vector anomaly_;   // a unit vector over the members, along which the forecast varies most
  double rounding_;  // of a member
  double slack_;     // the same, whitened
  double updates_ = 0;
  double off_range_ = 0;
  Vector total_rest_;
  // For each direction, summed over the updates:
  Vector means_, squared_means_, squares_, correlations_;
};

}  // namespace judging
}  // namespace bayescheck
