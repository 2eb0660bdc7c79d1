#include "tables.hpp"
#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/stats/rate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <regex>

namespace bayescheck::cli {
namespace {

constexpr std::size_t most_shown = 30;

struct RateArguments : Arguments {
  std::string errors;
  double expect = 0;
  RateOptions rate;
  Limit towards = Limit::zero;
  table::Options table{table::Content::errors};

  Fields options() {
    static constexpr std::array limits{"zero", "infinity"};
    return Fields{input("TABLE", &errors,
                        "A step or size, and an error. Rows of one size are replicates"),
                  option("expect SLOPE", &expect, "The slope of log error against log step",
                         between(expect, -1e6, 1e6), required),
                  option("at_least", &rate.at_least, "A steeper slope passes too"),
                  option("tolerance T", &rate.tolerance, "On each local slope (default: 0.05)",
                         between(rate.tolerance, 1e-15, 1e6)),
                  option("floor LEVEL", &rate.floor,
                         "How uncertain each error is, as from an inexact reference",
                         between(rate.floor, 0, 1e300)),
                  option("towards", choice(towards, limits),
                         "The limit (default: where the slope sends the error to 0)"),
                  outputs.report_option()} +
           table_options(table);
  }
};

// A second step, such as dt beside h, would pass for an error.
void choose_columns(table::Roles& roles, bool chosen) {
  const std::vector<std::string> names = roles.names(roles.coordinates);
  if (names.size() < 2) {
    refuse(roles.table.file, "needs 2 columns of numbers, but has {}", names[0]);
  }
  const auto is_error = [pattern =
                             std::regex("err|rms|mse|mae|norm|resid|^(e|l1|l2|linf|h1)($|[^a-z])",
                                        std::regex::icase)](const std::string& name) {
    return std::regex_search(name.substr(0, 200), pattern);
  };
  if (!chosen && !is_error(names[1]) &&
      (names.size() > 2 ||
       std::ranges::any_of(roles.table.columns, is_error, &table::Column::name))) {
    refuse(roles.table.file,
           "has the columns {}, and the second is not named as an error. --columns STEP,ERROR says "
           "which to judge",
           short_list(names));
  }
  if (names.size() == 2) return;
  roles.coordinates.resize(2);
  roles.table.notes.push_back(fmt::format(
      "only the first column of errors, {}, is judged; --columns names another", names[1]));
}

// With the wrong sign, errors that grow would pass, since the limit is put where they are small.
void check_direction(const std::string& name, const RateArguments& arguments) {
  if (arguments.expect == 0) {
    throw InputError("--expect 0 needs --towards, to say where the limit is");
  }
  const bool to_zero = arguments.expect > 0;
  const std::regex other_way(to_zero ? "n|size|samples|draws|members|dofs?|cells|steps|iterations?"
                                     : "h|d[txy]|step|step_?size",
                             std::regex::icase);
  if (!std::regex_match(name, other_way)) return;
  refuse(arguments.errors,
         "errors that vanish as {} {} have the slope {}. Give that, or say --towards {}", name,
         to_zero ? "grows" : "shrinks", to_text(-arguments.expect), to_zero ? "zero" : "infinity");
}

// Rows of one size under different labels may be several methods, of which the best would not show.
void check_replicates(const table::Roles& roles, Curve curve) {
  std::ranges::sort(curve, {}, &Point::x);
  if (std::ranges::adjacent_find(curve, {}, &Point::x) == curve.end()) return;
  for (std::size_t k = 0; k < roles.table.columns.size(); ++k) {
    if (roles.table.columns[k].words == 0 || roles.table.columns[k].numbers > 0) continue;
    refuse(roles.table.file,
           "repeats sizes, and has the labels {}. Judge one method at a time, or if the rows are "
           "replicates, name the two with --columns",
           roles.table.name(k));
  }
}

// An error counts by its size.
Curve read_curve(const table::Roles& roles) {
  const Matrix steps = roles.numbers({roles.coordinates[0]}, table::Demand::positive);
  const Matrix errors = roles.numbers({roles.coordinates[1]});
  Curve curve;
  for (Index i = 0; i < steps.size(); ++i) curve.push_back({steps(i), std::abs(errors(i))});
  return curve;
}

std::string slope_table(const Curve& curve, const RateResult& result,
                        const std::vector<std::string>& names) {
  const auto [lowest, highest] = std::minmax(result.from, result.to);
  std::string text = fmt::format("{:>14} {:>14} {:>12}\n", names[0], names[1], "local slope");
  const std::size_t stride = (curve.size() + most_shown - 1) / most_shown;
  for (std::size_t i = (curve.size() - 1) % stride; i < curve.size(); i += stride) {
    text += fmt::format("{:>14} {:>14} {:>12}{}\n", to_text(curve[i].x, 6), to_text(curve[i].y, 6),
                        i == 0 ? "" : to_text(result.local_slopes[i - 1], 4),
                        curve[i].x >= lowest && curve[i].x <= highest ? "  judged" : "");
  }
  return text;
}

std::vector<Plot> rate_plots(const Curve& curve, const RateResult& result, double expected,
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

Exit rate(const RateArguments& arguments) {
  protect_inputs({arguments.errors}, arguments.outputs);
  table::Roles roles(table::read(arguments.errors, arguments.table), arguments.table);
  choose_columns(roles, !arguments.table.columns.empty());
  const std::vector<std::string> names = roles.names(roles.coordinates);
  RateOptions options = arguments.rate;
  if (arguments.given.contains("towards")) options.towards = arguments.towards;
  if (!options.towards) check_direction(names[0], arguments);
  const Curve rows = read_curve(roles);
  if (arguments.table.columns.empty()) check_replicates(roles, rows);
  const RateResult result = judge_rate(rows, arguments.expect, options);
  const Curve& curve = result.points;

  const std::string verdict(name_of(result.verdict));
  const std::string summary =
      fmt::format("expected {}{} ± {}, observed {}; {}", options.at_least ? "at least " : "",
                  to_text(arguments.expect), to_text(options.tolerance), to_text(result.slope, 4),
                  result.reason);
  const std::string text = slope_table(curve, result, names);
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
                        .plots = rate_plots(curve, result, arguments.expect, names)};
  const auto json = [&](std::ostream& out) {
    out << to_line({{"slope", result.slope},
                    {"local_slopes", result.local_slopes},
                    {"verdict", verdict},
                    {"reason", result.reason},
                    {"range", std::vector{result.from, result.to}},
                    {"files", std::vector{roles.json()}}});
  };
  return publish({"bayescheck rate", result.verdict, verdict, summary, {section}}, json,
                 fmt::format("{}\n{}\n{}: {}\n", roles.describe(), text, verdict, summary),
                 arguments.outputs);
}

const bool rate_is_listed = enlist([] {
  return std::vector{command("rate", "Judge a rate of convergence", "errors.csv --expect 2", rate)};
});

}  // namespace
}  // namespace bayescheck::cli
