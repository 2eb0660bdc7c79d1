#include <bayescheck/io/json_file.hpp>
#include <bayescheck/suite/result_file.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck {
namespace {

template <typename Enum>
Enum choice(const JsonValue& json) {
  const auto found = std::ranges::find(names<Enum>, json.text());
  if (found == names<Enum>.end()) {
    json.fail(
        fmt::format("must be one of {}, but is \"{}\"", fmt::join(names<Enum>, ", "), json.text()));
  }
  return static_cast<Enum>(found - names<Enum>.begin());
}

// JSON has no NaN or infinity, so both are written as null.
double real(const JsonValue& json) {
  return json.is_null() ? not_a_number : json.number();
}

template <typename Read>
auto read_all(const JsonValue& json, const std::string& key, Read read) {
  std::vector<std::invoke_result_t<Read, const JsonValue&>> items;
  for (const JsonValue& item : json.list(key)) items.push_back(std::invoke(read, item));
  return items;
}

Check read_check(const JsonValue& json) {
  return {.label = json["label"].text(),
          .relation = choice<Relation>(json["relation"]),
          .predicted = real(json["predicted"]),
          .observed = real(json["observed"]),
          .tolerance = real(json["tolerance"]),
          .load = real(json["load"]),
          .passed = json["passed"].boolean(),
          .cases = json["cases"].count(),
          .failed_cases = json["failed_cases"].count(),
          .note = json["note"].text(),
          .where = json["where"].text(),
          .location = json["location"].text()};
}

Series read_series(const JsonValue& json) {
  const auto xs = read_all(json, "x", real);
  const auto ys = read_all(json, "y", real);
  if (xs.size() != ys.size()) json.fail(fmt::format("has {} x and {} y", xs.size(), ys.size()));
  Curve points;
  for (std::size_t i = 0; i < xs.size(); ++i) points.push_back({xs[i], ys[i]});
  return {.label = json["label"].text(), .points = points, .style = choice<Style>(json["style"])};
}

Axis read_axis(const JsonValue& json) {
  return {.label = json["label"].text(), .scale = choice<Scale>(json["scale"])};
}

Plot read_plot(const JsonValue& json) {
  return {.title = json["title"].text(),
          .x = read_axis(json["x"]),
          .y = read_axis(json["y"]),
          .series = read_all(json, "curves", read_series)};
}

ClaimResult read_claim(const JsonValue& json) {
  const auto read_figure = [&](const JsonValue& figure) {
    const std::string key = figure["key"].text();
    return Figure{
        .key = key,
        .label = figure["label"].text(),
        .value = real(json["values"][key]),
        .digits = static_cast<int>(std::min<std::uint64_t>(figure["digits"].count(), 17))};
  };
  const Declaration declaration{.statement = json["statement"].text(),
                                .source = json["source"].text(),
                                .evidence = choice<Evidence>(json["evidence"]),
                                .golden = read_all(json, "golden", &JsonValue::text)};
  ClaimResult claim{.info = {declaration, json["id"].text(), choice<Kind>(json["kind"])},
                    .outcome = choice<Outcome>(json["verdict"]),
                    .seconds = json["seconds"].number(),
                    .false_alarm = json["false_alarm"].number(),
                    .figures = read_all(json, "figures", read_figure),
                    .checks = read_all(json, "checks", read_check),
                    .plots = read_all(json, "plots", read_plot),
                    .failures = read_all(json, "failures", &JsonValue::text),
                    .replay = json["replay"].text()};
  const bool failed = !claim.failures.empty() || !std::ranges::all_of(claim.checks, &Check::passed);
  if (failed && claim.outcome != Outcome::fail) {
    json["verdict"].fail("contradicts the claim's failures");
  }
  return claim;
}

}  // namespace

ClaimResult parse_claim_result(const std::string& text) {
  return read_claim(JsonValue::parse(text, "a worker's result"));
}

RunResult read_result(const std::filesystem::path& path) {
  const JsonValue json = JsonValue::read(path);
  json.check_format(result_format);
  const Shard shard{.index = json["shard"]["index"].count(),
                    .total = json["shard"]["total"].count()};
  if (shard.index >= shard.total) json["shard"].fail("its index must be below its total");
  return {.version = json["version"].text(),
          .seed = json["seed"].count(),
          .experiment_seed = json["experiment_seed"].count(),
          .effort = choice<Effort>(json["effort"]),
          .shard = shard,
          .selected = read_all(json, "selected", &JsonValue::text),
          .claims = read_all(json, "claims", read_claim)};
}

}  // namespace bayescheck
