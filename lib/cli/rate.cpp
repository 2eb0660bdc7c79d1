#include "common.hpp"
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace bayescheck::cli {
namespace {

constexpr std::size_t most_shown = 30;

// An error counts by its size.
Curve read_curve(const table::Roles& roles) {
  const Matrix points = roles.points();
  Curve curve;
  std::set<double> steps;
  for (Index i = 0; i < points.cols(); ++i) {
    const double x = points(0, i);
    if (x <= 0) {
      roles.table().fail(i, roles.column(0),
                         "a step or size must be positive, but is " + to_text(x));
    }
    if (!steps.insert(x).second) {
      roles.table().fail(i, roles.column(0), to_text(x) + " is repeated");
    }
    curve.push_back({x, std::abs(points(1, i))});
  }
  return curve;
}

std::string slope_table(const Curve& curve, const RateResult& result,
                        const std::vector<std::string>& names) {
  const auto [lowest, highest] = std::minmax(result.from, result.to);
  std::string text = fmt::format("{:>14} {:>14} {:>12}\n", names[0], names[1], "local slope");
  for (std::size_t i = 0; i < curve.size(); i += (curve.size() + most_shown - 1) / most_shown) {
    text += fmt::format("{:>14} {:>14} {:>12}{}\n", to_text(curve[i].x, 6), to_text(curve[i].y, 6),
                        i == 0 ? "" : to_text(result.local_slopes[i - 1], 4),
                        curve[i].x >= lowest && curve[i].x <= highest ? "  judged" : "");
  }
  return text;
}

std::vector<Plot> plots(const Curve& curve, const RateResult& result, double expected,
                        const std::vector<std::string>& names) {
  const double anchor = std::ranges::find(curve, result.to, &Point::x)->y;
  const auto reference = [&](double x) { return anchor * std::pow(x / result.to, expected); };
  Curve slopes;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    slopes.push_back(
        {std::sqrt(curve[i - 1].x) * std::sqrt(curve[i].x), result.local_slopes[i - 1]});
  }
  const std::string label = "slope " + to_text(expected) + " over the judged range";
  return {
      {"The error",
       {names[0]},
       {names[1]},
       {{"observed", curve}, {label, tabulate({result.from, result.to}, reference), Style::line}}},
      {"Local slopes",
       {names[0]},
       {"slope", Scale::linear},
       {{"observed", slopes},
        {label, {{result.from, expected}, {result.to, expected}}, Style::line}}}};
}

}  // namespace

Exit rate(const RateArguments& arguments) {
  table::Roles roles = read_table(arguments.table, arguments.columns);
  roles.keep_first(2);
  if (arguments.expect == 0 && !arguments.towards) {
    throw InputError("--expect 0 needs --towards, to say where the limit is");
  }
  const bool to_zero = arguments.towards ? arguments.towards == "zero" : arguments.expect > 0;
  Curve curve = read_curve(roles);
  std::ranges::sort(curve, {}, [&](const Point& point) { return to_zero ? -point.x : point.x; });
  const RateResult result = judge_rate(curve, arguments.expect,
                                       {.at_least = arguments.at_least,
                                        .tolerance = arguments.tolerance,
                                        .towards = to_zero ? Limit::zero : Limit::infinity});

  const std::string verdict(name_of(result.verdict));
  const std::string summary =
      fmt::format("expected {}{} ± {}, observed {}; {}", arguments.at_least ? "at least " : "",
                  to_text(arguments.expect), to_text(arguments.tolerance), to_text(result.slope, 4),
                  result.reason);
  const std::string text = slope_table(curve, result, roles.coordinate_names());
  const Outcome outcome = result.verdict == Verdict::inconclusive ? Outcome::skip
                          : result.verdict == Verdict::pass       ? Outcome::pass
                                                                  : Outcome::fail;
  const Section section{.topic = "rate",
                        .name = "slope",
                        .title = "The rate of convergence",
                        .outcome = outcome,
                        .statement = summary,
                        .about = roles.describe(),
                        .text = text,
                        .plots = plots(curve, result, arguments.expect, roles.coordinate_names())};
  const auto json = [&] {
    return Json::object({{"slope", result.slope},
                         {"local_slopes", result.local_slopes},
                         {"verdict", verdict},
                         {"reason", result.reason},
                         {"range", std::vector{result.from, result.to}},
                         {"files", std::vector{roles.json()}}})
        .line();
  };
  return publish({"bayescheck rate", result.verdict, verdict, summary, {section}}, json,
                 fmt::format("{}\n{}\n{}: {}\n", roles.describe(), text, verdict, summary),
                 arguments.outputs);
}

}  // namespace bayescheck::cli
