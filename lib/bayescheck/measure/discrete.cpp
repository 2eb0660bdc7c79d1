#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/discrete.hpp>

#include <utility>

namespace bayescheck {

DiscreteMeasure::DiscreteMeasure(Matrix points, Vector weights)
    : points_(std::move(points)), given_weights_(std::move(weights)), weights_(given_weights_) {
  const Require require("DiscreteMeasure");
  require.some("the number of points", size());
  require.some("the dimension", dimension());
  require.size("the number of weights", weights_.size(), size());
  require.finite("points", points_);
  require.non_negative("weights", weights_);
  const double total = weights_.sum();
  require.positive("the sum of the weights", total);
  weights_ /= total;
}

DiscreteMeasure::DiscreteMeasure(const Matrix& points)
    : DiscreteMeasure(points, Vector::Ones(points.cols())) {}

std::vector<Index> DiscreteMeasure::support() const {
  std::vector<Index> atoms;
  for (Index i = 0; i < size(); ++i) {
    if (weights_[i] > 0) atoms.push_back(i);
  }
  return atoms;
}

DiscreteMeasure DiscreteMeasure::on_line(const Vector& points, Vector weights) {
  return {points.transpose(), std::move(weights)};
}

std::string to_text(const DiscreteMeasure& measure) {
  const Matrix points = measure.points().transpose();
  return "{points " + (points.cols() == 1 ? to_text(Vector(points)) : to_text(points)) +
         ", weights " + to_text(measure.weights()) + "}";
}

}  // namespace bayescheck
