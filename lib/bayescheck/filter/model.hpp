#pragma once

// The vocabulary of all filters. A model is output = map(x) + noise, for dynamics (F, Q) and for an
// observation (H, R) alike. A step predicts, then updates. A NaN in the data is a missing number.

#include <bayescheck/measure/gaussian.hpp>

#include <stdexcept>
#include <string>
#include <vector>

namespace bayescheck {

/// output = matrix·x + noise. The noise may be singular, and its mean is a known input.
class LinearModel {
 public:
  /// They throw unless all is finite, and the noise is a Gaussian with one entry for each row.
  LinearModel(Matrix matrix, Gaussian noise);
  LinearModel(const Matrix& matrix, const Matrix& noise_covariance);
  LinearModel(double coefficient, double noise_variance);

  [[nodiscard]] const Matrix& matrix() const { return matrix_; }  ///< F or H
  [[nodiscard]] const Gaussian& noise() const { return noise_; }  ///< with Q or R

  /// A lower triangular factor of the noise's covariance, without its zero columns.
  [[nodiscard]] const Matrix& noise_factor() const { return noise_factor_; }

 private:
  Matrix matrix_;
  Gaussian noise_;
  Matrix noise_factor_;
};

/// output = map(x) + noise. Only the extended filter and the variational smoother need the
/// Jacobian.
class Model {
 public:
  using Map = std::function<Vector(const Vector&)>;
  using Jacobian = std::function<Matrix(const Vector&)>;

  /// The noise has the size of the map's output. Whatever needs a missing Jacobian throws.
  Model(Map map, Gaussian noise, Jacobian jacobian = nullptr);
  Model(const LinearModel& linear);  // NOLINT(google-explicit-constructor): it is one

  /// A model on ℝ.
  static Model on_line(RealFunction map, double noise_variance, RealFunction derivative = nullptr);

  /// The map and its Jacobian at x. They throw unless the result is finite and of the right shape.
  [[nodiscard]] Vector operator()(const Vector& x) const;
  [[nodiscard]] Matrix jacobian(const Vector& x) const;

  [[nodiscard]] const Gaussian& noise() const { return noise_; }  ///< with Q or R

 private:
  Map map_;
  Gaussian noise_;
  Jacobian jacobian_;
};

/// One model for all steps, or one for each.
template <typename AnyModel>
class Schedule {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::convertible_to<AnyModel> Source>
  Schedule(const Source& model) : models_{model} {}
  Schedule(std::vector<AnyModel> models) : models_(std::move(models)), varies_(true) {}
  // NOLINTEND(google-explicit-constructor)

  /// The model of a step, counted from 0. Throws if a list has none for it.
  const AnyModel& operator[](std::size_t step) const {
    if (!varies_) return models_[0];
    if (step >= models_.size()) {
      throw std::invalid_argument("Schedule: there is no model for step " +
                                  std::to_string(step + 1));
    }
    return models_[step];
  }

 private:
  std::vector<AnyModel> models_;
  bool varies_ = false;
};

template <typename AnyModel>
struct StateSpace {
  Gaussian initial;  ///< before the first prediction
  Schedule<AnyModel> dynamics;
  Schedule<AnyModel> observation;
};

/// One vector for each step.
using TimeSeries = std::vector<Vector>;

struct Simulation {
  TimeSeries states;
  TimeSeries data;
};
/// Draws the state and the data of so many steps. Throws as the models do.
Simulation simulate(const StateSpace<Model>& model, std::size_t steps, Random& random);

}  // namespace bayescheck
