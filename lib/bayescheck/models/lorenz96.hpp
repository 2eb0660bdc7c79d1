#pragma once

// dxᵢ/dt = (xᵢ₊₁ − xᵢ₋₂)·xᵢ₋₁ − xᵢ + 8, on a ring (Lorenz, 1996).

#include <bayescheck/filter/model.hpp>

namespace bayescheck::lorenz96 {

/// dx/dt. Throws if x has fewer than 4 entries, as `step` does.
Vector tendency(const Vector& x);

/// One classical Runge–Kutta step.
Vector step(const Vector& x, double dt = 0.05);

/// The usual twin experiment: 40 variables, no model noise, and all observed at each step with
/// R = I. The truth starts on the attractor, and the filter from the truth + N(0, I).
struct Twin {
  StateSpace<Model> model;
  Simulation truth;
};
Twin twin(std::size_t steps, Random& random);

}  // namespace bayescheck::lorenz96
