#pragma once

#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/engine/ranks.hpp>
#include <bayescheck/check/ensemble/judge.hpp>
#include <bayescheck/check/oracles/joint_gaussian.hpp>

namespace bayescheck {

schema::Fields fields_of(AnalysisProblem& p);

namespace judging {

std::vector<Case> ensemble_cases(const JudgeOptions& options);

/// The ordinary ones again, with so many members, and with data that those could have forecast.
std::vector<Case> large_ensemble_cases(Index size, const JudgeOptions& options);

/// Of one update.
inline Cost cost_of(const AnalysisProblem& problem) {
  const Index size = problem.members.cols();
  return {.least = 1, .most = 1, .draws = size, .work = static_cast<double>(size)};
}

/// Σ(x − centre)(x − centre)ᵀ/(N − 1) over the N members.
Matrix scatter(const Matrix& members, const Vector& centre);
MeanAndCovariance statistics(const Matrix& members);

/// The updated members, under a new seed.
Matrix ask(const Analysis& analysis, AnalysisProblem problem, Random& random);

/// The known fault that fits the subject's answers to the failing case and to the others.
std::string known_square_root_fault(const Analysis& analysis, bool mean_is_right, double tolerance,
                                    Inquiry& inquiry);
std::string known_stochastic_fault(const Analysis& analysis, double tolerance, Inquiry& inquiry);

/// Repeated stochastic updates of one forecast. Member i must be xᵢ + K(y − Hxᵢ) + K·εᵢ, so the
/// rest K·εᵢ can be recovered and whitened on the range of KRKᵀ. The scores allow for perturbations
/// that are plain, centred, or centred and rescaled by √(N/(N − 1)).
class Perturbations {
 public:
  Perturbations(const AnalysisProblem& problem, const Matrix& gain, double tolerance);

  /// A column for each independent perturbation, or a member that is where it cannot be.
  std::variant<Matrix, Fail> score(const Matrix& members);
  [[nodiscard]] Scores scores() const;  ///< after the first update

  /// The way in which they are wrong, with the fault if that is plain to see.
  [[nodiscard]] Finding describe(const Evidence& evidence) const;

  /// Whether these updates give no sign of a fault, at the level 10⁻³.
  bool fit(const std::vector<Matrix>& updates);

 private:
  Vector increment_;  // of the mean
  Matrix expected_;
  Matrix range_;     // orthonormal
  Matrix whitener_;  // along each axis of the range, and both diagonals of each pair
  Vector anomaly_;   // a unit vector over the members, along which the forecast varies most
  double rounding_;  // of a member
  double slack_;     // the same, whitened
  Layout directions_{Names{}};
  Features features_;
  bool begins_centred_ = false;
  double updates_ = 0;
  Vector total_rest_;
  Vector means_, squared_means_, squares_;  // for each direction, summed over the updates
};

}  // namespace judging
}  // namespace bayescheck
