#include <bayescheck/core/random.hpp>
#include <bayescheck/transport/detail/network_simplex.hpp>

#include <gtest/gtest.h>

namespace bayescheck::exact {
namespace {

// Masses of 1 to 3 and few costs, so that most pivots are empty and many edges tie to leave. A tree
// is strongly feasible just if each flow is positive once it has the surplus.
TEST(NetworkSimplex, StaysStronglyFeasibleAndEndsOptimal) {
  constexpr int n = 30;
  constexpr int spare_bits = 7;
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Index> supply(n);
    for (Index& mass : supply) mass = static_cast<Index>(1 + random.bits() % 3) << spare_bits;
    std::vector<Index> demand(supply.rbegin(), supply.rend());
    for (Index& mass : supply) ++mass;
    demand.back() += n;
    Basis<Index> start;
    for (int i = 0, j = 0; i < n; ++(supply[i] == 0 ? i : j)) {
      start.push_back({i, j, std::min(supply[i], demand[j])});
      supply[i] -= start.back().mass;
      demand[j] -= start.back().mass;
    }
    const Eigen::MatrixX<Index> cost = (3 * random.normal(n, n)).cast<Index>();

    NetworkSimplex<Index> simplex(n, start, spare_bits, cost);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) simplex.add_arc(i, j, cost(i, j));
      simplex.optimize(0);
      for (const auto& [source, sink, mass] : simplex.basis()) {
        ASSERT_GT(mass, 0);
        ASSERT_EQ(simplex.u(source) + simplex.v(sink), cost(source, sink));
      }
    }
    for (int k = 0; k < n * n; ++k) ASSERT_LE(simplex.u(k % n) + simplex.v(k / n), cost(k));
  }
}

}  // namespace
}  // namespace bayescheck::exact
