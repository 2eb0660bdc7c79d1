#include <bayescheck/core/require.hpp>
#include <bayescheck/transport/plan.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

std::vector<long double> cumulative_mass(const Vector& weights, const std::vector<Index>& order) {
  std::vector<long double> sums;
  sums.reserve(order.size());
  long double total = 0;
  for (const Index i : order) sums.push_back(total += weights[i]);
  for (long double& sum : sums) sum /= total;
  return sums;
}

}  // namespace

std::vector<Index> atoms_in_order(const DiscreteMeasure& measure) {
  std::vector<Index> order = measure.support();
  std::ranges::stable_sort(order, {}, [&](Index i) { return measure.points()(0, i); });
  return order;
}

void check_plan(const Plan& plan, const DiscreteMeasure& a, const DiscreteMeasure& b,
                const Require& require) {
  for (const Move& move : plan) {
    require.between("a move's source", static_cast<double>(move.from), 0,
                    static_cast<double>(a.size() - 1));
    require.between("a move's target", static_cast<double>(move.to), 0,
                    static_cast<double>(b.size() - 1));
    require.at_least("a move's mass", move.mass, 0);
  }
}

Plan monotone_plan(const DiscreteMeasure& a, const DiscreteMeasure& b) {
  const Require require("monotone_plan");
  require.size("the dimension of a", a.dimension(), 1);
  require.size("the dimension of b", b.dimension(), 1);
  auto order_a = atoms_in_order(a);
  auto order_b = atoms_in_order(b);

  // A cumulative mass near 1 cannot hold a light atom, so each half is coupled from its own end.
  Plan plan;
  Index lower_moves = 0;
  for (int half = 0; half < 2; ++half) {
    const auto mass_a = cumulative_mass(a.given_weights(), order_a);
    const auto mass_b = cumulative_mass(b.given_weights(), order_b);
    std::size_t i = 0;
    std::size_t j = 0;
    for (long double done = 0; done < 0.5L;) {
      const long double next = std::min({mass_a[i], mass_b[j], 0.5L});
      if (next > done) plan.push_back({order_a[i], order_b[j], static_cast<double>(next - done)});
      done = next;
      if (mass_a[i] == next) ++i;
      if (mass_b[j] == next) ++j;
    }
    if (half == 0) lower_moves = std::ssize(plan);
    std::ranges::reverse(order_a);
    std::ranges::reverse(order_b);
  }
  const auto middle = plan.begin() + lower_moves;
  std::reverse(middle, plan.end());
  if (middle[-1].from == middle->from && middle[-1].to == middle->to) {
    middle[-1].mass += middle->mass;
    plan.erase(middle);
  }
  return plan;
}

double plan_distance(const Plan& plan, const DiscreteMeasure& a, const DiscreteMeasure& b, double p,
                     double longest_allowed) {
  const Require require("plan_distance");
  require.at_least("p", p, 1);
  require.size("the dimension of b", b.dimension(), a.dimension());
  check_plan(plan, a, b, require);
  std::vector<double> lengths;
  lengths.reserve(plan.size());
  for (const Move& move : plan) {
    lengths.push_back(
        move.mass == 0 ? 0
                       : std::min((a.points().col(move.from) - b.points().col(move.to)).hypotNorm(),
                                  longest_allowed));
  }
  const double longest = lengths.empty() ? 0 : std::ranges::max(lengths);
  require.finite("the longest move", longest);
  if (longest == 0) return 0;

  long double cost = 0;
  for (std::size_t k = 0; k < plan.size(); ++k) {
    cost += plan[k].mass * std::pow(lengths[k] / longest, p);
  }
  return longest * static_cast<double>(std::pow(cost, 1.0L / p));
}

}  // namespace bayescheck
