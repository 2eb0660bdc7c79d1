#include "support.hpp"
#include <bayescheck/mcmc/pcn.hpp>

namespace bayescheck {
namespace {

double right_half(const Vector& u) {
  return u[0] > 0 ? 0 : infinity;
}

TEST(Pcn, RejectsAnImpossibleProposalFromAnyState) {
  const Pcn pcn(Gaussian(0, 1), right_half, 0.5);
  EXPECT_EQ(pcn.log_acceptance(scalar(1), scalar(-1)), -infinity);
  EXPECT_EQ(pcn.log_acceptance(scalar(-2), scalar(-1)), -infinity);
  EXPECT_EQ(pcn.log_acceptance(scalar(-2), scalar(1)), 0);
}

TEST(Pcn, NamesBadInput) {
  Random random(1);
  const Pcn broken(Gaussian(0, 1), [](const Vector&) { return not_a_number; }, 0.5);
  EXPECT_ERROR(broken.advance(scalar(3), random),
               "the potential must be finite or +inf, but is NaN at [3]");
  EXPECT_ERROR(broken.advance(Vector::Zero(2), random),
               "the size of the state must be 1, but is 2");
  EXPECT_ERROR(Pcn(Gaussian(0, 1), right_half, 1.5), "Pcn: beta must be in [0, 1], but is 1.5");
}

}  // namespace
}  // namespace bayescheck
