#include <bayescheck/check/engine/rounding.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {

bool fits_a_float(double x) {
  return std::abs(x) < 1e38 && static_cast<float>(x) == x;
}

bool is_single_precision(double x) {
  return fits_a_float(x) && x != std::floor(x) && !fits_a_float(x * (1 + 0x1p-8));
}

bool are_floats(const Vector& values) {
  return std::ranges::all_of(values, [](double x) { return fits_a_float(x) || std::isnan(x); }) &&
         std::ranges::any_of(values, is_single_precision);
}

void Rounding::clean(const std::vector<Matrix*>& tables, Index parameters) {
  has_zeros_.resize(tables[0]->rows());
  for (const Matrix* table : tables) {
    for (Index i = 0; i < table->rows(); ++i) {
      const auto row = table->row(i);
      has_zeros_[i] = has_zeros_[i] || (row.array() == 0).any();
      has_floats_ = has_floats_ || are_floats(row);
    }
  }
  if (std::ranges::count(has_zeros_, true) == 0) return;
  for (Matrix* table : tables) {
    for (auto draw : table->colwise()) {
      const double noise = std::min(0.5, share() * draw.head(parameters).cwiseAbs().maxCoeff());
      for (Index i = 0; i < draw.size(); ++i) {
        if (has_zeros_[i] && std::abs(draw[i]) < noise) draw[i] = 0;
      }
    }
  }
}

}  // namespace bayescheck::judging
