#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace bayescheck::judging {
namespace {

using Status = CaseResult::Status;

std::vector<Judge (*)()>& descriptions() {
  static std::vector<Judge (*)()> all;
  return all;
}

std::string diagnose(const Finding& finding, const Case& which, bool simpler_passed) {
  std::string text =
      has_tag(which, tag::ill_conditioned) ? fmt::format("Digits are lost on {}.", which.feature)
      : simpler_passed
          ? fmt::format("Simpler problems pass; the failure comes with {}.", which.feature)
          : fmt::format("It fails with {}.", which.feature);
  return finding.diagnosis.empty() ? text : text + " " + finding.diagnosis;
}

void conclude(Judgement& judgement, const Examination& examination) {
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
  } else if (const auto excluded = examination.excludes(); !excluded) {
    judgement.summary = "there are too few draws to exclude even a gross error";
  } else {
    judgement.verdict = Verdict::pass;
    judgement.summary =
        examination.fields == nullptr
            ? "it excludes " + *excluded
            : fmt::format("{} problems passed, which excludes {}", count(Status::pass), *excluded);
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

void validate(const JudgeOptions& options) {
  const Require require("a judge");
  require.that(options.alpha > 0 && options.alpha < 1, "alpha", options.alpha, "in (0, 1)");
  require.that(options.tolerance > 0 && options.tolerance < 1, "tolerance", options.tolerance,
               "in (0, 1)");
  require.at_least("draws", static_cast<double>(options.draws), 100);
}

// Throws Unsupported for a case that is to be skipped.
Outcome attempt(const Examination& examination, Trial trial) {
  try {
    return examination.run(trial);
  } catch (const TimedOut&) {
    if (!has_tag(trial.which, tag::large)) throw;
    throw Unsupported("it ran out of time");
  } catch (const BrokenSubject&) {
    throw;
  } catch (const Unsupported&) {
    throw;
  } catch (const std::exception& error) {
    return {Finding{"the answer", not_a_number, not_a_number,
                    fmt::format("It ends in the error: {}", error.what())}};
  }
}

}  // namespace

bool has_tag(const Case& which, std::string_view tag) {
  return std::ranges::count(which.tags, tag) > 0;
}

Judgement examine(const Examination& examination, const JudgeOptions& options) {
  validate(options);
  const Index shares = std::ssize(examination.cases);
  Judgement judgement;
  bool simpler_passed = false;
  for (const Case& which : options.only ? std::vector{*options.only} : examination.cases) {
    if (options.on_case) options.on_case(which.feature);
    const auto note = [&](Status status, const std::string& text) {
      judgement.cases.push_back({which.feature, status, text, which.tags});
    };
    Outcome outcome;
    try {
      outcome = attempt(examination, {which, Random(options.seed, which.feature),
                                      options.alpha / static_cast<double>(shares),
                                      options.draws / shares, options.tolerance});
    } catch (const Unsupported& why) {
      note(Status::skip, why.what());
      continue;
    }
    judgement.draws += outcome.draws;
    if (!outcome.finding) {
      note(outcome.inconclusive ? Status::inconclusive : Status::pass, outcome.note);
      simpler_passed = true;
      continue;
    }
    Finding& finding = *outcome.finding;
    if (examination.fields != nullptr) {
      finding.diagnosis = diagnose(finding, which, simpler_passed);
      if (!finding.where) finding.where = which;
      finding.problem = fmt::to_string(
          fmt::join(describe(examination.fields(finding.where->problem)), "\n             "));
    }
    finding.fails = options.strict || !has_tag(which, tag::ill_conditioned);
    note(finding.fails ? Status::fail : Status::imprecise, finding.check);
    judgement.findings.insert(finding.fails ? judgement.findings.begin() : judgement.findings.end(),
                              finding);
    if (finding.fails) break;
  }
  conclude(judgement, examination);
  return judgement;
}

std::string name_faults(const std::vector<std::string>& faults) {
  if (faults.empty()) return "";
  return fmt::format("The answer fits a known fault: {}.", fmt::join(faults, "; or "));
}

bool enlist(Judge (*describe)()) {
  descriptions().push_back(describe);
  return true;
}

std::vector<Judge> listed_judges() {
  std::vector<Judge> judges;
  for (const auto describe : descriptions()) judges.push_back(describe());
  std::ranges::sort(judges, {}, [](const Judge& judge) { return std::string_view(judge.name); });
  return judges;
}

Fields statistical_fields(JudgeOptions& o) {
  return {
      option("seed N|random", &o.seed, "The seed of the problems and tests (default: 1)"),
      option("alpha A", &o.alpha, "The probability that right code fails (default: 1e-6)",
             between(o.alpha, 1e-100, 0.5)),
      option("draws N", &o.draws, "The most draws to spend (default: 1.5e6, or all rows of a file)",
             between(o.draws, 100, 1e9))};
}

Fields option_fields(JudgeOptions& o) {
  return statistical_fields(o) +
         Fields{option("tolerance T", &o.tolerance,
                       "The relative error allowed (default: 1e-6; 1e-3 suits float32)",
                       between(o.tolerance, 1e-15, 0.5)),
                option("strict", &o.strict, "Fail on digits lost in an ill-conditioned problem")};
}

}  // namespace bayescheck::judging
