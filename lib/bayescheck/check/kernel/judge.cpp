#include <bayescheck/check/engine/features.hpp>
#include <bayescheck/check/engine/statistical.hpp>
#include <bayescheck/check/kernel/judge.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace judging;

constexpr double telling_score = 10;

// If the kernel is reversible for w·π, then E[w(X)·g(X, Y)] = 0 for any antisymmetric g. Here g is
// the sign of a move over w(X) + w(Y), for moves below the mean and above it.
double imbalance(const Eigen::ArrayXd& x, const Eigen::ArrayXd& y, const RealFunction& jacobian) {
  const Eigen::ArrayXd flows = (y - x).sign() / (1 + x.unaryExpr(jacobian) / y.unaryExpr(jacobian));
  const Vector below = (x + y < 2 * x.mean()).select(flows, 0);
  const Vector above = flows.matrix() - below;
  return std::hypot(below.stableNormalized().sum(), above.stableNormalized().sum());
}

// A walk in log x or logit x that leaves out its Jacobian J is reversible for π/J in place of π.
std::string known_kernel_fault(const Transitions& observed) {
  std::vector<std::string> faults;
  for (Index i = 0; i < observed.starts.rows() && observed.ends.allFinite(); ++i) {
    const Eigen::ArrayXd x = observed.starts.row(i);
    const Eigen::ArrayXd y = observed.ends.row(i);
    if (imbalance(x, y, [](double) { return 1; }) < telling_score) continue;
    const auto consider = [&](const char* scale, double highest, const RealFunction& jacobian) {
      if (x.min(y).minCoeff() > 0 && x.max(y).maxCoeff() < highest &&
          imbalance(x, y, jacobian) < fitting_score) {
        faults.push_back(fmt::format(
            "a walk in {} x{} has no Hastings ratio, which is the Jacobian of that scale", scale,
            i));
      }
    };
    consider("log", infinity, [](double u) { return u; });
    consider("logit", 1, [](double u) { return u * (1 - u); });
  }
  return name_faults(faults);
}

Outcome run_case(const Kernel& kernel, const Draw& exact, bool reversible,
                 const JudgeOptions& options, Excluded& excluded) {
  Random random(options.seed, "kernel");
  Transitions moved;
  Transitions unmoved;  // only its starts are used
  const auto draw = [&](Index count) {
    if (count == 0) return;
    moved.append(run_kernel(kernel, exact, count, random, options.threads));
    unmoved.append(run_kernel([](const Vector& x, Random& /*random*/) { return x; }, exact, count,
                              random, options.threads));
  };
  const auto tests = [&](double level) {
    const auto [ends, reference] = law_features(moved.ends, unmoved.starts);
    std::vector<TestResult> results =
        test_same_law(ends, reference, reversible ? level / 2 : level);
    if (reversible) {
      std::ranges::move(test_reversibility(moved, level / 2), std::back_inserter(results));
    }
    return results;
  };
  const Sequence sequence =
      test_in_batches(options.alpha, options.draws / 2, enough_draws, draw, tests);
  const char* diagnosis =
      reversible ? "The kernel does not keep the law of the exact draws, or is not reversible."
                 : "The kernel does not keep the law of the exact draws.";
  Outcome outcome = sequence.failure ? Outcome{.finding = finding_of(*sequence.failure, diagnosis)}
                                     : judge_movement(moved, 0, true);
  if (sequence.failure) {
    // The batch that shows a fault may be too small to name it.
    draw(std::max<Index>(0, std::min(diagnostic_draws, options.draws / 2) - sequence.draws));
    const std::string known = known_kernel_fault(moved);
    if (!known.empty()) outcome.finding->diagnosis += " " + known;
  }
  outcome.draws = 2 * moved.starts.cols();
  excluded.add(sequence.guaranteed);
  return outcome;
}

Judgement judge_kernel(const Kernel& kernel, const Draw& exact, bool reversible,
                       const JudgeOptions& options) {
  Excluded excluded;
  const auto run = [&](Trial&) { return run_case(kernel, exact, reversible, options, excluded); };
  return examine({{{reversible ? "reversibility" : "invariance"}},
                  nullptr,
                  run,
                  [&] { return excluded.text(); }},
                 options);
}

}  // namespace

Judgement judge_invariance(const Kernel& kernel, const Draw& exact, const JudgeOptions& options) {
  return judge_kernel(kernel, exact, false, options);
}

Judgement judge_reversibility(const Kernel& kernel, const Draw& exact,
                              const JudgeOptions& options) {
  return judge_kernel(kernel, exact, true, options);
}

}  // namespace bayescheck
