#include "detail.hpp"
#include <bayescheck/transport/wasserstein.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

using Problem = DistanceProblem;
using Side = Problem::Side;

struct Fault {
  const char* name;
  double (*answer)(const Problem&);  // NaN where the fault makes no sense
};

double solve(const Problem& problem, double p,
             const std::function<void(Side&)>& misread = nullptr) {
  const auto measure = [&](Side side) {
    if (misread) misread(side);
    return DiscreteMeasure(side.points, side.weights);
  };
  return wasserstein(measure(problem.a), measure(problem.b), p);
}

double along(const Problem& problem, Index axis) {
  return solve(problem, problem.p, [=](Side& side) { side.points = side.points.row(axis).eval(); });
}

double axis_by_axis(const Problem& problem) {
  double cost = 0;
  for (Index k = 0; k < problem.a.points.rows(); ++k) {
    cost += std::pow(along(problem, k), problem.p);
  }
  return std::pow(cost, 1 / problem.p);
}

double weights_unsorted(const Problem& problem) {
  if (problem.a.points.rows() > 1) return not_a_number;
  return solve(problem, problem.p, [](Side& side) {
    std::sort(side.points.data(), side.points.data() + side.points.size());
  });
}

double paired_as_given(const Problem& problem) {
  const auto& [p, a, b] = problem;
  if (a.points.cols() != b.points.cols()) return not_a_number;
  const Vector costs = (a.points - b.points).colwise().norm().array().pow(p);
  return std::pow(costs.dot(a.weights), 1 / p);
}

double light_atoms_lost(const Problem& problem) {
  return solve(problem, problem.p, [](Side& side) {
    side.weights = (side.weights.array() < 1e-15).select(0, side.weights);
  });
}

std::vector<Fault> catalogue() {
  return {
      {"the p-th root is left out", [](const Problem& x) { return std::pow(solve(x, x.p), x.p); }},
      {"the root is taken twice",
       [](const Problem& x) { return std::pow(solve(x, x.p), 1 / x.p); }},
      {"the cost is not raised to the power p",
       [](const Problem& x) { return std::pow(solve(x, 1), 1 / x.p); }},
      {"p is taken as 1", [](const Problem& x) { return solve(x, 1); }},
      {"p is taken as 2", [](const Problem& x) { return solve(x, 2); }},
      {"the weights are ignored",
       [](const Problem& x) { return solve(x, x.p, [](Side& side) { side.weights.setOnes(); }); }},
      {"a light, distant atom is lost to rounding", light_atoms_lost},
      {"the points are sorted and their weights are not", weights_unsorted},
      {"only the first coordinate is used", [](const Problem& x) { return along(x, 0); }},
      {"each coordinate is transported on its own", axis_by_axis},
      {"the points are paired in the order given", paired_as_given}};
}

}  // namespace

std::string known_distance_fault(const Distance& distance, double observed, double tolerance,
                                 const Inquiry& inquiry) {
  std::vector<Fault> faults = catalogue();
  std::erase_if(faults, [&](const Fault& fault) {
    const double faulty = fault.answer(problem_of<Problem>(inquiry.which));
    return !(std::abs(faulty - observed) <= tolerance * faulty);
  });
  return confirm(faults, inquiry.ordinary_witnesses(), inquiry.budget, [&](const Case& witness) {
    const auto problem = problem_of<Problem>(witness);
    return [=, answer = distance(problem)](const Fault& fault) {
      const double faulty = fault.answer(problem);
      const double scale = faulty > 0 ? faulty : problem.a.points.cwiseAbs().maxCoeff();
      return !(std::abs(faulty - answer) > tolerance * scale);
    };
  });
}

}  // namespace bayescheck::judging
