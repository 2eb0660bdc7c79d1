#pragma once

#include <bayescheck/measure/discrete.hpp>

#include <vector>

namespace bayescheck {

/// Mass that moves from an atom of one measure to an atom of another.
struct Move {
  Index from;
  Index to;
  double mass;
};

/// A coupling of two discrete measures. A pair of atoms may appear more than once.
using Plan = std::vector<Move>;

/// Throws unless every move joins atoms that exist, with a mass of 0 or more.
void check_plan(const Plan& plan, const DiscreteMeasure& a, const DiscreteMeasure& b);

/// (Σ mass·min(‖x − y‖, longest_allowed)ᵖ)^(1/p), free of overflow and underflow at any scale.
/// Throws unless p ≥ 1, the dimensions agree and the plan passes `check_plan`.
double plan_distance(const Plan& plan, const DiscreteMeasure& a, const DiscreteMeasure& b, double p,
                     double longest_allowed = infinity);

}  // namespace bayescheck
