#pragma once

#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/line_measure.hpp>

namespace bayescheck {

struct Moments {
  double mean;
  double sd;
};

/// The mean and standard deviation of a quantity of interest. Throws unless it is finite.
Moments moments(const LineMeasure& measure, const ScalarField& quantity);
Moments moments(const DiscreteMeasure& measure, const ScalarField& quantity);

/// From its values, and weights that sum to 1. Throws unless they are as many.
Moments moments(const Vector& values, const Vector& weights);

/// ∫‖x‖ᵖ over ‖x‖ > radius, which at 0 is the moment of order p. Throws if p ≤ 0 or radius < 0.
double tail_moment(const DiscreteMeasure& measure, double p, double radius = 0);

}  // namespace bayescheck
