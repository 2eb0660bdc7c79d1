#pragma once

// What a report can draw, and ways to make its curves.

#include <bayescheck/core/curve.hpp>

#include <cstdint>
#include <string>

namespace bayescheck {

enum class Style : std::uint8_t { points, line, dashed, faint, bars };
enum class Scale : std::uint8_t { linear, log };

struct Series {
  std::string label;
  Curve points;
  Style style = Style::points;
};

struct Axis {
  std::string label;
  Scale scale = Scale::log;
};

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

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
