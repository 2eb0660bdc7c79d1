// Chains that share random numbers may each be right, and yet fail a test of independent states.
//
// Let a and b be the sums of a feature over the two halves of a request's ends, and a' and b' those
// of another request. If the ends are independent, of whatever law, (a − a')(b − b') is symmetric.

#include "detail.hpp"
#include <bayescheck/check/engine/movement.hpp>
#include <bayescheck/stats/exact_tests.hpp>

#include <algorithm>
#include <bit>

namespace bayescheck::judging {

void require_independent_ends(const Probe& failed, Random random, Budget& budget) {
  constexpr double level = 1e-5;
  const Index half = std::clamp<Index>(failed.problem.starts.cols(), failed.cost().least, 256) / 2;
  const Vector mean = failed.moved.starts.rowwise().mean();
  const Vector sds = variances(failed.moved.starts).cwiseSqrt();
  Probe probe(failed.subject, failed.problem);
  // A row for each component, and last for the squared radius; a column for each half.
  const auto sums = [&] {
    budget.mind_the_clock();
    budget.charge(2 * half);
    const Matrix z =
        sds.asDiagonal().inverse() * (probe.ask(2 * half, random).states.colwise() - mean);
    Matrix result(z.rows() + 1, 2);
    for (const Index k : {0, 1}) {
      result.col(k) << z.middleCols(k * half, half).rowwise().sum(),
          z.middleCols(k * half, half).squaredNorm();
    }
    return result;
  };
  Eigen::MatrixX2d products(0, 2);
  for (Index pairs = 1; pairs <= 256; ++pairs) {
    Matrix gaps = sums();
    gaps -= sums();
    const Vector each = gaps.rowwise().prod();
    products.conservativeResize(pairs, 2);
    products.row(pairs - 1) << each.head(mean.size()).sum(), each[mean.size()];
    if (pairs < 8 || !std::has_single_bit(static_cast<std::size_t>(pairs))) continue;
    const TestResult test = std::ranges::max(
        {test_symmetry(products.col(0), level), test_symmetry(products.col(1), level)}, {},
        &TestResult::observed);
    if (!(test.observed > std::sqrt(pairs) / 4)) return;  // too weak to show by the last look
    if (test.passed()) continue;
    throw Doubt("the ends of one request depend on each other, so they cannot be judged. Give each "
                "chain random numbers of its own, or move one at a time. For walkers that are "
                "meant to interact, this is a fault");
  }
}

}  // namespace bayescheck::judging
