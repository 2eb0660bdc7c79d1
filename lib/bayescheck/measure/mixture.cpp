#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/mixture.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck {

Density Mixture::density(double lower, double upper) const {
  const Require require("Mixture");
  require.size("the number of means", means.size(), weights.size());
  require.size("the number of sds", sds.size(), weights.size());
  require.non_negative("weights", weights);
  require.finite("means", means);
  require.that(upper > lower, "upper", upper, "above lower");
  struct Component {
    double log_peak, mean, sd;
  };
  std::vector<Component> components;
  std::vector<double> knots{lower, upper};
  for (Index i = 0; i < weights.size(); ++i) {
    require.positive("an sd", sds[i]);
    if (weights[i] == 0) continue;
    components.push_back({std::log(weights[i]) - std::log(sds[i]), means[i], sds[i]});
    // A narrow bump on a wide one is seen only by panels of its own scale.
    for (const double z : {-10, 0, 10}) {
      knots.push_back(std::clamp(means[i] + z * sds[i], lower, upper));
    }
  }
  const auto log_density = [components](double x) {
    double sum = -infinity;
    for (const auto& [log_peak, mean, sd] : components) {
      sum = log_sum(sum, log_peak - square((x - mean) / sd) / 2);
    }
    return sum;
  };
  return {log_density, knots};
}

std::string to_text(const Mixture& mixture) {
  return "{weights " + to_text(mixture.weights) + ", means " + to_text(mixture.means) + ", sds " +
         to_text(mixture.sds) + "}";
}

}  // namespace bayescheck
