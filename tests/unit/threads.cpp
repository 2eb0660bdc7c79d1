#include "support.hpp"
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/filter/kalman.hpp>
#include <bayescheck/transport/wasserstein.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

// Products, a singular value decomposition and an eigensystem, all large enough for BLAS.
TEST(Threads, ConstCallsGiveTheSameAnswersFromAnyThread) {
  constexpr Index n = 12;
  Random random(1);
  const Gaussian unit = Gaussian::standard(n);
  const LinearModel dynamics(unit.sample(random, n) / 4, unit);
  const LinearModel observation(unit.sample(random, n), unit);
  const TimeSeries data = simulate({unit, dynamics, observation}, 50, random).data;
  const Matrix members = unit.sample(random, 40);
  const auto answers = [&] {
    const kalman::Filtered filtered = kalman::filter({unit, dynamics, observation}, data);
    const Gaussian& last = filtered.steps.back().state;
    return std::array{filtered.log_likelihood,
                      wasserstein(unit, Gaussian(last.mean(), last.covariance()), 2),
                      ensemble::square_root_update(members, observation, data[0]).sum()};
  };
  const auto alone = answers();
  std::vector<char> same(100);
  run_tasks(std::ssize(same), 4, [&](Index k) { same[k] = answers() == alone; });
  EXPECT_EQ(std::ranges::count(same, false), 0);
  EXPECT_TRUE(blas_is_thread_safe())
      << "This is the serial OpenBLAS, which is wrong in any threaded program. Remove it.";
}

}  // namespace
}  // namespace bayescheck
