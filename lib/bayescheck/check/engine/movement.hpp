#pragma once

// A kernel that stays put keeps every law, so keeping the law is not enough.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/transitions.hpp>

namespace bayescheck::judging {

inline constexpr double least_mobility = 0.03;
inline constexpr Index enough_to_be_stuck = 400;  ///< starts

Eigen::ArrayXd variances(const Matrix& points);  ///< of each row

/// Half the mean square jump of the slowest component, in variances. Independent draws give 1.
double mobility(const Transitions& transitions);

/// A kernel fails if there is a direction in which it never moves, and is inconclusive if it barely
/// moves.
Outcome judge_movement(const Transitions& transitions, double tolerance);

/// The outcome for a kernel of this mobility.
Outcome judge_mobility(double mobility, Index draws);

/// The outcome for a kernel with this fault, which a few draws can only suggest.
Outcome stuck(const std::string& fault, Index draws);

}  // namespace bayescheck::judging
