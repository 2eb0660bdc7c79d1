#pragma once

#include <bayescheck/transport/detail/arc_search.hpp>
#include <bayescheck/transport/detail/clusters.hpp>
#include <bayescheck/transport/detail/network_simplex.hpp>

namespace bayescheck::exact {

/// Costs become integers in units of this.
inline constexpr double cost_quantum = 0x1p-50;

/// A transport problem between clusters, with a feasible basis. Side 0 holds the sources and side 1
/// the sinks.
template <typename Number>
struct Level {
  std::array<Clusters, 2> clusters;
  Basis<Number> basis;
  int spare_bits;  ///< of each mass, which hold the surplus that NetworkSimplex describes
  std::array<Vector, 2> potentials{Vector::Zero(1), Vector::Zero(1)};
  std::vector<Pair> likely{};  ///< the arcs to try first
  std::optional<ArcSearch> search{};

  [[nodiscard]] double cost_of(int source, int sink, const GroundCost& cost) const {
    const Matrix& sources = clusters[0].centres;
    return cost(squared_length(&sources(0, source), &clusters[1].centres(0, sink), sources.rows()));
  }

  /// Optimises until no pair of clusters has a reduced cost below −gap·(the cost of the basis).
  /// `cost_of_basis` gives that cost, and 0 ends the search. After each round, `go_on` gets the
  /// number of new arcs that could lower it, and may end a coarse level early.
  void solve(const GroundCost& cost, double gap, const std::function<double()>& cost_of_basis,
             const std::function<bool(double gainful)>& go_on) {
    const auto integer_cost = [&](int source, int sink) {
      return static_cast<Number>(cost_of(source, sink, cost) / cost_quantum);
    };
    NetworkSimplex<Number> simplex(clusters[0].size(), basis, spare_bits, integer_cost);
    const auto reduced = [&](int i, int j, const Number& arc_cost) {
      return cost_quantum * static_cast<double>(arc_cost - simplex.u(i) - simplex.v(j));
    };
    // The fewer pairs a search can rule out at once, the more it should bring back.
    ArcSearch::Request request{.side = clusters[0].size() < clusters[1].size() ? 0 : 1,
                               .cost = cost,
                               .potentials = potentials,
                               .count = cost.p == 2 && clusters[0].centres.rows() <= 3 ? 6U : 8U,
                               .threshold = 0};
    std::vector<Pair> pairs = std::exchange(likely, {});
    for (bool first = true; first || !pairs.empty(); first = false) {
      double gainful = 0;
      double log_gains = 0;
      for (const auto& [ends, bound] : pairs) {
        const Number arc_cost = integer_cost(ends[0], ends[1]);
        simplex.add_arc(ends[0], ends[1], arc_cost);
        if (const double gain = -reduced(ends[0], ends[1], arc_cost); gain > -request.threshold) {
          ++gainful;
          log_gains += std::log(gain);
        }
      }
      // Gains far below the usual one can wait, since the next arcs may undo them.
      const double least_gain = gainful > 0 ? 0.15 * std::exp(log_gains / gainful) : 0;
      simplex.optimize(
          static_cast<Number>(std::min(request.threshold / 2, -least_gain) / cost_quantum));
      read(simplex);
      const double current_cost = cost_of_basis();
      if (current_cost == 0 || !go_on(gainful)) return;

      if (!first && 2 * gainful < static_cast<double>(pairs.size())) {  // bounds no longer suffice
        request.exact = [&](int i, int j) { return reduced(i, j, integer_cost(i, j)); };
      }
      request.threshold = -std::max(gap * current_cost, 2 * cost_quantum);
      // The sides take turns, since a heavy cluster needs more arcs than one search gives it.
      request.partners.resize(clusters[request.side].size());
      for (const auto& [i, j, mass] : basis) {
        request.partners[request.side == 0 ? i : j] = request.side == 0 ? j : i;
      }
      request.side = 1 - request.side;
      pairs = search->find(request);
    }
  }

  /// The potentials are 0 at the heaviest flow, so that a light, distant atom costs no digits.
  void read(const NetworkSimplex<Number>& simplex) {
    basis = simplex.basis();
    const Number shift = simplex.u(std::ranges::max(basis, {}, &Flow<Number>::mass).source);
    for (const int side : {0, 1}) {
      potentials[side].resize(clusters[side].size());
      for (int i = 0; i < clusters[side].size(); ++i) {
        const Number potential = side == 0 ? simplex.u(i) - shift : simplex.v(i) + shift;
        potentials[side][i] = cost_quantum * static_cast<double>(potential);
      }
    }
  }
};

}  // namespace bayescheck::exact
