#include "common.hpp"
#include <bayescheck/core/text.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <fmt/format.h>

#include <iostream>

namespace bayescheck::cli {

Exit distance(const DistanceArguments& arguments) {
  protect_inputs(arguments.plan, {arguments.a, arguments.b});
  const table::Roles a = read_table(arguments.a, arguments.columns);
  table::Roles b = read_table(arguments.b, arguments.columns);
  b.match(a);
  const DiscreteMeasure mu(a.points(), a.weights());
  const DiscreteMeasure nu(b.points(), b.weights());
  const Plan plan = [&] {
    Progress progress;
    return optimal_plan(mu, nu, arguments.p, [&](double done) {
      progress.show(fmt::format("solving: about {:.0f}%", 100 * done));
    });
  }();
  const double result = plan_distance(plan, mu, nu, arguments.p);

  if (arguments.plan) {
    std::string csv = "row_a,row_b,mass\n";
    for (const Move& move : plan) {
      csv += fmt::format("{},{},{}\n", move.from + 1, move.to + 1, move.mass);
    }
    write_file(*arguments.plan, csv);
  }
  std::cout << (arguments.outputs.json
                    ? Json::object({{"distance", result},
                                    {"p", arguments.p},
                                    {"files", std::vector{a.json(), b.json()}}})
                          .line()
                    : fmt::format("{}{}\nW_{} = {}\n", a.describe(), b.describe(),
                                  to_text(arguments.p), to_text(result, 12)));
  return Exit::passed;
}

}  // namespace bayescheck::cli
