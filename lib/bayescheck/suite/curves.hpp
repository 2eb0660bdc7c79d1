#pragma once

// Curves for a claim's plots.

#include <bayescheck/core/curve.hpp>

namespace bayescheck {

/// A point that lifts the pen, so that one series can hold many lines.
inline constexpr Point break_in_line{not_a_number, not_a_number};

/// The points with lowest ≤ x ≤ highest.
Curve restrict_to(Curve curve, double lowest, double highest);

/// A time series against t = 1, 2, …, thinned to steps that are evenly spaced in log t.
Curve log_spaced(const Vector& series, int per_decade);

/// The curve with f(x, y) in place of each y.
Curve transform(Curve curve, const std::function<double(double, double)>& f);

/// f at 201 evenly spaced points.
Curve trace(const RealFunction& f, double lowest, double highest);

/// The sample's density in equal bins, at their centres. Any weights sum to 1.
Curve histogram(const Vector& sample, double lowest, double highest, int bins,
                const Vector& weights = {});

}  // namespace bayescheck
