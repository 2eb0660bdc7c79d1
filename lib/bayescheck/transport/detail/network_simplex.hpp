#pragma once

#include <bayescheck/transport/detail/tree_potentials.hpp>

#include <ranges>
#include <span>

namespace bayescheck::exact {

template <typename Number>
struct Flow {
  int source;
  int sink;
  Number mass;
};

/// A feasible flow whose arcs form a spanning tree of the sources and sinks.
template <typename Number>
using Basis = std::vector<Flow<Number>>;

template <typename Number>
Number without_surplus(const Number& mass, int spare_bits) {
  return (mass + (Number(1) << (spare_bits - 1))) >> spare_bits;
}

/// The primal network simplex for a transport problem on a growing set of arcs (Ahuja, Magnanti and
/// Orlin, Network Flows, ch. 11). Masses and costs are integers, so nothing drifts.
///
/// The tree hangs from the last sink, and is strongly feasible: only the edge above a source may be
/// empty. So no pivot cycles. To give such a tree, each source has a surplus in the spare bits of
/// its mass, which goes to that sink. The pivots leave it out, and so an empty one takes no walk.
template <typename Number>
class NetworkSimplex {
 public:
  template <typename Cost>
  NetworkSimplex(int sources, const Basis<Number>& basis, int spare_bits, const Cost& cost)
      : sources_(sources), root_(static_cast<int>(basis.size())) {
    // Peel off leaves. A leaf's one edge is the XOR of all its edges that are left.
    std::vector<std::array<int, 2>> ends;
    std::vector<int> degrees(nodes_.size());
    for (const auto& flow : basis) {
      ends.push_back({flow.source, sources + flow.sink});
      for (const int side : {0, 1}) {
        ++degrees[ends.back()[side]];
        masses_[ends.back()[side]] += flow.mass;
        edges_[ends.back()[side]] ^= 2 * (static_cast<int>(ends.size()) - 1);
      }
      add_arc(flow.source, flow.sink, cost(flow.source, flow.sink));
    }
    std::vector<int> peeled;
    for (int first = 0; first < root_; ++first) {
      for (int leaf = first; leaf != root_ && degrees[leaf] == 1; leaf = nodes_[leaf].parent) {
        const int edge = edges_[leaf] / 2;
        const int parent = nodes_[leaf].parent = ends[edge][0] ^ ends[edge][1] ^ leaf;
        flows_[leaf] = without_surplus(basis[edge].mass, spare_bits);
        edges_[parent] ^= edges_[leaf];
        edges_[leaf] += leaf < sources ? 1 : 0;
        --degrees[leaf], --degrees[parent];
        peeled.push_back(leaf);
      }
    }
    std::vector<Number> potentials(nodes_.size());
    for (const int node : peeled | std::views::reverse) {
      const Number& step = arcs_[edges_[node] / 2].cost;
      potentials[node] = potentials[nodes_[node].parent] + (node < sources ? step : Number(-step));
    }
    potentials_ = {std::move(potentials), ends};
  }

  void add_arc(int source, int sink, Number cost) {
    arcs_.push_back({std::move(cost), source, sources_ + sink});
  }

  /// The dual variables, with u + v = cost on the basis.
  [[nodiscard]] Number u(int source) const { return potentials_[source]; }
  [[nodiscard]] Number v(int sink) const { return -potentials_[sources_ + sink]; }

  /// Pivots until no arc has a reduced cost below the threshold, on the best arc of each block.
  void optimize(const Number& threshold) {
    const std::size_t block = 12;
    std::size_t next = 0;
    for (std::size_t idle = 0; idle < arcs_.size();) {
      Number lowest = threshold;
      const Arc* best = nullptr;
      const std::size_t end = std::min(next + block, arcs_.size());
      for (idle += end - next; next < end; ++next) {
        const Arc& arc = arcs_[next];
        Number reduced = arc.cost - potentials_[arc.from] + potentials_[arc.to];
        if (reduced >= lowest) continue;
        lowest = std::move(reduced);
        best = &arc;
      }
      if (next == arcs_.size()) next = 0;
      if (best == nullptr) continue;
      pivot(*best, lowest);
      idle = 0;
    }
  }

