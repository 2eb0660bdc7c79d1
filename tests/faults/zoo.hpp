#pragma once

// Wrong and valid implementations, written as users write them.

#include <bayescheck/check/judges.hpp>
#include <bayescheck/core/dense.hpp>

namespace bayescheck::zoo {

enum class Expected : std::uint8_t { fails, loses_digits, passes, inconclusive };

/// What is really wrong. Any other name or tilt is a false one.
struct Truth {
  std::string fault{};  ///< a part of its name, if the catalogue has one
  std::string says{};   ///< a part of the text at the first seed; by default, that name
  std::string term{};   ///< of its tilt, if it has one
  double coefficient = 0;
};

inline Truth unnamed(const char* says = "It fails with") {
  return {"", says};
}

struct Specimen {
  std::string check;
  std::string name;
  Expected expected;
  Truth truth;
  std::function<Judgement(const JudgeOptions&)> judge;
  bool costly = false;  ///< it takes too long for a build with sanitizers
};

inline Specimen costly(Specimen specimen) {
  specimen.costly = true;
  return specimen;
}

std::vector<Specimen> samplers();
std::vector<Specimen> gradient_samplers();
std::vector<Specimen> kernels();
std::vector<Specimen> models();
std::vector<Specimen> densities();
std::vector<Specimen> awkward_densities();
std::vector<Specimen> fits();
std::vector<Specimen> filters();
std::vector<Specimen> monte_carlo();
std::vector<Specimen> ensembles();
std::vector<Specimen> distances();
std::vector<Specimen> slips();

/// Plants errors of the sizes that passes claim to exclude, and prints how often they are caught.
/// Returns whether that is as often as claimed.
bool measure_power(Index seeds);

/// Prints how much evidence a fault takes, beside a baseline.
void measure_replicates(Index seeds);
void measure_draws(Index seeds);
void measure_fits(Index seeds);
void print_effort(const std::string& task, Index seeds,
                  const std::function<double(std::uint64_t seed)>& effort);

/// A position in the plane, which is observed, and its speed.
FixedModel tracker();

/// The step without the entries of y that are missing.
FilterStep seen_part(const FilterStep& step);

/// Those of the innovations of that part which are angles, into [−π, π].
Matrix wrap(Matrix innovations, const FilterProblem& problem, std::size_t step);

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
