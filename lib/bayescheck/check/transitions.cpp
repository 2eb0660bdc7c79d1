#include <bayescheck/check/transitions.hpp>
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace bayescheck {

void Transitions::append(const Transitions& more) {
  const Index count = more.starts.cols();
  starts.conservativeResize(more.starts.rows(), starts.cols() + count);
  ends.conservativeResize(starts.rows(), starts.cols());
  starts.rightCols(count) = more.starts;
  ends.rightCols(count) = more.ends;
}

Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic> changes(const Transitions& transitions,
                                                           double tolerance) {
  return !((transitions.ends - transitions.starts).array().abs() <=
           tolerance * transitions.starts.array().abs());
}

Transitions run_kernel(const Kernel& kernel, const Draw& start, Index count, Random& random,
                       int threads) {
  constexpr Require require("run_kernel");
  constexpr Index chains_in_stream = 1024;
  require.some("count", count);
  const Index dimension = start(random).size();
  Transitions transitions{Matrix(dimension, count), Matrix(dimension, count)};
  const std::uint64_t seed = random.bits();
  run_tasks((count - 1) / chains_in_stream + 1, threads, [&](Index task) {
    Random stream(seed, std::to_string(task));
    for (Index i = task * chains_in_stream; i < std::min(count, (task + 1) * chains_in_stream);
         ++i) {
      const Vector from = start(stream);
      require.size("the size of a start", from.size(), dimension);
      const Vector to = kernel(from, stream);
      require.size("the size of the kernel's result", to.size(), dimension);
      transitions.starts.col(i) = from;
      transitions.ends.col(i) = to;
    }
  });
  return transitions;
}

std::vector<TestResult> test_law(const Transitions& transitions, const Gaussian& target,
                                 double level) {
  std::vector<TestResult> results = test_gaussian(transitions.ends, target, level / 2);
  const Matrix white = target.whiten(transitions.ends);
  for (Index i = 0; i < white.rows(); ++i) {
    results.push_back(
        test_cdf(white.row(i), normal_cdf, level / 2 / static_cast<double>(white.rows())));
    if (white.rows() > 1) results.back().statistic += fmt::format(" of z{}", i + 1);
  }
  return results;
}

TestResult test_move_rate(const Transitions& transitions, double rate, double level) {
  const Index moves = changes(transitions).colwise().any().count();
  TestResult result = test_rate(moves, transitions.starts.cols(), rate, level);
  if (!transitions.ends.allFinite()) result.observed = not_a_number;
  return result;
}

std::vector<TestResult> test_reversibility(const Transitions& transitions, double level) {
  // The centre treats starts and ends alike, so each difference stays symmetric.
  const Vector centre = (transitions.starts + transitions.ends).rowwise().mean() / 2;
  const Eigen::ArrayXXd x = transitions.starts.colwise() - centre;
  const Eigen::ArrayXXd y = transitions.ends.colwise() - centre;
  const Index d = x.rows();
  const double share = 2 * level / static_cast<double>(d * (d + 5));
  std::vector<TestResult> results;
  const auto test = [&](const Vector& differences, const std::string& name) {
    results.push_back(test_symmetry(differences, share));
    results.back().statistic = "the asymmetry Σd/√Σd² of d = " + name;
  };
  for (Index i = 0; i < d; ++i) {
    test(y.row(i) - x.row(i), fmt::format("Y{0} − X{0}", i + 1));
    test(y.row(i).square() - x.row(i).square(), fmt::format("Y{0}² − X{0}²", i + 1));
    test(x.row(i) * y.row(i) * (y.row(i) - x.row(i)),
         fmt::format("X{0}·Y{0}² − Y{0}·X{0}²", i + 1));
    for (Index j = 0; j < i; ++j) {
      test(x.row(j) * y.row(i) - y.row(j) * x.row(i),
           fmt::format("X{0}·Y{1} − Y{0}·X{1}", j + 1, i + 1));
    }
  }
  return results;
}

}  // namespace bayescheck
