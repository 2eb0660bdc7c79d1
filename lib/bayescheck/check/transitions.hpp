#pragma once

// Tests of any Markov kernel. The states of one chain are dependent, which would void an exact
// test, so each moves many independent starts instead. They throw as the exact tests do.

#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/exact_tests.hpp>

namespace bayescheck {

using Draw = std::function<Vector(Random&)>;
using Kernel = std::function<Vector(const Vector&, Random&)>;

/// Independent starts and where the kernel took them, one in each column.
struct Transitions {
  Matrix starts;
  Matrix ends;

  void append(const Transitions& more);  ///< of the same dimension
};

/// Which components changed by more than this share of their size.
Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic> changes(const Transitions& transitions,
                                                           double tolerance = 0);

/// Moves so many draws of `start` once each. With several threads, both callables must be safe to
/// call at once; the result is the same. Throws unless count ≥ 1 and all states have one size.
Transitions run_kernel(const Kernel& kernel, const Draw& start, Index count, Random& random,
                       int threads = 1);

/// Do the ends have the target's law? Given starts from the target, that is invariance.
/// The results share `level`: means and variances, and the CDF of each whitened component.
std::vector<TestResult> test_law(const Transitions& transitions, const Gaussian& target,
                                 double level);

/// Does the state change at this rate? It fails a kernel that never moves, which is invariant too.
TestResult test_move_rate(const Transitions& transitions, double rate, double level);

/// Have (start, end) and (end, start) one law? It tests antisymmetric functions of the pair.
std::vector<TestResult> test_reversibility(const Transitions& transitions, double level);

}  // namespace bayescheck
