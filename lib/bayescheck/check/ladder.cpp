#include <bayescheck/check/ladder.hpp>
#include <bayescheck/core/require.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging {
namespace {

using Status = CaseResult::Status;

std::string diagnose(const Finding& finding, const Case& which, bool simpler_passed) {
  std::string text =
      which.ill_conditioned ? fmt::format("Digits are lost on {}.", which.feature)
      : simpler_passed
          ? fmt::format("Simpler problems pass; the failure comes with {}.", which.feature)
          : fmt::format("It fails with {}.", which.feature);
  return finding.diagnosis.empty() ? text : text + " " + finding.diagnosis;
}

void conclude(Judgement& judgement, const std::function<std::string()>& excludes) {
  const auto count = [&](Status status) {
    return std::ranges::count(judgement.cases, status, &CaseResult::status);
  };
  if (count(Status::fail) > 0) {
    judgement.verdict = Verdict::fail;
    judgement.summary = judgement.findings.front().diagnosis;
  } else if (count(Status::inconclusive) > 0) {
    judgement.summary =
        std::ranges::find(judgement.cases, Status::inconclusive, &CaseResult::status)->note;
  } else if (count(Status::pass) + count(Status::imprecise) == 0) {
    judgement.summary = "every problem was skipped, so nothing was judged";
  } else {
    judgement.verdict = Verdict::pass;
    judgement.summary =
        fmt::format("{} problems passed, which excludes {}", count(Status::pass), excludes());
    if (count(Status::skip) > 0) {
      judgement.summary += fmt::format("; {} skipped", count(Status::skip));
    }
    if (count(Status::imprecise) > 0) {
      judgement.summary +=
          fmt::format("; {} ill-conditioned lost digits, which only a strict check fails",
                      count(Status::imprecise));
    }
  }
}

}  // namespace

void validate(const JudgeOptions& options) {
  const Require require("a judge");
  require.that(options.alpha > 0 && options.alpha < 1, "alpha", options.alpha, "in (0, 1)");
  require.that(options.tolerance > 0 && options.tolerance < 1, "tolerance", options.tolerance,
               "in (0, 1)");
  require.at_least("draws", static_cast<double>(options.draws), 100);
}

Judgement climb(const std::vector<Case>& cases, const JudgeOptions& options,
                const std::function<Outcome(const Case&, Allowance&)>& run,
                const std::function<std::string()>& excludes) {
  validate(options);
  Judgement judgement;
  bool simpler_passed = false;
  for (const Case& which : options.only ? std::vector{*options.only} : cases) {
    if (options.on_case) options.on_case(which.feature);
    Allowance allowance{Random(options.seed, which.feature),
                        options.alpha / static_cast<double>(cases.size()),
                        options.draws / std::ssize(cases), options.tolerance};
    Outcome outcome;
    try {
      outcome = run(which, allowance);
    } catch (const Unsupported& why) {
      judgement.cases.push_back({which.feature, Status::skip, why.what()});
      continue;
    } catch (const BrokenSubject&) {
      throw;
    } catch (const std::exception& error) {
      outcome.finding = {"the answer", not_a_number, not_a_number,
                         fmt::format("It ends in the error: {}", error.what())};
    }
    judgement.draws += outcome.draws;
    if (!outcome.finding) {
      judgement.cases.push_back({which.feature,
                                 outcome.inconclusive ? Status::inconclusive : Status::pass,
                                 outcome.note});
      simpler_passed = true;
      continue;
    }
    Finding& finding = *outcome.finding;
    finding.diagnosis = diagnose(finding, which, simpler_passed);
    finding.fails = options.strict || !which.ill_conditioned;
    if (!finding.where) finding.where = which;
    judgement.cases.push_back(
        {which.feature, finding.fails ? Status::fail : Status::imprecise, finding.check});
    judgement.findings.insert(finding.fails ? judgement.findings.begin() : judgement.findings.end(),
                              finding);
    if (finding.fails) break;
  }
  conclude(judgement, excludes);
  return judgement;
}

}  // namespace bayescheck::judging
