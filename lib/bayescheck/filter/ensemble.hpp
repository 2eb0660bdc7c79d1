#pragma once

// Ensemble Kalman filters. An ensemble has one member in each column, and at least two. The gain
// comes from the sample covariance, over N − 1, and the given R, which must not be singular. No
// state-by-state matrix is ever formed, and an ensemble that is moved in is updated in place. A
// step returns the new members. Each function throws if these demands fail or the sizes disagree.

#include <bayescheck/filter/model.hpp>

#include <cstdint>

namespace bayescheck::ensemble {

/// The sample mean and covariance.
Gaussian statistics(const Matrix& members);

/// Each member goes through the dynamics, with noise of its own. With several threads, the model
/// must be safe to call at once; the result is the same.
Matrix predict(Matrix members, const Model& dynamics, Random& random, int threads = 1);

enum class Perturbations : std::uint8_t { plain, centred };

/// Member i moves by K·(y + εᵢ − h(xᵢ)), with εᵢ ~ N(0, R) (Burgers, van Leeuwen and Evensen,
/// 1998).
Matrix stochastic_update(Matrix members, const Model& observation, const Vector& y, Random& random,
                         Perturbations perturbations = Perturbations::centred);

/// The symmetric ensemble transform (Hunt, Kostelich and Szunyogh, 2007). For a linear h, the
/// result has exactly the Kalman update of the members' own statistics.
Matrix square_root_update(Matrix members, const Model& observation, const Vector& y);

/// Multiplies the anomalies by `factor`. Throws unless it is positive.
Matrix inflate(Matrix members, double factor);

/// Mixes the members by a uniformly random rotation that keeps their mean and covariance.
Matrix rotate(Matrix members, Random& random);

struct Options {
  Index members = 100;
  bool square_root = false;
  double inflation = 1;  ///< after each update
  bool rotation = false;
  int threads = 1;  ///< for the prediction
};

/// Draws the members from the initial law, and shows them to `visit` after each step.
void filter(const StateSpace<Model>& model, const TimeSeries& data, const Options& options,
            Random& random,
            const std::function<void(std::size_t step, const Matrix& members)>& visit);

}  // namespace bayescheck::ensemble
