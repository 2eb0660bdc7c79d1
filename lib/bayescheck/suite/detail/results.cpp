#include <bayescheck/core/text.hpp>
#include <bayescheck/report/terminal.hpp>
#include <bayescheck/suite/detail/results.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace bayescheck {
namespace {

double total(const std::vector<ClaimResult>& claims, double ClaimResult::* member) {
  double sum = 0;
  for (const ClaimResult& claim : claims) sum += claim.*member;
  return sum;
}

std::string describe_settings(const RunResult& run) {
  const std::string shard = run.shard.total > 1 ? fmt::format(", shard {} of 0 to {}",
                                                              run.shard.index, run.shard.total - 1)
                                                : "";
  return fmt::format("seed {}, {} effort{}, {:.1f} s; false-alarm probability at most {}", run.seed,
                     name_of(run.effort), shard, total(run.claims, &ClaimResult::seconds),
                     to_text(run.false_alarm(), 3));
}

std::string describe_counts(const RunResult& run) {
  const std::size_t skipped = run.count(Outcome::skip);
  return fmt::format("{} passed, {} failed{}", run.count(Outcome::pass), run.count(Outcome::fail),
                     skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
}

std::string describe_cases(const CaseCounts& cases) {
  if (cases.counted + cases.discarded == 0) return "";
  std::string text = fmt::format("{} case{}", cases.counted, cases.counted == 1 ? "" : "s");
  if (cases.discarded > 0) text += fmt::format(", {} discarded", cases.discarded);
  if (cases.searched > 0) text += fmt::format(", {} searched", cases.searched);
  return text;
}

Section to_section(const ClaimResult& claim) {
  const ClaimInfo& info = claim.info;
  std::vector<std::string> about{
      std::string(name_of(info.kind)), std::string(name_of(info.evidence)), info.source,
      fmt::to_string(fmt::join(info.golden, ", ")), describe_cases(claim.cases)};
  std::erase(about, "");
  return {
      .topic = info.topic(),
      .name = info.name(),
      .title = info.id,
      .outcome = claim.outcome,
      .statement = info.statement,
      .has_formulas = true,
      .about = fmt::format("{} · {:.2f} s", fmt::join(about, " · "), claim.seconds),
      .failure = claim.outcome == Outcome::fail
                     ? fmt::format("{}\nreplay: {}", fmt::join(claim.failures, "\n"), claim.replay)
                     : "",
      .text = fmt::to_string(fmt::join(claim.counterexamples, "\n")),
      .figures = claim.figures,
      .checks = claim.checks,
      .plots = claim.plots,
      .seconds = claim.seconds};
}

}  // namespace

CaseCounts& CaseCounts::operator+=(const CaseCounts& more) {
  counted += more.counted;
  discarded += more.discarded;
  searched += more.searched;
  return *this;
}

std::size_t RunResult::count(Outcome outcome) const {
  return std::ranges::count(claims, outcome, &ClaimResult::outcome);
}

double RunResult::false_alarm() const {
  return total(claims, &ClaimResult::false_alarm);
}

Verdict RunResult::verdict() const {
  if (count(Outcome::fail) > 0) return Verdict::fail;
  return count(Outcome::pass) > 0 || shard.total > 1 ? Verdict::pass : Verdict::inconclusive;
}

std::string describe_claim(const ClaimResult& claim) {
  return to_terminal(to_section(claim), name_of(claim.info.evidence), describe_cases(claim.cases));
}

std::string summarize(const RunResult& run) {
  std::string text = "\n" + describe_settings(run) + "\n";
  for (const ClaimResult& claim : run.claims) {
    if (claim.outcome == Outcome::fail) text += "failed: " + claim.info.id + "\n";
  }
  if (run.verdict() == Verdict::inconclusive) {
    text += "inconclusive: quick effort skips experiments\n";
  }
  return text + describe_counts(run) + "\n";
}

std::string list_claims(const std::vector<ClaimInfo>& claims) {
  std::string text;
  for (const ClaimInfo& claim : claims) {
    text +=
        fmt::format("{:<42} {:<15} {}\n", claim.id, name_of(claim.kind), name_of(claim.evidence));
    text += indented(claim.statement);
  }
  return text;
}

Page to_page(const RunResult& run, const std::string& suite) {
  Page page{.command = suite,
            .verdict = run.verdict(),
            .verdict_word = std::string(name_of(run.verdict())),
            .summary = fmt::format("{}; {}; version {}", describe_counts(run),
                                   describe_settings(run), run.version),
            .sections = {},
            .outline = outline_for(run.selected)};
  for (const ClaimResult& claim : run.claims) page.sections.push_back(to_section(claim));
  return page;
}

}  // namespace bayescheck
