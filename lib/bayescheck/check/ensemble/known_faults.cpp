#include "detail.hpp"
#include <bayescheck/core/dense.hpp>

namespace bayescheck::judging {
namespace {

Matrix gain(const Matrix& p, const Matrix& h, const Matrix& r) {
  const Matrix cross = product(p, Matrix(h.transpose()));
  return product(cross, inverse(product(h, cross) + r));
}

std::string those_that_fit(const std::vector<std::pair<Matrix, const char*>>& candidates,
                           const std::function<bool(const Matrix&)>& fits) {
  std::vector<std::string> faults;
  for (const auto& [matrix, fault] : candidates) {
    if (fits(matrix)) faults.emplace_back(fault);
  }
  return name_faults(faults);
}

}  // namespace

Matrix scatter(const Matrix& members, const Vector& centre) {
  const Matrix anomalies = members.colwise() - centre;
  return product(anomalies, Matrix(anomalies.transpose())) / (members.cols() - 1);
}

std::string known_gain_fault(const AnalysisProblem& problem,
                             const std::function<bool(const Matrix&)>& fits) {
  const auto& [members, h, r, y, seed] = problem;
  const auto n = static_cast<double>(members.cols());
  const Matrix p = scatter(members, members.rowwise().mean());
  if (fits(gain(p, h, r))) return "";
  const Vector sd = r.diagonal().cwiseSqrt();
  return those_that_fit(
      {{gain(p * (n - 1) / n, h, r), "the sample covariance is divided by N in place of N − 1"},
       {gain(p * (n - 1), h, r), "the sample covariance is not divided by N − 1"},
       {gain(scatter(members, Vector::Zero(members.rows())), h, r),
        "the anomalies are taken about a stale mean, here 0"},
       {gain(p, h, 0 * r), "the gain leaves out R"},
       {gain(p, h, product(r, r)), "R is taken for a standard deviation"},
       {gain(p, h, r.diagonal().asDiagonal()), "only the diagonal of R is used"},
       {gain(p, h, sd.cwiseInverse().asDiagonal() * r * sd.asDiagonal()),
        "the rows of R are divided by the variances, in place of both sides by the standard "
        "deviations"},
       {gain(p.diagonal().asDiagonal(), h, r), "the covariances between states are left out"}},
      fits);
}

std::string known_spread_fault(const AnalysisProblem& problem,
                               const std::function<bool(const Matrix&)>& fits) {
  const auto& [members, h, r, y, seed] = problem;
  const auto n = static_cast<double>(members.cols());
  const Vector mean = members.rowwise().mean();
  const Matrix p = scatter(members, mean);
  const Matrix kh = product(gain(p, h, r), h);
  const auto damped = [&](double share) {
    return scatter(members - share * product(kh, members), mean - share * product(kh, mean));
  };
  return those_that_fit(
      {{damped(0), "the anomalies are not updated"},
       {damped(1),
        "the anomalies are updated with the full gain, and the observations are not perturbed"},
       {damped(0.5),
        "the anomalies are updated with half the gain, which only approximates a square root"},
       {(p - product(kh, p)) * n / (n - 1), "the anomalies are scaled by √N in place of √(N − 1)"}},
      fits);
}

}  // namespace bayescheck::judging
