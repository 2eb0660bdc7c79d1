#include "check.hpp"
#include "tables.hpp"
#include <bayescheck/check/draws/detail.hpp>
#include <bayescheck/check/draws/judge.hpp>

namespace bayescheck::cli {
namespace {

struct DrawsArguments : TwoTables {
  JudgeOptions judge{.draws = table::most_rows};
  bool independent = false;

  Fields options() {
    return inputs("Exact independent draws", "Other such draws, after the kernel has moved them") +
           judging::statistical_fields(judge) +
           Fields{option("independent", &independent,
                         "The rows are independent, whatever their order suggests"),
                  outputs.report_option(), outputs.junit_option()};
  }
};

Exit check_draws(const DrawsArguments& arguments) {
  auto tables = arguments.read();
  const table::Roles& a = tables[0];
  table::Roles& b = tables[1];
  b.match(a);
  // The log-likelihood is often the most telling function of a draw.
  const bool with_loglik = !a.loglik_terms.empty() && !b.loglik_terms.empty();
  std::vector<std::string> names = a.names(a.coordinates);
  if (with_loglik) names.emplace_back("loglik");
  const auto draws = [&](const table::Roles& roles) {
    if (const Vector weights = roles.weights(); weights.minCoeff() != weights.maxCoeff()) {
      refuse(roles.table.file, "has unequal weights, but the test needs plain independent draws");
    }
    Matrix rows = roles.points();
    rows.conservativeResize(std::ssize(names), Eigen::NoChange);
    if (with_loglik) rows.bottomRows(1) = roles.loglik().transpose();
    if (const auto found = arguments.independent ? std::nullopt : find_serial_dependence(rows)) {
      refuse(
          roles.table.file,
          "{} depends on its value {} rows earlier, as in a chain, but the test needs independent "
          "draws. Compare two chains with sensitivity --posterior. If independent draws were only "
          "grouped, say --independent",
          names[found->component], found->lag);
    }
    return rows;
  };
  const Matrix exact = draws(a);
  const Matrix moved = draws(b);
  if (are_the_same_draws(exact, moved)) {
    refuse(arguments.b, "holds the same draws as {}, but the test needs two independent sets",
           arguments.a);
  }
  return publish(CheckReport{.check = "draws",
                             .judgement = judge_draws(exact, moved, names, arguments.judge),
                             .preamble = a.describe() + b.describe(),
                             .more = {{"files", std::vector{a.json(), b.json()}}}},
                 arguments.judge, arguments.outputs);
}

const bool check_draws_is_listed = enlist([] {
  return std::vector{command("check draws", "Any kernel, from two files of draws",
                             "exact.csv moved.csv", check_draws)};
});

}  // namespace
}  // namespace bayescheck::cli
