#include <bayescheck/suite/report/page.hpp>
#include <bayescheck/suite/report/terminal.hpp>

#include <fmt/format.h>

namespace bayescheck {

Page to_page(const RunResult& run) {
  Page page{.command = "bayescheck",
            .verdict = run.verdict(),
            .verdict_word = std::string(name_of(run.verdict())),
            .summary = fmt::format("{}; {}; version {}", describe_counts(run),
                                   describe_settings(run), run.version),
            .sections = {}};
  for (const ClaimResult& claim : run.claims) {
    const ClaimInfo& info = claim.info;
    const std::string golden =
        info.golden.empty() ? "" : fmt::format(" · {}", fmt::join(info.golden, ", "));
    page.sections.push_back(
        {.topic = info.topic(),
         .name = info.name(),
         .title = info.id,
         .outcome = claim.outcome,
         .statement = info.statement,
         .has_formulas = true,
         .about = fmt::format("{} · {} · {}{} · {:.2f} s", name_of(info.kind),
                              name_of(info.evidence), info.source, golden, claim.seconds),
         .failure = claim.outcome == Outcome::fail ? describe_failures(claim) : "",
         .figures = claim.figures,
         .checks = claim.checks,
         .plots = claim.plots,
         .seconds = claim.seconds});
  }
  return page;
}

}  // namespace bayescheck