  /// With the surplus.
  [[nodiscard]] Basis<Number> basis() const {
    std::vector<Number> left = masses_;
    std::vector<int> children(nodes_.size());
    for (int node = 0; node < root_; ++node) ++children[nodes_[node].parent];
    Basis<Number> result(root_);
    for (int first = 0; first < root_; ++first) {
      for (int leaf = first; leaf != root_ && children[leaf] == 0; leaf = nodes_[leaf].parent) {
        const int parent = nodes_[leaf].parent;
        result[leaf] = {std::min(leaf, parent), std::max(leaf, parent) - sources_, left[leaf]};
        left[parent] -= left[leaf];
        --children[leaf], --children[parent];
      }
    }
    return result;
  }

 private:
  struct Arc {
    Number cost;
    int from, to;
  };
  struct Node {
    int parent = -1;
    int step = 0;  // of the last walk that passed it
  };

  // The paths from both ends of the arc to just below their common ancestor, walked in turns.
  std::array<std::span<const int>, 2> paths(const Arc& arc) {
    std::array<int, 2> at{arc.from, arc.to};
    std::array<int*, 2> path{paths_.data(), &paths_[nodes_.size()]};
    std::array<int, 2> length{0, 0};
    for (;;) {
#pragma GCC unroll 2
      for (int side = 0; side < 2; ++side) {
        const int node = at[side];
        if (node < 0) continue;
        const int step = std::exchange(nodes_[node].step, length[side]);
        if (step < length[1 - side] && path[1 - side][step] == node) {
          length[1 - side] = step;
          return {std::span<const int>(path[0], length[0]),
                  std::span<const int>(path[1], length[1])};
        }
        path[side][length[side]++] = node;
        at[side] = nodes_[node].parent;
      }
    }
  }

  void pivot(const Arc& arc, const Number& reduced_cost) {
    int x = arc.from;
    if (flows_[x] != 0 || potentials_.leads_to(edges_[x], arc.to)) x = move_mass(arc);
    const int y = nodes_[x].parent = arc.from ^ arc.to ^ x;
    potentials_.exchange(edges_[x], x, y, x == arc.from ? reduced_cost : Number(-reduced_cost));
  }

  // Sends mass round the arc's cycle, and gives the end of the arc that an empty edge cuts off.
  int move_mass(const Arc& arc) {
    const auto both = paths(arc);
    // Along either path the flow falls on the edges 0, 2, 4, …. Of the emptiest, the last from the
    // common ancestor leaves, which keeps the tree strongly feasible.
    const int* emptiest = both[both[0].empty() ? 1 : 0].data();
    Number mass = flows_[*emptiest];
    for (const int side : {0, 1}) {
      for (std::size_t k = 0; k < both[side].size(); k += 2) {
        if (flows_[both[side][k]] >= mass + side) [[likely]] {
          continue;
        }
        emptiest = &both[side][k];
        mass = flows_[*emptiest];
      }
    }
    for (const auto nodes : both) {
      Number change = mass;
      for (const int node : nodes) flows_[node] += change = -change;
    }

    // The subtree below the leaving edge turns over.
    const int* first = both[emptiest < both[1].data() ? 0 : 1].data();
    const int edge = edges_[*emptiest];
    for (const int* node = emptiest; node > first; --node) {
      nodes_[*node].parent = node[-1];
      flows_[*node] = std::move(flows_[node[-1]]);
      edges_[*node] = edges_[node[-1]] ^ 1;
    }
    flows_[*first] = mass;
    edges_[*first] = edge;
    return *first;
  }

  int sources_;
  int root_;
  std::vector<Arc> arcs_;
  std::vector<Node> nodes_ = std::vector<Node>(root_ + 1);  // the sources, and then the sinks
  std::vector<Number> masses_ = std::vector<Number>(root_ + 1);
  std::vector<Number> flows_ = masses_;                   // between each node and its parent
  std::vector<int> edges_ = std::vector<int>(root_ + 1);  // the way down to it
  std::vector<int> paths_ = std::vector<int>(2 * nodes_.size());
  TreePotentials<Number> potentials_;
};

}  // namespace bayescheck::exact
