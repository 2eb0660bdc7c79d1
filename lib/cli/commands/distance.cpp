#include "tables.hpp"
#include <bayescheck/core/text.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <ostream>

namespace bayescheck::cli {
namespace {

struct DistanceArguments : TwoTables {
  Fields options() {
    return inputs("A table with one point in each row", "Another") + distance_options() +
           Fields{option("plan FILE", &outputs.file, "Write the optimal plan as CSV")};
  }
};

Exit distance(const DistanceArguments& arguments) {
  auto tables = arguments.read();
  const table::Roles& a = tables[0];
  table::Roles& b = tables[1];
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

  const auto csv = [&](std::ostream& out) {
    out << "row_a,row_b,mass\n";
    for (const Move& move : plan) {
      out << fmt::format("{},{},{}\n", move.from + 1, move.to + 1, move.mass);
    }
  };
  const auto json = [&](std::ostream& out) {
    out << to_line(
        {{"distance", result}, {"p", arguments.p}, {"files", std::vector{a.json(), b.json()}}});
  };
  return publish({"bayescheck distance", Verdict::pass, "done", "", {}}, json,
                 fmt::format("{}{}\nW_{} = {}\n", a.describe(), b.describe(), to_text(arguments.p),
                             to_text(result, 12)),
                 arguments.outputs, csv);
}

const bool distance_is_listed = enlist([] {
  return std::vector{command("distance",
                             "The exact Wasserstein distance between two tables of points",
                             "a.csv b.csv -p 2 --columns x,y", distance)};
});

}  // namespace
}  // namespace bayescheck::cli
