#include <bayescheck/report/plot.hpp>

#include <cmath>

namespace bayescheck {

Curve restrict_to(Curve curve, double lowest, double highest) {
  std::erase_if(curve, [&](const Point& point) { return point.x < lowest || point.x > highest; });
  return curve;
}

Curve log_spaced(const Vector& series, int per_decade) {
  Curve curve;
  for (int k = 0;; ++k) {
    const double t = std::round(std::pow(10.0, static_cast<double>(k) / per_decade));
    if (t > static_cast<double>(series.size())) return curve;
    if (curve.empty() || curve.back().x < t) {
      curve.push_back({t, series[static_cast<Index>(t) - 1]});
    }
  }
}

Curve transform(Curve curve, const std::function<double(double, double)>& f) {
  for (Point& point : curve) point.y = f(point.x, point.y);
  return curve;
}

Curve trace(const RealFunction& f, double lowest, double highest) {
  const Vector xs = Vector::LinSpaced(201, lowest, highest);
  return tabulate({xs.begin(), xs.end()}, f);
}

Curve histogram(const Vector& sample, double lowest, double highest, int bins,
                const Vector& weights) {
  const double width = (highest - lowest) / bins;
  Curve curve;
  for (int bin = 0; bin < bins; ++bin) curve.push_back({lowest + (bin + 0.5) * width, 0});
  for (Index i = 0; i < sample.size(); ++i) {
    const double weight = weights.size() > 0 ? weights[i] : 1 / static_cast<double>(sample.size());
    const double bin = std::floor((sample[i] - lowest) / width);
    if (bin >= 0 && bin < bins) {
      curve[static_cast<std::size_t>(bin)].y += weight / width;
    }
  }
  return curve;
}

}  // namespace bayescheck
