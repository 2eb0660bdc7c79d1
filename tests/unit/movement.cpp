// How far a kernel moves, against the autoregression, whose mobility is 1 − ρ.

#include "support.hpp"
#include <bayescheck/check/engine/movement.hpp>

namespace bayescheck::judging {
namespace {

Transitions autoregression(double rho, Index dimension, Index count) {
  Random random(1);
  const Matrix starts = random.normal(dimension, count);
  return {starts, rho * starts + std::sqrt(1 - square(rho)) * random.normal(dimension, count)};
}

Movement movement_of(const Transitions& moved) {
  Movement movement;
  const Index half = moved.starts.cols() / 2;
  for (const Index first : {Index{0}, half}) {
    const Transitions part{moved.starts.middleCols(first, half).array() + 5,
                           moved.ends.middleCols(first, half).array() + 5};
    movement.add(part, part, 1e-12);
  }
  return movement;
}

Outcome judged(const Transitions& moved, double steps = 1000) {
  return judge_movement(movement_of(moved), moved, steps, 1e-8).value_or(Pass{});
}

TEST(Movement, ASlowKernelNeedsReplicatesInProportion) {
  const Transitions slow = autoregression(0.99, 1, 40'000);
  EXPECT_CLOSE(movement_of(slow).mobility(0), 0.01, 0.03);
  EXPECT_CLOSE(std::get<Undecided>(judged(slow)).needed, 80'000, 0.03);
  EXPECT_TRUE(std::holds_alternative<Pass>(judged(autoregression(0.99, 1, 90'000))));
  EXPECT_TRUE(std::holds_alternative<Pass>(judged(autoregression(0.96, 1, 4000))));
}

TEST(Movement, OnlyJumpsThatLevelOffShowANarrowPosterior) {
  const auto levels_off = [](double rho, Index count) {
    const auto narrow = [=](int steps, Index n) {
      const auto [starts, ends] = autoregression(std::pow(rho, steps), 1, n);
      const Matrix centres = 100 * Random(2).normal(1, n);
      return movement_of({starts + centres, ends + centres});
    };
    return narrow(1, 100'000).levels_off(0, narrow(8, count));
  };
  EXPECT_TRUE(levels_off(0.94, 100'000));
  EXPECT_FALSE(levels_off(0.98, 100'000));
  EXPECT_TRUE(levels_off(0.5, 100));
  EXPECT_FALSE(levels_off(0.94, 100));
}

TEST(Movement, MustSpanWhatTheStartsSpan) {
  Transitions moved = autoregression(0.5, 3, 2000);
  moved.ends.row(2) = moved.starts.row(2) + moved.ends.row(0) - moved.starts.row(0);
  EXPECT_TRUE(contains(std::get<Fail>(judged(moved)).finding.fault, "only 2 of 3 dimensions"));
  // Each of 3 dimensions has a third of the steps, and a sixth of the level.
  EXPECT_CLOSE(std::get<Undecided>(judged(moved, 1)).needed, 3e4 * std::log(6e8), 1e-12);
  for (Matrix* x : {&moved.starts, &moved.ends}) x->row(2) = -x->row(0) - x->row(1);
  EXPECT_TRUE(std::holds_alternative<Pass>(judged(moved)));
  moved.ends.row(1) = moved.starts.row(1);
  EXPECT_TRUE(contains(std::get<Undecided>(judged(moved)).why, "never moves x2 in 2000 tries"));
}

TEST(Movement, StandingStillFailsOnlyWhereARareMoveWouldHaveShown) {
  const double steps = std::log(1e-8) / std::log1p(-least_move_rate);
  EXPECT_TRUE(std::holds_alternative<Undecided>(stuck("", steps / 4, steps, 1e-8)));
  EXPECT_TRUE(std::holds_alternative<Fail>(stuck("", steps / 4, 1.001 * steps, 1e-8)));
}

}  // namespace
}  // namespace bayescheck::judging
