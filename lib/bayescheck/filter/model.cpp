#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/filter/model.hpp>

#include <fmt/format.h>

#include <utility>

namespace bayescheck {
namespace {

Gaussian centred_noise(const Matrix& covariance, Index outputs) {
  const Require require("LinearModel");
  require.size("the number of rows of noise", covariance.rows(), outputs);
  return Gaussian::from_factor(Vector::Zero(outputs),
                               covariance_factor(covariance, require, "noise"));
}

void check_result(const char* name, const Eigen::Ref<const Matrix>& result, Index rows,
                  Index columns, const Vector& x) {
  if (result.rows() == rows && result.cols() == columns && result.allFinite()) return;
  const std::string at = to_text(Vector(x.head(std::min<Index>(x.size(), 8))));
  const std::string function = fmt::format("Model at x = {}{}", at, x.size() > 8 ? "…" : "");
  const Require require(function);
  require.size(fmt::format("the number of rows of {}", name), result.rows(), rows);
  require.size(fmt::format("the number of columns of {}", name), result.cols(), columns);
  require.finite(name, result);
}

}  // namespace

LinearModel::LinearModel(Matrix matrix, Gaussian noise)
    : matrix_(std::move(matrix)),
      noise_(std::move(noise)),
      noise_factor_(triangular_factor(noise_.factor())) {
  const Require require("LinearModel");
  require.finite("matrix", matrix_);
  require.size("the dimension of noise", noise_.dimension(), matrix_.rows());
  Index columns = 0;
  for (Index j = 0; j < noise_factor_.cols(); ++j) {
    if (!noise_factor_.col(j).isZero(0)) noise_factor_.col(columns++) = noise_factor_.col(j);
  }
  noise_factor_.conservativeResize(Eigen::NoChange, columns);
}

LinearModel::LinearModel(const Matrix& matrix, const Matrix& noise_covariance)
    : LinearModel(matrix, centred_noise(noise_covariance, matrix.rows())) {}

LinearModel::LinearModel(double coefficient, double noise_variance)
    : LinearModel(scalar(coefficient), scalar(noise_variance)) {}

Model::Model(Map map, Gaussian noise, Jacobian jacobian)
    : map_(std::move(map)), noise_(std::move(noise)), jacobian_(std::move(jacobian)) {}

Model::Model(const LinearModel& linear)
    : Model(
          [matrix = linear.matrix()](const Vector& x) -> Vector {
            Require("LinearModel").size("the size of x", x.size(), matrix.cols());
            return matrix * x;
          },
          linear.noise(), [matrix = linear.matrix()](const Vector& /*x*/) { return matrix; }) {}

Model Model::on_line(RealFunction map, double noise_variance, RealFunction derivative) {
  const auto lift = [](RealFunction f) {
    return [f = std::move(f)](const Vector& x) {
      Require("Model::on_line").size("the size of x", x.size(), 1);
      return scalar(f(x[0]));
    };
  };
  Jacobian jacobian = derivative ? Jacobian(lift(std::move(derivative))) : nullptr;
  return {lift(std::move(map)), Gaussian(0, noise_variance), std::move(jacobian)};
}

Vector Model::operator()(const Vector& x) const {
  Vector output = map_(x);
  check_result("the output", output, noise_.dimension(), 1, x);
  return output;
}

Matrix Model::jacobian(const Vector& x) const {
  if (!jacobian_) {
    Require("Model").fail("this method needs the model's Jacobian, but none was given");
  }
  Matrix result = jacobian_(x);
  check_result("the Jacobian", result, noise_.dimension(), x.size(), x);
  return result;
}

Simulation simulate(const StateSpace<Model>& model, std::size_t steps, Random& random) {
  Simulation run;
  Vector x = model.initial.sample(random);
  for (std::size_t t = 0; t < steps; ++t) {
    x = model.dynamics[t](x) + model.dynamics[t].noise().sample(random);
    run.states.push_back(x);
    run.data.emplace_back(model.observation[t](x) + model.observation[t].noise().sample(random));
  }
  return run;
}

}  // namespace bayescheck
