#include <bayescheck/models/soil.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::soil {
namespace {

constexpr Index side = 8;
constexpr Index pixels = nodes / 4;
constexpr double potential_evaporation = 0.6;  // mm in a step
constexpr double saturated_drainage = 3;       // mm in a step
constexpr double rain_error_sd = 0.6;
constexpr double rain_error_memory = 0.85;  // from one step to the next
constexpr double radiometer_sd = 3;         // K

Matrix spatial_correlation(double length) {
  return Matrix::NullaryExpr(nodes, nodes, [=](Index i, Index j) {
    const auto [row_i, column_i] = std::div(i, side);
    const auto [row_j, column_j] = std::div(j, side);
    return std::exp(-std::hypot(row_i - row_j, column_i - column_j) / length);
  });
}

Gaussian state_law(double saturation, double saturation_sd, double error_sd) {
  Vector mean = Vector::Zero(2 * nodes);
  mean.head(nodes).setConstant(saturation);
  Matrix covariance = Matrix::Zero(2 * nodes, 2 * nodes);
  covariance.topLeftCorner(nodes, nodes) = square(saturation_sd) * spatial_correlation(3);
  covariance.bottomRightCorner(nodes, nodes) = square(error_sd) * spatial_correlation(4);
  return {mean, covariance};
}

double slope(const RealFunction& f, double x) {
  constexpr double h = 1e-4;
  return (f(x + h) - f(x - h)) / (2 * h);
}

Model dynamics(double rain, const Gaussian& noise) {
  const auto next = [rain](double saturation, double error) {
    return bucket(saturation, rain == 0 ? 0 : rain * std::exp(error - square(rain_error_sd) / 2))
        .saturation;
  };
  const auto map = [=](const Vector& x) {
    Vector result = rain_error_memory * x;
    for (Index i = 0; i < nodes; ++i) result[i] = next(x[i], x[nodes + i]);
    return result;
  };
  const auto jacobian = [=](const Vector& x) {
    Matrix result = rain_error_memory * Matrix::Identity(2 * nodes, 2 * nodes);
    for (Index i = 0; i < nodes; ++i) {
      result(i, i) = slope([&](double s) { return next(s, x[nodes + i]); }, x[i]);
      result(i, nodes + i) = slope([&](double error) { return next(x[i], error); }, x[nodes + i]);
    }
    return result;
  };
  return {map, noise, jacobian};
}

Index pixel_of(Index node) {
  return node / (2 * side) * (side / 2) + node % side / 2;
}

Model radiometer() {
  const auto map = [](const Vector& x) {
    Vector result = Vector::Zero(pixels);
    for (Index i = 0; i < nodes; ++i) result[pixel_of(i)] += brightness_temperature(x[i]) / 4;
    return result;
  };
  const auto jacobian = [](const Vector& x) {
    Matrix result = Matrix::Zero(pixels, 2 * nodes);
    for (Index i = 0; i < nodes; ++i) {
      result(pixel_of(i), i) = slope(brightness_temperature, x[i]) / 4;
    }
    return result;
  };
  return {map, Gaussian::standard(pixels).recentred(Vector::Zero(pixels), radiometer_sd), jacobian};
}

}  // namespace

Balance bucket(double saturation, double rain) {
  // An analysis may have left the physical range.
  const double before = std::clamp(saturation, 0.0, 1.0);
  // Rain soaks into the empty share of the bucket, and the rest runs off.
  const double wet = rain == 0 ? before : 1 - (1 - before) * std::exp(-rain / capacity);
  const double evaporation = potential_evaporation * wet;
  const double drainage = saturated_drainage * square(square(wet)) * wet;
  return {.saturation = wet - (evaporation + drainage) / capacity,
          .runoff = rain - capacity * (wet - before),
          .evaporation = evaporation,
          .drainage = drainage};
}

double brightness_temperature(double saturation) {
  constexpr double soil_temperature = 295;
  const double s = std::clamp(saturation, 0.0, 1.0);
  const double refractive_index = std::sqrt(3 + 8 * s + 16 * square(s));
  return soil_temperature * (1 - square((refractive_index - 1) / (refractive_index + 1)));
}

double measured_rain(std::size_t step) {
  constexpr std::array storm{4.0, 6.0, 2.0};
  const std::size_t phase = step % 16;
  return phase >= 4 && phase < 4 + storm.size() ? storm[phase - 4] : 0;
}

StateSpace<Model> model() {
  const Gaussian noise = state_law(0, 0, rain_error_sd * std::sqrt(1 - square(rain_error_memory)));
  std::vector<Model> schedule;
  for (std::size_t t = 0; t < steps; ++t) schedule.push_back(dynamics(measured_rain(t), noise));
  return {state_law(0.4, 0.08, rain_error_sd), schedule, radiometer()};
}

Simulation twin(const StateSpace<Model>& model, Random& random) {
  Simulation truth = simulate(model, steps, random);
  for (std::size_t t = 0; t < steps; ++t) {
    if ((t + 1) % steps_in_day != 0) truth.data[t].setConstant(not_a_number);
  }
  return truth;
}

}  // namespace bayescheck::soil
