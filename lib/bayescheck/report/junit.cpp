#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/report/page.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace bayescheck {
namespace {

std::string totals(std::span<const Section> sections) {
  double seconds = 0;
  for (const Section& section : sections) seconds += section.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")",
                     sections.size(),
                     std::ranges::count(sections, Outcome::fail, &Section::outcome),
                     std::ranges::count(sections, Outcome::skip, &Section::outcome), seconds);
}

std::string test_case(const Section& section) {
  std::string xml =
      fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                  escape_markup(section.topic), escape_markup(section.name), section.seconds);
  if (section.outcome == Outcome::fail) {
    xml += fmt::format("      <failure message=\"{}\">{}</failure>\n",
                       escape_markup(section.statement), escape_markup(section.failure));
  } else if (section.outcome == Outcome::skip) {
    xml += "      <skipped/>\n";
  }
  std::string output = section.statement + "\n" + section.text;
  for (const Figure& figure : section.figures) {
    output += figure.key + " = " + to_text(figure.value) + "\n";
  }
  return xml +
         fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", escape_markup(output));
}

}  // namespace

std::string to_junit(const Page& page) {
  std::vector<Section> all = page.sections;
  // JUnit knows no third verdict, and its readers take a file without a failure for a pass.
  if (page.verdict != Verdict::pass &&
      std::ranges::count(all, Outcome::fail, &Section::outcome) == 0) {
    all.push_back({.topic = "bayescheck",
                   .name = "verdict",
                   .title = "",
                   .outcome = Outcome::fail,
                   .statement = page.verdict_word,
                   .failure = page.summary});
  }
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n",
                  escape_markup(page.command), totals(all));
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(
        first, all.end(), [&](const Section& section) { return section.topic != first->topic; });
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escape_markup(first->topic),
                       totals({first, last}));
    xml += fmt::format("    <properties><property name=\"run\" value=\"{}\"/></properties>\n",
                       escape_markup(page.summary));
    for (; first != last; ++first) xml += test_case(*first);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace bayescheck
