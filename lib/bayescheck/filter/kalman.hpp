#pragma once

// The Kalman filter in square-root array form (Kailath, Sayed and Hassibi, Linear Estimation,
// ch. 12). A covariance P is held as a factor A with P = AAᵀ, and only ever reflected, so it stays
// positive semidefinite and P − KHP never cancels. Each function throws if the sizes disagree.

#include <bayescheck/filter/model.hpp>

namespace bayescheck::kalman {

/// N(m, P) → N(Fm, FPFᵀ + Q).
Gaussian predict(const Gaussian& state, const LinearModel& dynamics);

/// The gain and the innovations cover the components of y that are not missing.
struct Update {
  Gaussian state;           ///< N(m + Kν, P − KSKᵀ)
  Matrix gain;              ///< K = PHᵀS⁻¹, with S = HPHᵀ + R
  Vector innovation;        ///< ν = y − Hm
  Vector white_innovation;  ///< S^(−1/2)·ν, which is standard normal if the model is right
  double log_likelihood;    ///< the log-density of ν under N(0, S)
};

/// Conditions the forecast N(m, P) on y = Hx + N(0, R). Throws if S is singular; P and R may be.
Update update(const Gaussian& forecast, const LinearModel& observation, const Vector& y);

struct Filtered {
  std::vector<Update> steps;
  double log_likelihood = 0;  ///< of all the data
};

/// Predicts and updates once for each vector of data. Throws as `update` does.
Filtered filter(const StateSpace<LinearModel>& model, const TimeSeries& data);

/// The laws of the states given all the data.
struct Smoothed {
  Gaussian initial;
  std::vector<Gaussian> states;
};

/// It inverts no covariance, so F, P and Q may all be singular. Throws as `update` does.
Smoothed smooth(const StateSpace<LinearModel>& model, const TimeSeries& data);

/// The recursion behind the functions above, in place. For long series: a step allocates nothing
/// while the shapes stay the same, and works out no more than the state and the log-likelihood.
class Recursion {
 public:
  explicit Recursion(const Gaussian& state);  ///< before the first prediction

  void predict(const LinearModel& dynamics);  ///< as `kalman::predict`

  /// As `kalman::update`, but it returns only the log-likelihood of y.
  double update(const LinearModel& observation, const Vector& y);

  /// The same, with the gain and the innovations.
  Update update_in_full(const LinearModel& observation, const Vector& y);

  /// Views of m and A, which last until the next step, and a copy of N(m, AAᵀ).
  [[nodiscard]] auto mean() const { return state_.col(state_.cols() - 1); }
  [[nodiscard]] auto factor() const { return state_.leftCols(state_.cols() - 1); }
  [[nodiscard]] Gaussian state() const { return Gaussian::from_factor(mean(), factor()); }

 private:
  Matrix state_;  // [A m]
  Vector innovation_;
  Matrix prediction_;
  Matrix array_;
};

}  // namespace bayescheck::kalman
