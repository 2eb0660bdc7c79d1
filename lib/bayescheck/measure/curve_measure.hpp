#pragma once

#include <bayescheck/measure/density.hpp>

namespace bayescheck {

using Path = std::function<Vector(double)>;

/// The law of point(Z) in ℝᵈ, where the latent number Z has a density.
struct CurveMeasure {
  Density latent;
  Path point;
};

}  // namespace bayescheck
