#include "properties/subjects.hpp"
#include "zoo.hpp"
#include <bayescheck/transport/optimal_transport.hpp>

#include <algorithm>

namespace bayescheck::zoo {
namespace {

double weights_left_unsorted(DistanceProblem problem) {
  if (problem.a.points.rows() > 1) throw Unsupported("it works on a line");
  for (Matrix* points : {&problem.a.points, &problem.b.points}) {
    std::sort(points->data(), points->data() + points->size());
  }
  return subjects::distance(problem);
}

// The optimal plan's cost, with the given squared length of a move.
template <typename Squared>
double plan_cost(const DistanceProblem& problem, const std::function<void(Plan&)>& spoil,
                 Squared squared) {
  Plan plan = optimal_plan({problem.a.points, problem.a.weights},
                           {problem.b.points, problem.b.weights}, problem.p);
  spoil(plan);
  double cost = 0;
  for (const Move& move : plan) {
    cost +=
        move.mass *
        std::pow(
            std::max(squared(problem.a.points.col(move.from), problem.b.points.col(move.to)), 0.0),
            problem.p / 2);
  }
  return std::pow(cost, 1 / problem.p);
}

double expanded_squares(const DistanceProblem& problem) {
  return plan_cost(
      problem, [](Plan& /*plan*/) {},
      [](const Vector& x, const Vector& y) {
        return x.squaredNorm() + y.squaredNorm() - 2 * x.dot(y);
      });
}

// Past 4,000 pivots, the last few pairs of moves are still crossed.
double iteration_cap(const DistanceProblem& problem) {
  const auto cross = [](Plan& plan) {
    for (std::size_t k = 4000; k + 1 < plan.size(); k += 100) {
      const double mass = std::min(plan[k].mass, plan[k + 1].mass);
      plan[k].mass -= mass;
      plan[k + 1].mass -= mass;
      plan.insert(plan.end(),
                  {{plan[k].from, plan[k + 1].to, mass}, {plan[k + 1].from, plan[k].to, mass}});
    }
  };
  return plan_cost(problem, cross,
                   [](const Vector& x, const Vector& y) { return (x - y).squaredNorm(); });
}

double light_atoms_dropped(DistanceProblem problem) {
  for (double& weight : problem.b.weights) weight = (1 + weight) - 1;
  return subjects::distance(problem);
}

// Costs between integers are integers, and a plan of their type has only zeros.
double plan_of_the_costs_type(const DistanceProblem& problem) {
  if (!problem.a.integers) return subjects::distance(problem);
  return plan_cost(
      problem,
      [](Plan& plan) {
        for (Move& move : plan) move.mass = std::trunc(move.mass);
      },
      [](const Vector& x, const Vector& y) { return (x - y).squaredNorm(); });
}

Specimen specimen(const char* name, Expected expected, const Truth& truth,
                  const Distance& distance) {
  return {"distance", name, expected, truth,
          [=](const JudgeOptions& options) { return judge_distance(distance, options); }};
}

}  // namespace

std::vector<Specimen> distances() {
  using enum Expected;
  return {
      specimen("points are sorted and their weights are not", fails, {"weights are not"},
               weights_left_unsorted),
      specimen("squared distances are expanded and cancel", loses_digits, unnamed("cancels"),
               expanded_squares),
      specimen("a light, distant atom is lost", loses_digits, {"light, distant atom"},
               light_atoms_dropped),
      specimen("an iteration cap returns an unfinished plan", fails, unnamed("iteration cap"),
               iteration_cap),
      specimen("the p-th root is lost", fails, {"root is left out"},
               [](const DistanceProblem& problem) {
                 return std::pow(subjects::distance(problem), problem.p);
               }),
      specimen("the plan takes the type of integer costs", fails, unnamed("integer type"),
               plan_of_the_costs_type),
      specimen("the exact optimum", passes, {}, subjects::distance),
  };
}

}  // namespace bayescheck::zoo
