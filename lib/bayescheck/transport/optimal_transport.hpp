#pragma once

#include <bayescheck/transport/plan.hpp>

#include <functional>

namespace bayescheck {

struct TransportOptions {
  double p = 2;
  double longest = infinity;  ///< D in the ground metric min(‖x − y‖, D)
  /// Called with the share of the work that is done.
  std::function<void(double)> on_progress = nullptr;
};

/// An optimal plan, and the dual potentials that prove it. In units of the distance, in which the
/// cost is cᵢⱼ = (‖xᵢ − yⱼ‖/distance)ᵖ at any scale, uᵢ + vⱼ ≤ cᵢⱼ for all pairs and
/// Σaᵢuᵢ + Σbⱼvⱼ = 1, each to within `transport_gap` and the rounding of u and v.
/// If the distance is 0, so are the potentials.
struct Transport {
  double distance;
  Plan plan;
  Vector u;
  Vector v;
};

/// The plan's cost is proved to exceed the optimum by no more than this share.
inline constexpr double transport_gap = 1e-12;

/// The exact W_p between discrete measures in ℝᵈ, in memory that is linear in their sizes, but for
/// a cache of up to 540 MB. It solves clustered problems from coarse to fine, each by a network
/// simplex on a sparse set of arcs, and adds arcs until a search of all pairs finds none that would
/// lower the cost. A result that cannot be certified is a std::runtime_error. Throws unless p ≥ 1,
/// D > 0 and the dimensions agree.
Transport optimal_transport(const DiscreteMeasure& a, const DiscreteMeasure& b,
                            const TransportOptions& options = {});

/// An optimal plan alone, with each pair of atoms once; on ℝ the monotone one. Throws as above.
Plan optimal_plan(const DiscreteMeasure& a, const DiscreteMeasure& b, double p,
                  const std::function<void(double)>& on_progress = nullptr);

}  // namespace bayescheck
