#pragma once

// The formal Bayesian recursion for a state on ℝ, by the trapezoid rule on an even grid. It is the
// reference for nonlinear problems. Each function throws if the state is not on ℝ, or the grid is
// too short or too coarse for a law.

#include <bayescheck/filter/model.hpp>
#include <bayescheck/measure/bayes.hpp>

namespace bayescheck::grid {

struct Grid {
  double lowest;
  double highest;
  Index points;
};

/// The law's density at the nodes, as weights.
DiscreteMeasure discretize(const Gaussian& law, const Grid& grid);

/// p(x') = ∫N(x'; f(x), Q)·p(x) dx, on the given grid.
DiscreteMeasure predict(const DiscreteMeasure& state, const Model& dynamics, const Grid& grid);

/// The forecast given y, on the same nodes. Its log-evidence is the log-likelihood of y.
BayesUpdate<DiscreteMeasure> update(const DiscreteMeasure& forecast, const Model& observation,
                                    const Vector& y);

/// The update of each step.
std::vector<BayesUpdate<DiscreteMeasure>> filter(const StateSpace<Model>& model,
                                                 const TimeSeries& data, const Grid& grid);

}  // namespace bayescheck::grid
