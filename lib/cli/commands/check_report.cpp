#include "check.hpp"

#include <cmath>
#include <ostream>

namespace bayescheck::cli {
namespace {

using Status = CaseResult::Status;

Json to_json(const std::optional<Tilt>& tilt) {
  if (!tilt) return nullptr;
  return {{"term", tilt->term}, {"coefficient", tilt->coefficient}, {"error", tilt->error}};
}

Json to_json(const std::optional<Excluded>& errors) {
  if (!errors) return nullptr;
  return {{"mean", errors->mean},
          {"variance", errors->variance},
          {"spread", errors->spread},
          {"slack", errors->slack}};
}

Json to_json(const CheckReport& report, const JudgeOptions& options) {
  constexpr std::array statuses{"pass", "fail", "skip", "imprecise", "inconclusive"};
  const Judgement& judgement = report.judgement;
  Json json{{"verdict", name_of(judgement.verdict)},
            {"summary", judgement.summary},
            {"findings", Json::array()},
            {"cases", Json::array()},
            {"unjudged", judgement.unjudged},
            {"draws", judgement.draws},
            {"seed", options.seed},
            {"alpha", options.alpha}};
  for (const Finding& finding : judgement.findings) {
    json["findings"].push_back(
        {{"check", finding.check},
         {"expected", finding.expected},
         {"observed", finding.observed},
         {"diagnosis", finding.diagnosis},
         {"fault", finding.fault.empty() ? Json() : Json(finding.fault)},
         {"tilt", to_json(finding.tilt)},
         {"fails", finding.fails},
         {"request", finding.where ? report.request(*finding.where) : Json()}});
  }
  for (const CaseResult& result : judgement.cases) {
    json["cases"].push_back({{"feature", result.feature},
                             {"tags", result.tags},
                             {"verdict", statuses.at(static_cast<std::size_t>(result.status))},
                             {"note", result.note},
                             {"excludes", to_json(result.excludes)}});
  }
  json.update(report.more);
  return json;
}

Curve in_bins(const Vector& counts) {
  Curve curve;
  for (const double count : counts) {
    curve.push_back(
        {(static_cast<double>(curve.size()) + 0.5) / static_cast<double>(counts.size()), count});
  }
  return curve;
}

std::vector<Plot> plots_of(const CaseResult& result, double alpha) {
  if (result.evidence.empty()) return {};
  const double limit = -std::log10(alpha);
  std::vector<Plot> plots{
      {"The evidence against the code, as it grows",
       {result.ranks.empty() ? "replicates" : "fits", Scale::linear},
       {"log₁₀ of the wealth", Scale::linear},
       {{"bets against it", result.evidence, Style::line},
        {"it fails from here", {{0, limit}, {result.evidence.back().x, limit}}, Style::dashed}}}};
  for (const auto& [name, observed, expected] : result.ranks) {
    plots.push_back({"The ranks of " + name,
                     {"rank of the truth in its fit", Scale::linear},
                     {"fits", Scale::linear},
                     {{"observed", in_bins(observed), Style::bars},
                      {"expected of a right method", in_bins(expected), Style::line}}});
  }
  return plots;
}

Section section_of(const CaseResult& result, const CheckReport& report, double alpha) {
  const bool unjudged = result.status == Status::skip || result.status == Status::inconclusive;
  Section section{.topic = report.check,
                  .name = result.feature,
                  .title = result.feature,
                  .outcome = result.status == Status::fail ? Outcome::fail
                             : unjudged                    ? Outcome::skip
                                                           : Outcome::pass,
                  .statement = result.note,
                  .plots = plots_of(result, alpha)};
  for (const Finding& finding : report.judgement.findings) {
    if (finding.where && finding.where->feature != result.feature) continue;
    const bool is_saved = &finding == report.judgement.findings.data();
    (finding.fails ? section.failure : section.text) =
        to_text(finding) + (is_saved ? report.replay : "");
  }
  return section;
}

}  // namespace

Exit publish(const CheckReport& report, const JudgeOptions& options, const Outputs& outputs) {
  const Judgement& judgement = report.judgement;
  Page page{"bayescheck check " + report.check,
            judgement.verdict,
            std::string(name_of(judgement.verdict)),
            report.preamble + judgement.summary,
            {}};
  for (const CaseResult& result : judgement.cases) {
    page.sections.push_back(section_of(result, report, options.alpha));
  }
  if (!report.log.empty()) {
    page.sections.push_back({.topic = "program",
                             .name = "standard error",
                             .title = "The end of its standard error",
                             .outcome = Outcome::pass,
                             .statement = "",
                             .text = report.log});
  }
  const auto json = [&](std::ostream& out) { out << to_line(to_json(report, options)); };
  return publish(page, json, report.preamble + to_text(judgement) + report.replay, outputs);
}

}  // namespace bayescheck::cli
