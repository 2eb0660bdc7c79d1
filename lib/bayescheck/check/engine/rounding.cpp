#include <bayescheck/check/engine/rounding.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

bool fits_a_float(double x) {
  return std::abs(x) < 1e38 && static_cast<float>(x) == x;
}

}  // namespace

bool is_single_precision(double x) {
  return fits_a_float(x) && x != std::floor(x) && !fits_a_float(x * (1 + 0x1p-8));
}

void Rounding::clean(const std::vector<Matrix*>& tables, Index parameters) {
  has_zeros_.resize(tables[0]->rows());
  for (const Matrix* table : tables) {
    for (Index i = 0; i < table->rows(); ++i) {
      const auto row = table->row(i);
      has_zeros_[i] = has_zeros_[i] || (row.array() == 0).any();
      has_floats_ = has_floats_ || (std::all_of(row.begin(), row.end(), fits_a_float) &&
                                    std::any_of(row.begin(), row.end(), is_single_precision));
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
