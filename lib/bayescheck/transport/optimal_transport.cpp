#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/transport/detail/integer_masses.hpp>
#include <bayescheck/transport/detail/monotone.hpp>
#include <bayescheck/transport/detail/multiscale.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <bit>
#include <stdexcept>

namespace bayescheck {
namespace exact {
namespace {

__extension__ using Int128 = __int128;

constexpr Require transport_requires("optimal_transport");
constexpr double most_atoms = 1 << 24;  // so a sum of costs along any path fits 128 bits
constexpr int most_rescalings = 1000;

struct Problem {
  const DiscreteMeasure& a;
  const DiscreteMeasure& b;
  const TransportOptions& options;
  double diameter;
  double scale = std::ldexp(1, std::min(-std::ilogb(diameter), 1000));
  std::array<ClusterTree, 2> trees{ClusterTree(a, scale), ClusterTree(b, scale)};
};

// Solves in one type of integer, whose costs reach `cap` times the unit.
template <typename Number>
class Solver {
 public:
  Solver(const Problem& problem, std::optional<int> bits, double cap)
      : problem_(problem),
        p_(problem.options.p),
        cap_(cap),
        spare_bits_(static_cast<int>(std::bit_width(problem.trees[0].atoms().size())) + 1),
        scales_(problem.trees, cumulative_masses(bits), spare_bits_) {}

  // Nothing, if the integers are too narrow to certify a result.
  std::optional<Transport> solve() {
    // No cost reaches the cap at first. While the optimum then proves too small for the integers to
    // resolve, it becomes the unit, and the cap cuts off costs that no good plan would pay.
    double unit = std::min(problem_.diameter, problem_.options.longest);
    double gain = cap_;
    descend(ground_cost(unit, gain));
    for (int rescalings = 0; rescalings < most_rescalings && unit * problem_.scale > 1e-150;
         ++rescalings) {
      const GroundCost cost = ground_cost(unit, gain);
      solve_level(cost, [&, rounds = 0](double gainful) mutable {
        // The time that is left falls about as the fourth root of the arcs that are found.
        if (rounds++ > 0) report(1 - 0.8 * std::pow(gainful / arcs(), 0.25));
        return true;
      });
      Plan plan = current_plan();
      const double distance =
          plan_distance(plan, problem_.a, problem_.b, p_, problem_.options.longest);
      const double true_cost = gain * std::pow(distance / unit, p_);
      if (!masses_suffice(distance)) return std::nullopt;
      if (distance == 0) return certify(0, std::move(plan), 0);
      const bool understated = cost_of_basis(cost) < (1 - transport_gap / 8) * true_cost;
      if (understated && pays_capped_cost(cost)) return std::nullopt;
      if (true_cost > 0x1p-6) return certify(distance, std::move(plan), 1 / true_cost);
      unit = distance;
      gain = 1;
    }
    return std::nullopt;
  }

 private:
  // Each source gains 1 in the spare bits, and the last sink gains all of that. Then no subsets of
  // the two sides balance, and rounding a flow removes the change again.
  std::array<std::vector<Number>, 2> cumulative_masses(std::optional<int> bits) {
    const auto& [sources, sinks] = problem_.trees;
    const IntegerMasses masses = integer_masses(
        problem_.a.given_weights()(sources.atoms()), problem_.b.given_weights()(sinks.atoms()),
        bits ? std::optional(*bits - spare_bits_) : std::nullopt);
    total_ = masses.total;
    rounding_ = masses.rounding;
    std::array<std::vector<Number>, 2> sums{std::vector<Number>{0}, std::vector<Number>{0}};
    for (const int side : {0, 1}) {
      for (const BigInteger& mass : masses.sides[side]) {
        sums[side].push_back(sums[side].back() + (static_cast<Number>(mass) << spare_bits_) + 1 -
                             side);
      }
    }
    sums[1].back() = sums[0].back();
    return sums;
  }

  [[nodiscard]] GroundCost ground_cost(double unit, double gain) const {
    return {.p = p_,
            .unit = unit * problem_.scale,
            .gain = gain,
            .cap = std::min(2 * cap_, gain * std::pow(problem_.options.longest / unit, p_)),
            .rounding = epsilon * (2 + p_ / 2) * static_cast<double>(2 + problem_.a.dimension())};
  }

  void report(double share) {
    done_ = std::max(done_, share);
    if (problem_.options.on_progress) problem_.options.on_progress(done_);
  }

  void solve_level(const GroundCost& cost, const std::function<bool(double)>& go_on) {
    level_.solve(cost, transport_gap / 2, [&] { return cost_of_basis(cost); }, go_on);
  }

  // A rough solution of each coarse level is the fastest start for the last.
  void descend(const GroundCost& cost) {
    const std::vector<int> depths = scales_.depths();
    for (const int depth : depths) {
      scales_.descend(depth, cost);
      if (depth == depths.back()) return;
      solve_level(cost, [&, rounds = 0](double gainful) mutable {
        return ++rounds == 1 || (rounds < 12 && gainful > arcs() / 2);
      });
      report(std::ldexp(0.8, depth - depths.back()));
    }
  }

