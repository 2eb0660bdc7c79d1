#pragma once

#include <bayescheck/transport/detail/level.hpp>

namespace bayescheck::exact {

/// Takes a Level down both trees, and starts each finer problem from the coarser solution.
template <typename Number>
class Multiscale {
 public:
  /// It starts with one cluster a side. `cumulative` has the mass before each atom, and the total.
  Multiscale(const std::array<ClusterTree, 2>& trees, std::array<std::vector<Number>, 2> cumulative,
             int spare_bits)
      : level{{trees[0].level(0), trees[1].level(0)}, {{0, 0, cumulative[0].back()}}, spare_bits},
        trees_(trees),
        cumulative_(std::move(cumulative)) {}

  Level<Number> level;

  /// The coarse depths that are worth solving, and then the last. It is every second one in boxes,
  /// and else every third that has more clusters than coordinates.
  [[nodiscard]] std::vector<int> depths() const {
    std::vector<int> depths{std::max(trees_[0].depth(), trees_[1].depth())};
    const int stride = in_boxes_ ? 2 : 3;
    const double fewest = in_boxes_ ? 8 : static_cast<double>(level.clusters[0].centres.rows());
    while (std::exp2(depths[0] - stride) >= fewest) {
      depths.insert(depths.begin(), depths[0] - stride);
    }
    return depths;
  }

  /// Moves down to a level, with a first basis and the arcs that it probably needs.
  void descend(int depth, const GroundCost& cost) {
    if (!in_boxes_) return start_afresh(depth, cost);
    for (; depth_ < depth; ++depth_) {
      for (const int side : {0, 1}) refine(side, depth_ + 1, cost);
    }
    level.search.emplace(level.clusters[0].centres, level.clusters[1].centres, true);
    // Neighbours in the tree differ in their last bit.
    for (const auto& [i, j, mass] : level.basis) {
      if ((i ^ 1) < level.clusters[0].size()) level.likely.push_back({{i ^ 1, j}, 0});
      if ((j ^ 1) < level.clusters[1].size()) level.likely.push_back({{i, j ^ 1}, 0});
    }
  }

 private:
  // Moves one side down one level. A cluster's first half takes the flows that suit it best, and
  // one flow is shared between the halves, so the basis stays a spanning tree.
  void refine(int side, int depth, const GroundCost& cost) {
    const Clusters coarse = std::exchange(level.clusters[side], trees_[side].level(depth));
    const std::vector<int>& bounds = level.clusters[side].bounds;
    const auto end_of = side == 0 ? &Flow<Number>::source : &Flow<Number>::sink;
    std::ranges::stable_sort(level.basis, {}, end_of);
    Basis<Number> refined;
    std::vector<std::pair<double, Flow<Number>>> flows;
    auto next = level.basis.begin();
    for (int cluster = 0, half = 0; cluster < coarse.size(); ++cluster) {
      const int other_half = bounds[half + 1] < coarse.bounds[cluster + 1] ? half + 1 : half;
      flows.clear();
      for (; next != level.basis.end() && (*next).*end_of == cluster; ++next) {
        Flow<Number> flow = std::move(*next);
        flow.*end_of = other_half;
        const double cost_otherwise = level.cost_of(flow.source, flow.sink, cost);
        flow.*end_of = half;
        flows.emplace_back(level.cost_of(flow.source, flow.sink, cost) - cost_otherwise,
                           std::move(flow));
      }
      std::ranges::sort(flows, {}, [](const auto& entry) { return entry.first; });
      Number room = mass_of(side, half);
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
    level.basis = std::move(refined);
  }

  // In many dimensions a cluster's flows say little of its halves', so only its potential is handed
  // down. Each point in turn takes the potential at which a few of its pairs are tight.
  void start_afresh(int depth, const GroundCost& cost) {
    auto& [clusters, basis, spare_bits, potentials, likely, search] = level;
    const auto balance = [&](int side, std::size_t count) {
      level.potentials[side].setZero(level.clusters[side].size());
      std::vector<Pair> pairs = level.search->find({side, cost, level.potentials, count});
      for (Pair& pair : pairs) {
        level.potentials[side][pair.ends[side]] = pair.reduced_cost;
        pair.reduced_cost += level.potentials[1 - side][pair.ends[1 - side]];  // now the cost
      }
      return pairs;
    };
    for (const int side : {1, 0}) {
      clusters[side] = trees_[side].level(depth);
      search.emplace(clusters[0].centres, clusters[1].centres, false);
      likely = balance(side, side == 1 ? 2 : 5);
    }
    std::ranges::copy(balance(1, 5), std::back_inserter(likely));
    std::ranges::sort(likely, {}, &Pair::ends);
    likely.erase(std::ranges::unique(likely, {}, &Pair::ends).begin(), likely.end());
    fill_greedily(likely);
  }

  // The tightest pairs are filled first. Each flow empties one cluster, so they form a tree.
  void fill_greedily(std::vector<Pair> pairs) {
    std::array<std::vector<Number>, 2> left;
    for (const int side : {0, 1}) {
      for (int i = 0; i < level.clusters[side].size(); ++i) left[side].push_back(mass_of(side, i));
      for (Pair& pair : pairs) pair.reduced_cost -= level.potentials[side][pair.ends[side]];
    }
    const auto fill = [&](int i, int j) {
      const Number mass = std::min(left[0][i], left[1][j]);
      if (mass > 0) level.basis.push_back({i, j, mass});
      left[0][i] -= mass;
      left[1][j] -= mass;
    };
    level.basis.clear();
    std::ranges::sort(pairs, {}, &Pair::reduced_cost);
    for (const Pair& pair : pairs) fill(pair.ends[0], pair.ends[1]);
    for (int i = 0, j = 0; i < level.clusters[0].size(); ++(left[0][i] == 0 ? i : j)) fill(i, j);
  }

  [[nodiscard]] Number mass_of(int side, int cluster) const {
    const std::vector<int>& bounds = level.clusters[side].bounds;
    return cumulative_[side][bounds[cluster + 1]] - cumulative_[side][bounds[cluster]];
  }

  const std::array<ClusterTree, 2>& trees_;
  std::array<std::vector<Number>, 2> cumulative_;
  bool in_boxes_ = trees_[0].suits_boxes() && trees_[1].suits_boxes();
  int depth_ = 0;  // to which the basis is refined
};

}  // namespace bayescheck::exact
