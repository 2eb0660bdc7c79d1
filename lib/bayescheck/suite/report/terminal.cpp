#include <bayescheck/core/text.hpp>
#include <bayescheck/suite/report/terminal.hpp>

#include <fmt/format.h>

#include <sstream>

namespace bayescheck {
namespace {

std::string indented(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) result += "        " + line + "\n";
  return result;
}

}  // namespace

std::string describe_claim(const ClaimResult& claim) {
  const bool failed = claim.outcome == Outcome::fail;
  std::string text =
      fmt::format("{}  {:<42} {:<11} {:5.1f} s\n", failed ? "FAIL" : name_of(claim.outcome),
                  claim.info.id, name_of(claim.info.evidence), claim.seconds);
  if (failed) return text + indented(claim.info.statement + "\n" + describe_failures(claim));
  for (const Figure& figure : claim.figures) {
    text += indented(fmt::format("{:<52} {}", figure.label, to_text(figure.value, figure.digits)));
  }
  return text;
}

std::string describe_failures(const ClaimResult& claim) {
  return fmt::format("{}\nreplay: {}", fmt::join(claim.failures, "\n"), claim.replay);
}

std::string describe_settings(const RunResult& run) {
  const std::string shard = run.shard.total > 1 ? fmt::format(", shard {} of 0 to {}",
                                                              run.shard.index, run.shard.total - 1)
                                                : "";
  return fmt::format("seed {}, {} effort{}, {:.1f} s; false-alarm probability at most {}", run.seed,
                     name_of(run.effort), shard, run.seconds(), to_text(run.false_alarm(), 3));
}

std::string describe_counts(const RunResult& run) {
  const std::size_t skipped = run.count(Outcome::skip);
  return fmt::format("{} passed, {} failed{}", run.count(Outcome::pass), run.count(Outcome::fail),
                     skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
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

}  // namespace bayescheck
