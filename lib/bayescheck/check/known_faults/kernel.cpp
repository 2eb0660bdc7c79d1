// A walk in log x or logit x that leaves out its Jacobian J is reversible for π/J in place of π.

#include <bayescheck/check/known_faults/known_faults.hpp>

#include <fmt/format.h>

namespace bayescheck::judging {
namespace {

constexpr double fitting_score = 4;  // in standard errors
constexpr double telling_score = 10;

// If the kernel is reversible for w·π, then E[w(X)·g(X, Y)] = 0 for any antisymmetric g. Here g is
// the sign of a move over w(X) + w(Y), for moves below the mean and above it.
double imbalance(const Eigen::ArrayXd& x, const Eigen::ArrayXd& y, const RealFunction& jacobian) {
  const Eigen::ArrayXd flows = (y - x).sign() / (1 + x.unaryExpr(jacobian) / y.unaryExpr(jacobian));
  const Vector below = (x + y < 2 * x.mean()).select(flows, 0);
  const Vector above = flows.matrix() - below;
  return std::hypot(below.stableNormalized().sum(), above.stableNormalized().sum());
}

}  // namespace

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

}  // namespace bayescheck::judging
