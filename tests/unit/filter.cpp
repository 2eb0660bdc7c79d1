#include "support.hpp"
#include <bayescheck/filter/kalman.hpp>

namespace bayescheck {
namespace {

const Gaussian plane(Vector::Zero(2), Matrix::Identity(2, 2));

TEST(Kalman, UpdatesEveryComponent) {
  const auto step = kalman::update(plane, LinearModel(Matrix{{1, 2}}, scalar(1)), scalar(6));
  EXPECT_CLOSE(step.state.mean(), (Vector{{1, 2}}), 1e-15);
  EXPECT_CLOSE(step.gain, (Vector{{1, 2}} / 6), 1e-15);
  EXPECT_CLOSE(step.state.covariance(), (Matrix{{5, -2}, {-2, 2}} / 6), 1e-15);
}

TEST(Kalman, AVaguePriorDoesNotCancel) {
  const auto step = kalman::update(Gaussian(0, 1e17), LinearModel(1, 1), scalar(0));
  EXPECT_CLOSE(step.state.covariance()(0, 0), 1, 1e-15);
}

TEST(Kalman, NamesBadInput) {
  EXPECT_ERROR(kalman::predict(plane, LinearModel(1, 1)), "columns of F must be 2, but is 1");
  EXPECT_ERROR(kalman::update(plane, LinearModel(1, 1), scalar(0)), "columns of H must be 2");
  EXPECT_ERROR(kalman::update(Gaussian(0, 0), LinearModel(1, 0), scalar(0)),
               "y[0] has no variance of its own");
  EXPECT_ERROR(LinearModel(1, -1), "the diagonal of noise[0]");
}

}  // namespace
}  // namespace bayescheck
