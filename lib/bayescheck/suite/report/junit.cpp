#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/suite/report/junit.hpp>
#include <bayescheck/suite/report/terminal.hpp>

#include <fmt/format.h>

namespace bayescheck {
namespace {

std::string totals(const RunResult& run) {
  return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")",
                     run.claims.size(), run.count(Outcome::fail), run.count(Outcome::skip),
                     run.seconds());
}

std::string test_case(const ClaimResult& claim) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                                escape_markup(claim.info.topic()), escape_markup(claim.info.name()),
                                claim.seconds);
  if (claim.outcome == Outcome::fail) {
    xml +=
        fmt::format("      <failure message=\"{}\">{}</failure>\n",
                    escape_markup(claim.info.statement), escape_markup(describe_failures(claim)));
  } else if (claim.outcome == Outcome::skip) {
    xml += "      <skipped message=\"quick effort skips experiments\"/>\n";
  }
  std::string output = claim.info.statement + "\n";
  for (const Figure& figure : claim.figures) {
    output += figure.key + " = " + to_text(figure.value) + "\n";
  }
  return xml +
         fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", escape_markup(output));
}

}  // namespace

std::string to_junit(const RunResult& run) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"bayescheck\" {}>\n",
      totals(run));
  for (const auto& [topic, part] : run.by_topic()) {
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escape_markup(topic), totals(part));
    xml += fmt::format("    <properties><property name=\"seed\" value=\"{}\"/></properties>\n",
                       run.seed);
    for (const ClaimResult& claim : part.claims) xml += test_case(claim);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace bayescheck
