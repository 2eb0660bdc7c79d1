#pragma once

// Wrong and valid implementations, written as users write them.

#include <bayescheck/check/judges.hpp>
#include <bayescheck/core/dense.hpp>

namespace bayescheck::zoo {

enum class Expected : std::uint8_t { fails, loses_digits, passes, inconclusive };

struct Specimen {
  std::string check;
  std::string name;
  Expected expected;
  std::string named_as;  ///< what its diagnosis must say
  std::function<Judgement(const JudgeOptions&)> judge;
};

std::vector<Specimen> samplers();
std::vector<Specimen> filters();
std::vector<Specimen> ensembles();
std::vector<Specimen> distances();

inline Matrix times(const Matrix& a, const Matrix& b) {
  return product(a, b);
}

inline Matrix cholesky(const Matrix& a) {
  Matrix lower = Matrix::Zero(a.rows(), a.rows());
  for (Index j = 0; j < a.rows(); ++j) {
    for (Index i = j; i < a.rows(); ++i) {
      const double rest = a(i, j) - lower.row(i).dot(lower.row(j));
      lower(i, j) = i == j ? std::sqrt(rest) : rest / lower(j, j);
    }
  }
  return lower;
}

}  // namespace bayescheck::zoo
