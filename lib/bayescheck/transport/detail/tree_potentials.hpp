#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace bayescheck::exact {

/// The potentials of the nodes of a spanning tree whose edges are exchanged one at a time. Each
/// exchange shifts the potentials on one side of the old edge, which here takes O(√n) steps.
///
/// The tree is held as its Euler tour (Henzinger and King, 1999): a cycle with one token for each
/// node and two for each edge. The tour is a linked list of runs of an array, and each run has an
/// offset for its nodes. An exchange splits and relinks a few runs, and shifts whole runs.
template <typename Number>
class TreePotentials {
 public:
  TreePotentials() = default;

  TreePotentials(std::vector<Number> values, const std::vector<std::array<int, 2>>& edges)
      : values_(std::move(values)),
        place_(values_.size() + 2 * edges.size()),
        run_of_(place_.size() + 1) {
    for (int node = 0; node < nodes(); ++node) append_run(node, node);
    for (int edge = 0; edge < std::ssize(edges); ++edge) {
      link(2 * edge, edges[edge][0], edges[edge][1]);
    }
    repack();
  }

  Number operator[](int node) const { return values_[node] + offsets_[run_of_[node]]; }

  /// Whether the node lies beyond an edge. Edge k is the way 2k from its first end, and 2k + 1
  /// back.
  [[nodiscard]] bool leads_to(int way, int node) const {
    const int back = nodes() + (way ^ 1);
    int run = run_of_[nodes() + way];
    for (int from = place_[nodes() + way];; from = runs_[run = runs_[run].next].begin) {
      const auto ahead = [&](int token) { return run_of_[token] == run && place_[token] >= from; };
      if (ahead(back)) return ahead(node) && place_[node] < place_[back];
      if (ahead(node)) return true;
    }
  }

  /// Removes an edge, adds `shift` to the part that holds x, and makes it the way from y to x.
  void exchange(int way, int x, int y, const Number& shift) {
    const int token = nodes() + (way & ~1);
    end_run_at(token);
    const int back = end_run_at(token + 1);  // which may renumber the first token's run
    std::swap(runs_[run_of_[token]].next, runs_[back].next);
    const int first = run_of_[x];
    int run = first;
    do {
      offsets_[run] += shift;
      ++shifts_;
      run = runs_[run].next;
    } while (run != first);
    tokens_[place_[token]] = tokens_[place_[token + 1]] = removed();
    link(way, y, x);
    if (shifts_ > 2 * nodes()) repack();  // which then costs about as much as they did
  }

 private:
  struct Run {
    int begin, end, next;
  };

  [[nodiscard]] int nodes() const { return static_cast<int>(values_.size()); }

  // The token that takes the place of a removed edge's.
  [[nodiscard]] int removed() const { return static_cast<int>(place_.size()); }

  int append_run(int token, int next) {
    const int place = place_[token] = static_cast<int>(tokens_.size());
    tokens_.push_back(token);
    run_of_[token] = static_cast<int>(runs_.size());
    runs_.push_back({place, place + 1, next});
    offsets_.emplace_back(0);
    return run_of_[token];
  }

  // Splits the token's run behind it.
  int end_run_at(int token) {
    const int end = place_[token] + 1;
    const int run = run_of_[token];
    const Run whole = runs_[run];
    if (whole.end == end) return run;
    const int rest = static_cast<int>(runs_.size());
    for (int place = end; place < whole.end; ++place) run_of_[tokens_[place]] = rest;
    runs_[run] = {whole.begin, end, rest};
    runs_.push_back({end, whole.end, whole.next});
    offsets_.push_back(offsets_[run]);
    return run;
  }

  void link(int way, int x, int y) {
    const int at_x = end_run_at(x);
    const int at_y = end_run_at(y);
    const int there = append_run(nodes() + way, runs_[at_y].next);
    const int back = append_run(nodes() + (way ^ 1), runs_[at_x].next);
    runs_[at_x].next = there;
    runs_[at_y].next = back;
  }

  // Lays the tour out afresh in long runs, without the tokens of removed edges.
  void repack() {
    for (int node = 0; node < nodes(); ++node) values_[node] = (*this)[node];
    packed_.resize(tokens_.size());
    int size = 0;
    int run = 0;
    do {
      for (int place = runs_[run].begin; place < runs_[run].end; ++place) {
        packed_[size] = tokens_[place];
        size += tokens_[place] != removed() ? 1 : 0;
      }
      run = runs_[run].next;
    } while (run != 0);
    tokens_.swap(packed_);
    tokens_.resize(size);

    const int length = 1 + static_cast<int>(std::sqrt(size / 2));
    runs_.clear();
    for (int begin = 0; begin < size; begin += length) {
      const int index = static_cast<int>(runs_.size());
      const int end = std::min(begin + length, size);
      runs_.push_back({begin, end, index + 1});
      for (int place = begin; place < end; ++place) {
        place_[tokens_[place]] = place;
        run_of_[tokens_[place]] = index;
      }
    }
    runs_.back().next = 0;
    offsets_.assign(runs_.size(), 0);
    shifts_ = 0;
  }

  std::vector<Number> values_;
  std::vector<int> place_;   // of each token: the nodes, and then two for each edge
  std::vector<int> run_of_;  // each token
  std::vector<int> tokens_;  // at each place
  std::vector<int> packed_;  // the same, while it is laid out afresh
  std::vector<Run> runs_;
  std::vector<Number> offsets_;
  int shifts_ = 0;  // of runs, since then
};

}  // namespace bayescheck::exact
