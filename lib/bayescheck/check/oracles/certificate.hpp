#pragma once

// Checks of a transport result that share no code with the solvers. They visit every pair.

#include <bayescheck/transport/optimal_transport.hpp>

namespace bayescheck {

/// W_p between equally many points of equal weight, by trying every permutation. Throws past 10
/// points.
double distance_by_enumeration(const Matrix& a, const Matrix& b, double p);

/// The largest error in the mass that a plan takes from an atom or brings to one. Throws as
/// `check_plan` does.
double marginal_error(const Plan& plan, const DiscreteMeasure& a, const DiscreteMeasure& b);

/// The largest breach of the promises of a Transport, beyond the rounding of its potentials:
/// the plan has the cost 1, uᵢ + vⱼ ≤ cᵢⱼ, and Σaᵢuᵢ + Σbⱼvⱼ = 1.
double certificate_error(const Transport& transport, const DiscreteMeasure& a,
                         const DiscreteMeasure& b, const TransportOptions& options);

}  // namespace bayescheck
