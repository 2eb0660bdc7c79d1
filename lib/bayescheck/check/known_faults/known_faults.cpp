#include <bayescheck/check/known_faults/known_faults.hpp>
#include <bayescheck/core/dense.hpp>

#include <fmt/format.h>

namespace bayescheck::judging {

std::string name_faults(const std::vector<std::string>& faults) {
  if (faults.empty()) return "";
  return fmt::format("The answer fits a known fault: {}.", fmt::join(faults, "; or "));
}

Matrix scatter(const Matrix& members, const Vector& centre) {
  const Matrix anomalies = members.colwise() - centre;
  return product(anomalies, Matrix(anomalies.transpose())) / (members.cols() - 1);
}

Matrix inverse(const Matrix& a) {
  if (!a.allFinite()) return not_a_number * a;
  const Svd svd = thin_svd(a);
  return product(svd.v * svd.values.cwiseInverse().asDiagonal(), Matrix(svd.u.transpose()));
}

}  // namespace bayescheck::judging
