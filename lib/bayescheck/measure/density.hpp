#pragma once

#include <bayescheck/core/types.hpp>
#include <bayescheck/measure/panels.hpp>

#include <stdexcept>
#include <vector>

namespace bayescheck {

/// A probability measure on ℝ with a density. Both tails keep their relative accuracy down to a
/// mass of about 1e-290.
class Density {
 public:
  struct NoMass : std::invalid_argument {
    NoMass() : std::invalid_argument("Density: the integral must be positive, but is 0") {}
  };

  /// The density proportional to e^(log_density). The smallest and largest knots bound its support,
  /// and may be infinite. Knots between them mark kinks, which saves work, and mark any bump that
  /// the log-density gives no hint of from a distance, which would be missed otherwise.
  Density(RealFunction log_density, std::vector<double> knots);

  static Density normal(double mean, double sd);
  static Density uniform(double lower, double upper);

  [[nodiscard]] double log_pdf(double x) const;
  [[nodiscard]] double pdf(double x) const;
  [[nodiscard]] double cdf(double x) const;
  [[nodiscard]] double survival(double x) const;

  /// The point with this much mass below it, and the point with this much mass above it.
  [[nodiscard]] double quantile(double mass) const;
  [[nodiscard]] double upper_quantile(double mass) const;

  /// E f. The relative tolerance refers to E|f|. Naming the kinks of f saves work.
  [[nodiscard]] double expectation(const RealFunction& f, QuadratureOptions options = {},
                                   const std::vector<double>& kinks = {}) const;

  /// log ∫e^(log_density), for the function given to the constructor.
  [[nodiscard]] double log_normalizer() const { return log_normalizer_; }

  /// The estimated relative error of a mass.
  [[nodiscard]] double relative_error() const { return relative_error_; }

  [[nodiscard]] const std::vector<double>& knots() const { return knots_; }
  [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }

  /// The ends of all panels, in order.
  [[nodiscard]] std::vector<double> edges() const;

  /// The mass of the first k panels and of the last k panels, for k = 0, 1, ….
  [[nodiscard]] const std::vector<double>& mass_from_left() const { return from_left_; }
  [[nodiscard]] const std::vector<double>& mass_from_right() const { return from_right_; }

 private:
  RealFunction log_density_;
  std::vector<double> knots_;
  std::vector<Panel> panels_;
  std::vector<double> from_left_;
  std::vector<double> from_right_;
  double log_normalizer_ = 0;
  double relative_error_ = 0;
};

}  // namespace bayescheck
