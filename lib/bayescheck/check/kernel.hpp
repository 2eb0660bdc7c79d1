#pragma once

// Judges of any Markov kernel. The states of one chain are dependent, which would void an exact
// test, so each judge moves many independent starts instead.

#include <bayescheck/core/random.hpp>
#include <bayescheck/stats/exact_tests.hpp>

namespace bayescheck {

using Draw = std::function<Vector(Random&)>;
using Kernel = std::function<Vector(const Vector&, Random&)>;

/// Independent starts and where the kernel took them, one in each column.
struct Transitions {
  Matrix starts;
  Matrix ends;
};

Transitions run_kernel(const Kernel& kernel, const Draw& start, Index count, Random& random);

/// Do the ends have the target's law? Given starts from the target, that is invariance.
/// The results share `level`: means and variances, and the CDF of each whitened component.
std::vector<TestResult> judge_law(const Transitions& transitions, const Gaussian& target,
                                  double level);

/// Does the state change at this rate? It fails a kernel that never moves, which is invariant too.
TestResult judge_move_rate(const Transitions& transitions, double rate, double level);

/// Have (start, end) and (end, start) one law? It tests antisymmetric functions of the pair.
std::vector<TestResult> judge_reversibility(const Transitions& transitions, double level);

}  // namespace bayescheck
