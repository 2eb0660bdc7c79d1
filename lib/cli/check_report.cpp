#include "common.hpp"
#include <bayescheck/io/protocol.hpp>

#include <algorithm>
#include <ostream>

namespace bayescheck::cli {
namespace {

using Status = CaseResult::Status;

Json encode_finding(const Finding& finding) {
  return Json::object(
      {{"check", finding.check},
       {"expected", finding.expected},
       {"observed", finding.observed},
       {"diagnosis", finding.diagnosis},
       {"fails", finding.fails},
       {"request", finding.where ? protocol::encode(finding.where->problem) : not_a_number}});
}

Json encode_result(const CaseResult& result) {
  constexpr std::array statuses{"pass", "fail", "skip", "imprecise", "inconclusive"};
  return Json::object({{"feature", result.feature},
                       {"verdict", statuses.at(static_cast<std::size_t>(result.status))},
                       {"note", result.note}});
}

Section section_of(const CaseResult& result, const CheckReport& report) {
  const bool unjudged = result.status == Status::skip || result.status == Status::inconclusive;
  Section section{.topic = report.check,
                  .name = result.feature,
                  .title = result.feature,
                  .outcome = result.status == Status::fail ? Outcome::fail
                             : unjudged                    ? Outcome::skip
                                                           : Outcome::pass,
                  .statement = result.note};
  for (const Finding& finding : report.judgement.findings) {
    if (finding.where && finding.where->feature != result.feature) continue;
    (finding.fails ? section.failure : section.text) =
        to_text(finding) + (finding.fails ? report.replay : "");
  }
  return section;
}

}  // namespace

JudgeOptions with_arguments(JudgeOptions options, const CheckArguments& arguments) {
  if (arguments.seed) options.seed = parse_seed(*arguments.seed);
  if (arguments.draws) options.draws = static_cast<Index>(*arguments.draws);
  options.alpha = arguments.alpha.value_or(options.alpha);
  options.tolerance = arguments.tolerance.value_or(options.tolerance);
  options.strict = options.strict || arguments.strict;
  return options;
}

Exit publish(const CheckReport& report, const Outputs& outputs) {
  const Judgement& judgement = report.judgement;
  Page page{"bayescheck check " + report.check,
            judgement.verdict,
            std::string(name_of(judgement.verdict)),
            report.preamble + judgement.summary,
            {}};
  for (const CaseResult& result : judgement.cases) {
    page.sections.push_back(section_of(result, report));
  }
  if (!report.log.empty()) {
    page.sections.push_back({.topic = "program",
                             .name = "standard error",
                             .title = "The end of its standard error",
                             .outcome = Outcome::pass,
                             .statement = "",
                             .text = report.log});
  }
  const auto json = [&](std::ostream& out) {
    Json::Members members{{"verdict", page.verdict_word},
                          {"summary", judgement.summary},
                          {"findings", Json::list(judgement.findings, encode_finding)},
                          {"cases", Json::list(judgement.cases, encode_result)},
                          {"draws", judgement.draws}};
    members.insert(members.end(), report.more.begin(), report.more.end());
    out << Json::object(members).line();
  };
  return publish(page, json, report.preamble + to_text(judgement) + report.replay, outputs);
}

}  // namespace bayescheck::cli
