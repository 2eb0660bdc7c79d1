#include <bayescheck/transport/monotone.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <hwy/contrib/sort/vqsort.h>

namespace bayescheck {
namespace {

// A position as a key that sorts as an unsigned integer, with 64 bits of anything beside it.
using Atom = hwy::K64V64;

std::uint64_t key_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  return bits ^ ((bits >> 63) != 0 ? ~0ULL : 1ULL << 63);
}

double position(const Atom& atom) {
  return std::bit_cast<double>(atom.key ^ ((atom.key >> 63) != 0 ? 1ULL << 63 : ~0ULL));
}

template <typename Payload>
std::vector<Atom> sorted_atoms(const DiscreteMeasure& measure, const Payload& payload) {
  Require("the monotone coupling").size("the dimension", measure.dimension(), 1);
  std::vector<Atom> atoms;
  atoms.reserve(measure.size());
  for (Index i = 0; i < measure.size(); ++i) {
    if (measure.weights()[i] > 0) {
      atoms.push_back({.value = std::bit_cast<std::uint64_t>(payload(i)),
                       .key = key_of(measure.points()(0, i))});
    }
  }
  static thread_local const hwy::Sorter sort;
  sort(atoms.data(), atoms.size(), hwy::SortAscending());
  return atoms;
}

// Calls move(i, j, mass) from the start of both lists up to the median.
template <typename Iterator, typename WeightA, typename WeightB, typename Visit>
void couple_half(Iterator i, Iterator j, const WeightA& weight_a, const WeightB& weight_b,
                 long double total_a, long double total_b, const Visit& move) {
  // Each side is measured in the other's total, so that equal shares of counts stay equal.
  const long double half = total_a * total_b / 2;
  const long double share = 1 / (total_a * total_b);
  long double sum_a = weight_a(*i);
  long double sum_b = weight_b(*j);
  for (long double done = 0;;) {
    const long double end_a = sum_a * total_b;
    const long double end_b = sum_b * total_a;
    const long double next = std::min(std::min(end_a, end_b), half);
    if (next > done) move(*i, *j, (next - done) * share);
    if ((done = next) == half) return;
    if (end_a == next) sum_a += weight_a(*++i);
    if (end_b == next) sum_b += weight_b(*++j);
  }
}

// A cumulative mass near 1 cannot hold a light atom, so each half is coupled from its own end.
template <typename WeightA, typename WeightB, typename Visit>
void couple(const std::vector<Atom>& a, const std::vector<Atom>& b, const WeightA& weight_a,
            const WeightB& weight_b, const Visit& move) {
  long double total_a = 0;
  long double total_b = 0;
  for (const Atom& atom : a) total_a += weight_a(atom);
  for (const Atom& atom : b) total_b += weight_b(atom);
  couple_half(a.begin(), b.begin(), weight_a, weight_b, total_a, total_b, move);
  couple_half(a.rbegin(), b.rbegin(), weight_a, weight_b, total_a, total_b, move);
}

}  // namespace

std::vector<Index> atoms_in_order(const DiscreteMeasure& measure) {
  std::vector<Index> order;
  for (const Atom& atom : sorted_atoms(measure, std::identity())) {
    order.push_back(static_cast<Index>(atom.value));
  }
  return order;
}

Plan monotone_plan(const DiscreteMeasure& a, const DiscreteMeasure& b) {
  const auto index = [](const Atom& atom) { return static_cast<Index>(atom.value); };
  const auto weight_in = [&](const DiscreteMeasure& measure) {
    return [&](const Atom& atom) { return measure.given_weights()[index(atom)]; };
  };
  Plan plan;
  couple(sorted_atoms(a, std::identity()), sorted_atoms(b, std::identity()), weight_in(a),
         weight_in(b), [&](const Atom& x, const Atom& y, long double mass) {
           plan.push_back({index(x), index(y), static_cast<double>(mass)});
         });

  // Both halves may end on the same pair.
  const Move last = plan.back();
  const auto twin = std::find_if(plan.begin(), plan.end() - 1, [&](const Move& move) {
    return move.from == last.from && move.to == last.to;
  });
  if (twin != plan.end() - 1) {
    twin->mass += last.mass;
    plan.pop_back();
  }
  return plan;
}

double monotone_distance(const DiscreteMeasure& a, const DiscreteMeasure& b, double p) {
  if (p != 1 && p != 2) return plan_distance(monotone_plan(a, b), a, b, p);
  // These powers cannot overflow a long double, so they need no stored plan to find their scale.
  const auto with_weights = [](const DiscreteMeasure& measure) {
    return sorted_atoms(measure, [&](Index i) { return measure.given_weights()[i]; });
  };
  const auto weight = [](const Atom& atom) { return std::bit_cast<double>(atom.value); };
  long double cost = 0;
  couple(with_weights(a), with_weights(b), weight, weight,
         [&](const Atom& x, const Atom& y, long double mass) {
           const long double length = std::abs(position(x) - position(y));
           cost += mass * (p == 1 ? length : length * length);
         });
  return static_cast<double>(p == 1 ? cost : std::sqrt(cost));
}

}  // namespace bayescheck