  [[nodiscard]] double arcs() const { return static_cast<double>(level_.basis.size()); }

  // Positive unless the plan costs nothing at all.
  [[nodiscard]] double cost_of_basis(const GroundCost& cost) const {
    const int shift = std::max(0, static_cast<int>(msb(total_)) - 1000);
    const auto total = static_cast<double>(total_ >> shift);
    double sum = 0;
    for (const auto& [source, sink, with_surplus] : level_.basis) {
      const Number mass = without_surplus(with_surplus, spare_bits_);
      if (mass == 0) continue;
      const double share = static_cast<double>(std::max<Number>(mass >> shift, 1)) / total;
      sum += share * level_.cost_of(source, sink, cost);
    }
    return sum;
  }

  [[nodiscard]] bool pays_capped_cost(const GroundCost& cost) const {
    return std::ranges::any_of(level_.basis, [&](const Flow<Number>& flow) {
      return without_surplus(flow.mass, spare_bits_) > 0 &&
             level_.cost_of(flow.source, flow.sink, cost) >= 2 * cap_;
    });
  }

  [[nodiscard]] bool masses_suffice(double distance) const {
    const double longest = std::min(problem_.diameter, problem_.options.longest);
    return rounding_ == 0 || rounding_ <= transport_gap / 8 * std::pow(distance / longest, p_);
  }

  [[nodiscard]] Plan current_plan() const {
    Plan plan;
    for (const auto& [source, sink, with_surplus] : level_.basis) {
      const BigInteger mass(without_surplus(with_surplus, spare_bits_));
      if (mass == 0) continue;
      plan.push_back({problem_.trees[0].atoms()[source], problem_.trees[1].atoms()[sink],
                      ratio(mass, total_)});
    }
    std::ranges::sort(plan, {}, [](const Move& move) { return std::pair(move.from, move.to); });
    return plan;
  }

  // No cost is negative, so an atom without mass is feasible at −max of the other side.
  [[nodiscard]] Transport certify(double distance, Plan plan, double factor) const {
    const Vector sinks = factor * level_.potentials[1];
    Vector u = Vector::Constant(problem_.a.size(), -sinks.maxCoeff());
    u(problem_.trees[0].atoms()) = factor * level_.potentials[0];
    Vector v = Vector::Constant(problem_.b.size(), -u.maxCoeff());
    v(problem_.trees[1].atoms()) = sinks;
    return {.distance = distance, .plan = std::move(plan), .u = std::move(u), .v = std::move(v)};
  }

  const Problem& problem_;
  double p_;
  double cap_;
  int spare_bits_;
  BigInteger total_;
  double rounding_ = 0;
  double done_ = 0;
  Multiscale<Number> scales_;
  Level<Number>& level_ = scales_.level;
};

// The diagonal of the box around all mass, or 1 if that is a point.
double diameter(const DiscreteMeasure& a, const DiscreteMeasure& b) {
  Vector low = Vector::Constant(a.dimension(), infinity);
  Vector high = -low;
  for (const DiscreteMeasure* measure : {&a, &b}) {
    for (const Index i : measure->support()) {
      low = low.cwiseMin(measure->points().col(i));
      high = high.cwiseMax(measure->points().col(i));
    }
  }
  const double length = (high - low).hypotNorm();
  transport_requires.finite("the diameter of the points", length);
  return length > 0 ? length : 1;
}

}  // namespace
}  // namespace exact

Transport optimal_transport(const DiscreteMeasure& a, const DiscreteMeasure& b,
                            const TransportOptions& options) {
  using namespace exact;
  transport_requires.at_least("p", options.p, 1);
  transport_requires.that(options.longest > 0, "longest", options.longest, "positive");
  transport_requires.size("the dimension of b", b.dimension(), a.dimension());
  transport_requires.between("the number of atoms", static_cast<double>(a.size() + b.size()), 2,
                             most_atoms);
  const Problem problem{.a = a, .b = b, .options = options, .diameter = diameter(a, b)};

  auto result = Solver<Int128>(problem, 126, 0x1p50).solve();
  if (!result) result = Solver<BigInteger>(problem, std::nullopt, 0x1p940).solve();
  if (!result) {
    throw std::runtime_error("optimal_transport: no plan can be certified at p = " +
                             to_text(options.p) + ": the costs span too many orders of magnitude");
  }
  return std::move(*result);
}

Plan optimal_plan(const DiscreteMeasure& a, const DiscreteMeasure& b, double p,
                  const std::function<void(double)>& on_progress) {
  return a.dimension() == 1 ? monotone_plan(a, b)
                            : optimal_transport(a, b, {.p = p, .on_progress = on_progress}).plan;
}

}  // namespace bayescheck
