#include "detail.hpp"
#include <bayescheck/transport/wasserstein.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {

std::string known_distance_fault(const DistanceProblem& problem,
                                 const std::function<bool(double)>& fits) {
  using Side = DistanceProblem::Side;
  const double p = problem.p;
  const auto after = [&](double order, const std::function<Side(Side)>& misread) {
    const Side a = misread(problem.a);
    const Side b = misread(problem.b);
    return wasserstein(DiscreteMeasure(a.points, a.weights), DiscreteMeasure(b.points, b.weights),
                       order);
  };
  const auto same = [](Side side) { return side; };
  const auto axis = [](Index k) {
    return [=](const Side& side) { return Side{side.points.row(k), side.weights}; };
  };
  std::vector<std::string> faults;
  const auto consider = [&](double value, const char* fault) {
    if (fits(value)) faults.emplace_back(fault);
  };

  const double exact = after(p, same);
  consider(std::pow(exact, p), "the p-th root is left out");
  consider(std::pow(exact, 1 / p),
           "the cost is not raised to the power p, or the root is taken twice");
  consider(after(1, same), "p is taken as 1");
  consider(after(2, same), "p is taken as 2");
  consider(
      after(p,
            [](const Side& side) { return Side{side.points, Vector::Ones(side.weights.size())}; }),
      "the weights are ignored");
  consider(after(p,
                 [](Side side) {
                   side.weights = (side.weights.array() < 1e-15).select(0, side.weights);
                   return side;
                 }),
           "a light, distant atom is lost to rounding");
  if (problem.a.points.rows() == 1) {
    consider(after(p,
                   [](Side side) {
                     std::sort(side.points.data(), side.points.data() + side.points.size());
                     return side;
                   }),
             "the points are sorted and their weights are not");
  } else {
    double by_axis = 0;
    for (Index k = 0; k < problem.a.points.rows(); ++k) by_axis += std::pow(after(p, axis(k)), p);
    consider(after(p, axis(0)), "only the first coordinate is used");
    consider(std::pow(by_axis, 1 / p), "each coordinate is transported on its own");
  }
  if (problem.a.points.cols() == problem.b.points.cols()) {
    const Vector costs = (problem.a.points - problem.b.points).colwise().norm().array().pow(p);
    consider(std::pow(costs.dot(problem.a.weights), 1 / p),
             "the points are paired in the order given");
  }
  return name_faults(faults);
}

}  // namespace bayescheck::judging
