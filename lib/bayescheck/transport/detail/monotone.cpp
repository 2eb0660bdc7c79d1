#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/transport/detail/monotone.hpp>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

using Atom = LineOrder::Atom;

// Couples the atoms from one end up to the median, and calls move(x, y, mass). A cumulative mass
// near 1 cannot hold a light atom, so each half starts from its own end. Each side is measured in
// the other's total, so that equal shares of counts stay equal; the masses sum to half their
// product.
template <Index Step, typename Visit>
void couple_half(const LineOrder& a, const LineOrder& b, const Visit& move) {
  const Atom* x = Step > 0 ? &a.atoms.front() : &a.atoms.back();
  const Atom* y = Step > 0 ? &b.atoms.front() : &b.atoms.back();
  const long double total_a = a.total;
  const long double total_b = b.total;
  long double left_a = x->weight * total_b;
  long double left_b = y->weight * total_a;
  for (long double to_go = total_a * total_b / 2;;) {
    if (left_a < left_b) {
      if (left_a >= to_go) return move(*x, *y, to_go);
      move(*x, *y, left_a);
      to_go -= left_a;
      left_b -= left_a;
      left_a = (x += Step)->weight * total_b;
    } else {
      if (left_b >= to_go) return move(*x, *y, to_go);
      move(*x, *y, left_b);
      to_go -= left_b;
      left_a -= left_b;
      left_b = (y += Step)->weight * total_a;
    }
  }
}

template <typename Cost>
long double mean_cost(const LineOrder& a, const LineOrder& b, const Cost& cost) {
  long double sum = 0;
  const auto move = [&](const Atom& x, const Atom& y, long double mass) {
    sum += mass * cost(static_cast<long double>(x.position) - y.position);
  };
  couple_half<1>(a, b, move);
  const long double lower_half = std::exchange(sum, 0);
  couple_half<-1>(a, b, move);
  return (lower_half + sum) / (a.total * b.total);
}

}  // namespace

LineOrder::LineOrder(const DiscreteMeasure& measure) {
  Require("the monotone coupling").size("the dimension", measure.dimension(), 1);
  atoms.reserve(measure.size());
  for (Index i = 0; i < measure.size(); ++i) {
    if (measure.weights()[i] == 0) continue;
    atoms.push_back({measure.points()(i), measure.given_weights()[i], i});
  }
  boost::sort::pdqsort_branchless(atoms.begin(), atoms.end(), [](const Atom& x, const Atom& y) {
    return x.position < y.position;
  });
  for (const Atom& atom : atoms) total += atom.weight;
}

Plan monotone_plan(const DiscreteMeasure& a, const DiscreteMeasure& b) {
  const LineOrder from(a);
  const LineOrder to(b);
  Plan plan;  // between ranks at first
  const auto add = [&](const Atom& x, const Atom& y, long double mass) {
    if (mass > 0) {
      plan.push_back({&x - from.atoms.data(), &y - to.atoms.data(),
                      static_cast<double>(mass / (from.total * to.total))});
    }
  };
  couple_half<1>(from, to, add);
  const auto lower_half = std::ssize(plan);
  couple_half<-1>(from, to, add);

  // Around the median, both halves may hold the same pairs.
  const auto ends = [](const Move& move) { return std::pair(move.from, move.to); };
  std::reverse(plan.begin() + lower_half, plan.end());
  std::ranges::inplace_merge(plan, plan.begin() + lower_half, {}, ends);
  for (std::size_t k = plan.size() - 1; k > 0; --k) {
    if (ends(plan[k - 1]) == ends(plan[k])) plan[k - 1].mass += plan[k].mass;
  }
  plan.erase(std::ranges::unique(plan, {}, ends).begin(), plan.end());

  for (Move& move : plan) move = {from.atoms[move.from].index, to.atoms[move.to].index, move.mass};
  return plan;
}

double monotone_distance(const DiscreteMeasure& a, const DiscreteMeasure& b, double p) {
  if (p != 1 && p != 2) return plan_distance(monotone_plan(a, b), a, b, p);
  // These powers cannot overflow a long double, so they need no stored plan to find their scale.
  const LineOrder from(a);
  const LineOrder to(b);
  return static_cast<double>(
      p == 1 ? mean_cost(from, to, [](long double gap) { return std::abs(gap); })
             : std::sqrt(mean_cost(from, to, [](long double gap) { return gap * gap; })));
}

}  // namespace bayescheck
