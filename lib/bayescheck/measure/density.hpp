#pragma once

#include <bayescheck/core/quadrature.hpp>

#include <memory>
#include <stdexcept>
#include <vector>

namespace bayescheck {

struct Panels;

/// A probability measure on ℝ with a density. Both tails keep their relative accuracy down to a
/// mass of about 1e-290.
class Density {
 public:
  struct NoMass : std::invalid_argument {
    NoMass() : std::invalid_argument("Density: the integral must be positive, but is 0") {}
  };

  /// The density proportional to e^(log_density). The smallest and largest knots bound its support,
  /// and may be infinite. Knots between them mark kinks, which saves work, and mark any bump that
  /// the log-density gives no hint of from a distance, which would be missed otherwise. Throws
  /// NoMass, or std::invalid_argument for fewer than two knots or a density that it cannot resolve.
  Density(RealFunction log_density, std::vector<double> knots);

  /// N(mean, sd²) and the uniform law. They throw unless the arguments are finite, with a width
  /// above 0.
  static Density normal(double mean, double sd);
  static Density uniform(double lower, double upper);

  /// At x: the log of the density, the density, the mass below, and the mass above.
  [[nodiscard]] double log_pdf(double x) const;
  [[nodiscard]] double pdf(double x) const;
  [[nodiscard]] double cdf(double x) const;
  [[nodiscard]] double survival(double x) const;

  /// The point with this much mass below it, or above it. They throw unless the mass is in [0, 1].
  [[nodiscard]] double quantile(double mass) const;
  [[nodiscard]] double upper_quantile(double mass) const;

  /// E f. The relative tolerance refers to E|f|. Naming the kinks of f saves work. Throws as
  /// `integrate` does.
  [[nodiscard]] double expectation(const RealFunction& f, QuadratureOptions options = {},
                                   const std::vector<double>& kinks = {}) const;

  /// log ∫e^(log_density), for the function given to the constructor.
  [[nodiscard]] double log_normalizer() const { return log_normalizer_; }

  /// The estimated relative error of a mass.
  [[nodiscard]] double relative_error() const { return relative_error_; }

  [[nodiscard]] const std::vector<double>& knots() const { return knots_; }  ///< sorted
  [[nodiscard]] const Panels& panels() const { return *panels_; }  ///< for the library itself

 private:
  RealFunction log_density_;
  std::vector<double> knots_;
  std::shared_ptr<const Panels> panels_;
  double log_normalizer_ = 0;
  double relative_error_ = 0;
};

}  // namespace bayescheck
