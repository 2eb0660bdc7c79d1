#pragma once

#include <bayescheck/transport/detail/arc_search.hpp>
#include <bayescheck/transport/detail/clusters.hpp>
#include <bayescheck/transport/detail/network_simplex.hpp>

#include <span>

namespace bayescheck::exact {

/// A transport problem between two levels of clusters, with a feasible basis. Side 0 holds the
/// sources and side 1 the sinks.
template <typename Number>
class Multiscale {
 public:
  /// Costs become integers in units of this.
  static constexpr double cost_quantum = 0x1p-50;

  /// It starts with one cluster a side. `cumulative` has the mass before each atom, and the total.
  Multiscale(const std::array<ClusterTree, 2>& trees, std::array<std::vector<Number>, 2> cumulative)
      : trees_(trees),
        cumulative_(std::move(cumulative)),
        clusters_{trees[0].level(0), trees[1].level(0)},
        basis_{{0, 0, cumulative_[0].back()}} {}

  [[nodiscard]] const Basis<Number>& basis() const { return basis_; }

  /// The potentials that the last `solve` ended with.
  [[nodiscard]] const Vector& potentials(int side) const { return potentials_[side]; }

  /// Moves one side down one level. A cluster's first half takes the flows that suit it best, and
  /// one flow is shared between the halves, so the basis stays a spanning tree.
  void refine(int side, int depth, const GroundCost& cost) {
    const Clusters coarse = std::exchange(clusters_[side], trees_[side].level(depth));
    const std::vector<int>& bounds = clusters_[side].bounds;
    const auto end_of = side == 0 ? &Flow<Number>::source : &Flow<Number>::sink;
    std::ranges::stable_sort(basis_, {}, end_of);
    Basis<Number> refined;
    std::vector<std::pair<double, Flow<Number>>> flows;
    auto next = basis_.begin();
    for (int cluster = 0, half = 0; cluster < coarse.size(); ++cluster) {
      const int other_half = bounds[half + 1] < coarse.bounds[cluster + 1] ? half + 1 : half;
      flows.clear();
      for (; next != basis_.end() && (*next).*end_of == cluster; ++next) {
        Flow<Number> flow = std::move(*next);
        flow.*end_of = other_half;
        const double cost_otherwise = cost_of(flow.source, flow.sink, cost);
        flow.*end_of = half;
        flows.emplace_back(cost_of(flow.source, flow.sink, cost) - cost_otherwise, std::move(flow));
      }
      std::ranges::sort(flows, {}, [](const auto& entry) { return entry.first; });
      Number room = cumulative_[side][bounds[half + 1]] - cumulative_[side][bounds[half]];
      for (auto& [preference, flow] : flows) {
        Number taken = std::min(room, flow.mass);
        room -= taken;
        flow.mass -= taken;
        if (taken > 0) refined.push_back({flow.source, flow.sink, std::move(taken)});
        flow.*end_of = other_half;
        if (flow.mass > 0) refined.push_back(std::move(flow));
      }
      half = other_half + 1;
    }
    basis_ = std::move(refined);
  }

  /// Optimises until no pair of clusters has a reduced cost below −gap·(the cost of the basis).
  /// `cost_of_basis` gives that cost, and 0 ends the search. A coarse level stops after a few
  /// `rounds`.
  template <typename BasisCost>
  void solve(const GroundCost& cost, double gap, const BasisCost& cost_of_basis, int rounds = -1) {
    const auto integer_cost = [&](int source, int sink) {
      return static_cast<Number>(cost_of(source, sink, cost) / cost_quantum);
    };
    NetworkSimplex<Number> simplex(clusters_[0].size(), basis_, integer_cost);
    std::array searches{ArcSearch(clusters_[0].centres, cost),
                        ArcSearch(clusters_[1].centres, cost)};

    // Neighbours in the tree differ in their last bit, and the basis mostly needs arcs to those.
    for (const auto& flow : basis_) {
      for (const auto& [i, j] :
           {std::pair(flow.source ^ 1, flow.sink), std::pair(flow.source, flow.sink ^ 1)}) {
        if (i < clusters_[0].size() && j < clusters_[1].size()) {
          simplex.add_arc(i, j, integer_cost(i, j));
        }
      }
    }
    simplex.optimize(static_cast<Number>(-1e-4 * cost_of_basis() / cost_quantum));
    basis_ = simplex.basis();

    // The fewer boxes a search can prune, the more it should bring back.
    const std::size_t hits_wanted = cost.p == 2 && clusters_[0].centres.rows() <= 3 ? 4 : 8;

    // The sides take turns, since a heavy cluster needs more arcs than one search gives it.
    for (int side = clusters_[0].size() < clusters_[1].size() ? 1 : 0; rounds-- != 0;
         side = 1 - side) {
      read_potentials(simplex);
      const double current_cost = cost_of_basis();
      if (current_cost == 0) return;
      const double threshold = -std::max(gap * current_cost, 2 * cost_quantum);
      const auto integer_threshold = static_cast<Number>(threshold / cost_quantum);

      int cluster = 0;
      const auto arc_to = [&](int target) {
        return side == 0 ? std::pair(cluster, target) : std::pair(target, cluster);
      };
      const ArcSearch::Referee is_below = [&](int target) {
        const auto [i, j] = arc_to(target);
        return integer_cost(i, j) - simplex.u(i) - simplex.v(j) < integer_threshold;
      };
      ArcSearch& search = searches[1 - side];
      search.set_potentials(potentials_[1 - side], partners(1 - side));
      bool improvable = false;
      for (; cluster < clusters_[side].size(); ++cluster) {
        for (const auto& hit :
             search.find(&clusters_[side].centres(0, cluster), potentials_[side][cluster],
                         threshold, hits_wanted, is_below)) {
          const auto [i, j] = arc_to(hit.target);
          simplex.add_arc(i, j, integer_cost(i, j));
          improvable = true;
        }
      }
      if (!improvable) return;
      simplex.optimize(integer_threshold / 2);
      basis_ = simplex.basis();
    }
  }

  [[nodiscard]] double cost_of(int source, int sink, const GroundCost& cost) const {
    const Matrix& sources = clusters_[0].centres;
    return cost(
        squared_length(&sources(0, source), &clusters_[1].centres(0, sink), sources.rows()));
  }

 private:
  // Shifted to be 0 at the heaviest flow, so that a light, distant atom costs the rest no digits.
  void read_potentials(const NetworkSimplex<Number>& simplex) {
    const Number shift = simplex.u(std::ranges::max(basis_, {}, &Flow<Number>::mass).source);
    for (const int side : {0, 1}) {
      potentials_[side].resize(clusters_[side].size());
      for (int i = 0; i < clusters_[side].size(); ++i) {
        const Number potential = side == 0 ? simplex.u(i) - shift : simplex.v(i) + shift;
        potentials_[side][i] = cost_quantum * static_cast<double>(potential);
      }
    }
  }

  [[nodiscard]] Matrix partners(int side) const {
    Matrix result(clusters_[side].centres.rows(), clusters_[side].size());
    for (const auto& flow : basis_) {
      const std::array ends{flow.source, flow.sink};
      result.col(ends[side]) = clusters_[1 - side].centres.col(ends[1 - side]);
    }
    return result;
  }

  const std::array<ClusterTree, 2>& trees_;
  std::array<std::vector<Number>, 2> cumulative_;
  std::array<Clusters, 2> clusters_;
  Basis<Number> basis_;
  std::array<Vector, 2> potentials_;
};

}  // namespace bayescheck::exact
