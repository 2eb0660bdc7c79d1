#pragma once

// The coupling of two measures on ℝ that keeps their order, which is optimal for every p ≥ 1.
// Masses keep their relative accuracy in both tails.

#include <bayescheck/transport/plan.hpp>

namespace bayescheck {

/// The atoms with a positive weight of a measure on ℝ, from left to right.
struct LineOrder {
  struct Atom {
    double position;
    double weight;  ///< as given
    Index index;    ///< in the measure
  };
  std::vector<Atom> atoms;
  long double total = 0;  ///< of the weights

  explicit LineOrder(const DiscreteMeasure& measure);
};

/// Its moves run from left to right, with each pair of atoms once.
Plan monotone_plan(const DiscreteMeasure& a, const DiscreteMeasure& b);

/// The distance that the plan attains.
double monotone_distance(const DiscreteMeasure& a, const DiscreteMeasure& b, double p);

}  // namespace bayescheck
