#include <bayescheck/core/require.hpp>
#include <bayescheck/transport/plan.hpp>
#include <bayescheck/transport/quantile_coupling.hpp>
#include <bayescheck/transport/wasserstein.hpp>

namespace bayescheck {

double wasserstein(const DiscreteMeasure& a, const DiscreteMeasure& b, double p) {
  const Require require("wasserstein");
  require.at_least("p", p, 1);
  require.size("the dimension of b", b.dimension(), a.dimension());
  return plan_distance(monotone_plan(a, b), a, b, p);
}

double wasserstein(const LineMeasure& a, const LineMeasure& b, double p) {
  return quantile_distance(a, b, p).value;
}

}  // namespace bayescheck
