#include <bayescheck/io/json_text.hpp>
#include <bayescheck/suite/result_file.hpp>

namespace bayescheck {
namespace {

Json::Members describe(const ClaimInfo& info) {
  return {{"id", info.id},
          {"kind", name_of(info.kind)},
          {"evidence", name_of(info.evidence)},
          {"statement", info.statement},
          {"source", info.source},
          {"golden", info.golden}};
}

Json encode_check(const Check& check) {
  return Json::object({{"label", check.label},
                       {"passed", check.passed},
                       {"relation", name_of(check.relation)},
                       {"predicted", check.predicted},
                       {"observed", check.observed},
                       {"tolerance", check.tolerance},
                       {"load", check.load},
                       {"cases", check.cases},
                       {"failed_cases", check.failed_cases},
                       {"note", check.note},
                       {"where", check.where},
                       {"location", check.location}});
}

Json encode_figure(const Figure& figure) {
  return Json::object({{"key", figure.key}, {"label", figure.label}, {"digits", figure.digits}});
}

Json encode_series(const Series& series) {
  return Json::object({{"label", series.label},
                       {"style", name_of(series.style)},
                       {"x", Json::list(series.points, std::mem_fn(&Point::x))},
                       {"y", Json::list(series.points, std::mem_fn(&Point::y))}});
}

Json encode_plot(const Plot& plot) {
  const auto axis = [](const Axis& a) {
    return Json::object({{"label", a.label}, {"scale", name_of(a.scale)}});
  };
  return Json::object({{"title", plot.title},
                       {"x", axis(plot.x)},
                       {"y", axis(plot.y)},
                       {"curves", Json::list(plot.series, encode_series)}});
}

Json encode_claim(const ClaimResult& claim) {
  Json::Members values;
  for (const Figure& figure : claim.figures) values.emplace_back(figure.key, figure.value);
  Json::Members members = describe(claim.info);
  members.insert(members.end(), {{"verdict", name_of(claim.outcome)},
                                 {"seconds", claim.seconds},
                                 {"false_alarm", claim.false_alarm},
                                 {"values", Json::object(values)},
                                 {"failures", claim.failures},
                                 {"replay", claim.replay},
                                 {"figures", Json::list(claim.figures, encode_figure)},
                                 {"checks", Json::list(claim.checks, encode_check)},
                                 {"plots", Json::list(claim.plots, encode_plot)}});
  return Json::object(members);
}

}  // namespace

std::string to_json(const ClaimResult& claim) {
  return encode_claim(claim).line();
}

std::string to_json(const RunResult& run) {
  return Json::object(
             {{"format", result_format},
              {"version", run.version},
              {"verdict", name_of(run.verdict())},
              {"seed", run.seed},
              {"experiment_seed", run.experiment_seed},
              {"effort", name_of(run.effort)},
              {"false_alarm", run.false_alarm()},
              {"shard", Json::object({{"index", run.shard.index}, {"total", run.shard.total}})},
              {"selected", run.selected},
              {"claims", Json::list(run.claims, encode_claim)}})
      .line();
}

std::string to_json(const std::vector<ClaimInfo>& claims) {
  return Json::object({{"claims", Json::list(claims,
                                             [](const ClaimInfo& info) {
                                               return Json::object(describe(info));
                                             })}})
      .line();
}

}  // namespace bayescheck
