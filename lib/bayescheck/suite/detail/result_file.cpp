#include <bayescheck/io/json/json.hpp>
#include <bayescheck/suite/detail/results.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace schema;

constexpr int result_format = 1;

template <typename Enum>
Choice named(Enum& value) {
  return choice(value, names<Enum>);
}

Fields info_fields(ClaimInfo& info) {
  return {{"id", &info.id},
          {"kind", named(info.kind)},
          {"evidence", named(info.evidence)},
          {"statement", &info.statement},
          {"source", &info.source},
          {"golden", &info.golden}};
}

Fields check_fields(Check& c) {
  return {{"label", &c.label},         {"passed", &c.passed},     {"relation", named(c.relation)},
          {"predicted", &c.predicted}, {"observed", &c.observed}, {"tolerance", &c.tolerance},
          {"load", &c.load},           {"cases", &c.cases},       {"failed_cases", &c.failed_cases},
          {"note", &c.note},           {"where", &c.where},       {"location", &c.location}};
}

Fields figure_fields(Figure& f) {
  return {{"key", &f.key},
          {"label", &f.label},
          {"digits", &f.digits, "", 0, between(f.digits, 0, 100)}};
}

Fields value_fields(std::vector<Figure>& figures) {
  Fields fields;
  for (Figure& figure : figures) fields.push_back({figure.key, &figure.value});
  return fields;
}

Fields series_fields(Series& s) {
  return {{"label", &s.label},
          {"style", named(s.style)},
          {"x", list(s.points, &Point::x), "n"},
          {"y", list(s.points, &Point::y), "n"}};
}

Fields axis_fields(Axis& axis) {
  return {{"label", &axis.label}, {"scale", named(axis.scale)}};
}

Fields plot_fields(Plot& plot) {
  return {{"title", &plot.title},
          {"x", group(plot.x, axis_fields)},
          {"y", group(plot.y, axis_fields)},
          {"curves", list(plot.series, series_fields)}};
}

Fields claim_fields(ClaimResult& c) {
  const auto agrees = [&c] {
    return c.outcome == Outcome::fail ||
           (c.failures.empty() && std::ranges::all_of(c.checks, &Check::passed));
  };
  return info_fields(c.info) +
         Fields{
             {"seconds", &c.seconds, "", 0, between(c.seconds, 0, 1e9)},
             {"false_alarm", &c.false_alarm, "", 0, between(c.false_alarm, 0, 1)},
             {"cases", &c.cases.counted, "", omissible},
             {"discarded", &c.cases.discarded, "", omissible},
             {"searched", &c.cases.searched, "", omissible},
             {"counterexamples", &c.counterexamples, "", omissible},
             {"figures", list(c.figures, figure_fields)},
             {"values", group(c.figures, value_fields)},
             {"failures", &c.failures},
             {"replay", &c.replay},
             {"checks", list(c.checks, check_fields)},
             {"verdict", named(c.outcome), "", 0, {"fail, or it contradicts the failures", agrees}},
             {"plots", list(c.plots, plot_fields)}};
}

Fields shard_fields(Shard& s) {
  return {{"index", &s.index},
          {"total", &s.total, "", 0, {"above the index", [&s] { return s.total > s.index; }}}};
}

Fields run_fields(RunResult& run) {
  return {{"version", &run.version},
          {"seed", &run.seed},
          {"experiment_seed", &run.experiment_seed},
          {"effort", named(run.effort)},
          {"shard", group(run.shard, shard_fields)},
          {"selected", &run.selected},
          {"claims", list(run.claims, claim_fields)}};
}

}  // namespace

std::string to_json(RunResult run) {
  Json json{{"format", result_format},
            {"verdict", name_of(run.verdict())},
            {"false_alarm", run.false_alarm()}};
  json.update(encode(run_fields(run)));
  return to_line(json);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): fields need what they may write to
std::string to_json(std::vector<ClaimInfo> claims) {
  return to_line(encode(Fields{{"claims", list(claims, info_fields)}}));
}

RunResult read_result(const std::filesystem::path& path) {
  const JsonValue json = JsonValue::read(path);
  json.format(result_format);
  RunResult run;
  decode(json, run_fields(run), {.finite = false});
  return run;
}

std::string to_json(ClaimResult claim) {
  return to_line(encode(claim_fields(claim)));
}

ClaimResult parse_claim_result(const std::string& text) {
  ClaimResult claim;
  decode(JsonValue::parse(text, "a worker's result"), claim_fields(claim), {.finite = false});
  return claim;
}

}  // namespace bayescheck
