#include <bayescheck/check/engine/ingredients.hpp>

#include <cmath>

namespace bayescheck::judging {

std::vector<double> overall_scales(double tolerance) {
  return tolerance > 1e-5 ? std::vector{1e-6, 1e6} : std::vector{1e-6, 1e6, 1e-12, 1e12};
}

Matrix random_matrix(Index rows, Index columns, Random& random) {
  return Matrix::NullaryExpr(rows, columns,
                             [&] { return std::round(200 * random.uniform() - 100) / 100; });
}

Matrix random_covariance(Index size, Random& random) {
  const Matrix root = random_matrix(size, size, random);
  return (100 * root.lazyProduct(root.transpose()) + 50 * Matrix::Identity(size, size))
             .array()
             .round() /
         100;
}

}  // namespace bayescheck::judging
