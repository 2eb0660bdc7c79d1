#include <bayescheck/io/json_file.hpp>
#include <bayescheck/suite/result_file.hpp>

#include <nlohmann/json.hpp>

namespace bayescheck {
namespace {

template <typename Item>
Json encode_all(const std::vector<Item>& items);

Json encode(const ClaimInfo& info) {
  return {{"id", info.id},
          {"kind", name_of(info.kind)},
          {"evidence", name_of(info.evidence)},
          {"statement", info.statement},
          {"source", info.source},
          {"golden", info.golden}};
}

Json encode(const Check& check) {
  return {{"label", check.label},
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
          {"location", check.location}};
}

Json encode(const Figure& figure) {
  return {{"key", figure.key}, {"label", figure.label}, {"digits", figure.digits}};
}

Json encode(const Series& series) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const auto& [x, y] : series.points) {
    xs.push_back(x);
    ys.push_back(y);
  }
  return {{"label", series.label}, {"style", name_of(series.style)}, {"x", xs}, {"y", ys}};
}

Json encode(const Axis& axis) {
  return {{"label", axis.label}, {"scale", name_of(axis.scale)}};
}

Json encode(const Plot& plot) {
  return {{"title", plot.title},
          {"x", encode(plot.x)},
          {"y", encode(plot.y)},
          {"curves", encode_all(plot.series)}};
}

Json encode(const ClaimResult& claim) {
  Json values = Json::object();
  for (const Figure& figure : claim.figures) values[figure.key] = figure.value;
  Json json = encode(claim.info);
  json.update({{"verdict", name_of(claim.outcome)},
               {"seconds", claim.seconds},
               {"false_alarm", claim.false_alarm},
               {"values", values},
               {"failures", claim.failures},
               {"replay", claim.replay},
               {"figures", encode_all(claim.figures)},
               {"checks", encode_all(claim.checks)},
               {"plots", encode_all(claim.plots)}});
  return json;
}

template <typename Item>
Json encode_all(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(encode(item));
  return list;
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const RunResult& run) {
  return dump({{"format", result_format},
               {"version", run.version},
               {"verdict", name_of(run.verdict())},
               {"seed", run.seed},
               {"experiment_seed", run.experiment_seed},
               {"effort", name_of(run.effort)},
               {"false_alarm", run.false_alarm()},
               {"shard", {{"index", run.shard.index}, {"total", run.shard.total}}},
               {"selected", run.selected},
               {"claims", encode_all(run.claims)}});
}

std::string to_json(const std::vector<ClaimInfo>& claims) {
  return dump({{"claims", encode_all(claims)}});
}

}  // namespace bayescheck
