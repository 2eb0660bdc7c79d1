#include "common.hpp"
#include <bayescheck/check/judges.hpp>

namespace bayescheck::cli {

Exit check_draws(const CheckArguments& arguments) {
  protect_inputs(arguments.outputs.junit, {arguments.a, arguments.b});
  const table::Roles a = read_table(arguments.a, arguments.columns);
  table::Roles b = read_table(arguments.b, arguments.columns);
  b.match(a);
  // The log-likelihood is often the most telling function of a draw.
  const bool with_loglik = a.has_loglik() && b.has_loglik();
  std::vector<std::string> names = a.coordinate_names();
  if (with_loglik) names.emplace_back("loglik");
  const auto draws = [&](const table::Roles& roles) {
    if (const Vector weights = roles.weights(); weights.minCoeff() != weights.maxCoeff()) {
      throw InputError(roles.table().file +
                       ": has unequal weights, but the test needs plain independent draws");
    }
    Matrix rows = roles.points();
    rows.conservativeResize(std::ssize(names), Eigen::NoChange);
    if (with_loglik) rows.bottomRows(1) = roles.loglik().transpose();
    return rows;
  };
  JudgeOptions defaults;
  defaults.draws = table::most_rows;
  const JudgeOptions options = with_arguments(defaults, arguments);
  return publish(CheckReport{.check = "draws",
                             .judgement = judge_draws(draws(a), draws(b), names, options),
                             .preamble = a.describe() + b.describe(),
                             .more = {{"seed", options.seed},
                                      {"alpha", options.alpha},
                                      {"files", std::vector{a.json(), b.json()}}}},
                 arguments.outputs);
}

}  // namespace bayescheck::cli
