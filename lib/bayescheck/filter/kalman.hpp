#pragma once

// The Kalman filter in square-root array form (Kailath, Sayed and Hassibi, Linear Estimation,
// ch. 12). A covariance P is held as a factor A with P = AAᵀ, and only ever rotated, so it stays
// positive semidefinite and P − KHP never cancels. A step predicts, then updates.

#include <bayescheck/filter/linear_model.hpp>
#include <bayescheck/measure/gaussian.hpp>

namespace bayescheck::kalman {

/// N(m, P) → N(Fm, FPFᵀ + Q).
Gaussian predict(const Gaussian& state, const LinearModel& dynamics);

struct Update {
  Gaussian state;         ///< N(m + Kν, P − KSKᵀ)
  Matrix gain;            ///< K = PHᵀS⁻¹, with S = HPHᵀ + R
  Vector innovation;      ///< ν = y − Hm
  double log_likelihood;  ///< the log-density of ν under N(0, S)
};

/// Conditions the forecast N(m, P) on y = Hx + N(0, R). P and R may be singular, but S may not.
Update update(const Gaussian& forecast, const LinearModel& observation, const Vector& y);

}  // namespace bayescheck::kalman
