#include <bayescheck/core/decompositions.hpp>
#include <bayescheck/filter/linear_model.hpp>

#include <utility>

namespace bayescheck {

LinearModel::LinearModel(Matrix matrix, const Matrix& noise) : matrix_(std::move(matrix)) {
  const Require require("LinearModel");
  require.finite("matrix", matrix_);
  require.size("the number of rows of noise", noise.rows(), matrix_.rows());
  noise_factor_ = covariance_factor(noise, require, "noise");
}

LinearModel::LinearModel(double coefficient, double noise_variance)
    : LinearModel(scalar(coefficient), scalar(noise_variance)) {}

}  // namespace bayescheck
