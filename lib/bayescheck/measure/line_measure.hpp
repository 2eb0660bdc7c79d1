#pragma once

#include <bayescheck/core/types.hpp>
#include <bayescheck/measure/density.hpp>

namespace bayescheck {

/// The law of origin + Z·direction in ℝᵈ, where the latent number Z has a density.
class LineMeasure {
 public:
  /// Throws unless both vectors are finite and of one size.
  LineMeasure(Density latent, Vector origin, Vector direction);

  /// The density itself, as a measure on ℝ¹.
  LineMeasure(Density density);  // NOLINT(google-explicit-constructor): it is the same measure

  /// d, the three arguments of the constructor, and the point of a latent number z.
  [[nodiscard]] Index dimension() const { return origin_.size(); }
  [[nodiscard]] const Density& latent() const { return latent_; }
  [[nodiscard]] const Vector& origin() const { return origin_; }
  [[nodiscard]] const Vector& direction() const { return direction_; }
  [[nodiscard]] Vector point(double z) const { return origin_ + z * direction_; }

 private:
  Density latent_;
  Vector origin_;
  Vector direction_;
};

using Path = std::function<Vector(double)>;

/// The law of point(Z) in ℝᵈ, where the latent number Z has a density.
struct CurveMeasure {
  Density latent;
  Path point;
};

}  // namespace bayescheck
