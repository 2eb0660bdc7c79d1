#include <bayescheck/check/judgement.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cmath>

namespace bayescheck {

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string to_text(const Finding& finding) {
  std::string text = fmt::format("{}: {}\n", finding.fails ? "wrong" : "imprecise", finding.check);
  if (!std::isnan(finding.expected)) {
    text += fmt::format("  expected   {}\n  observed   {}\n", to_text(finding.expected, 10),
                        to_text(finding.observed, 10));
  }
  text += fmt::format("  diagnosis  {}\n", finding.diagnosis);
  return finding.problem.empty() ? text : text + "  problem    " + finding.problem + "\n";
}

std::string to_text(const Judgement& judgement) {
  constexpr std::array statuses{"pass", "FAIL", "skip", "note", "weak"};
  constexpr std::array verdicts{"pass", "fail", "inconclusive"};
  std::string text;
  for (const CaseResult& result : judgement.cases) {
    text += fmt::format("{}  {}{}{}\n", statuses.at(static_cast<std::size_t>(result.status)),
                        result.feature, result.note.empty() ? "" : ": ", result.note);
  }
  for (const Finding& finding : judgement.findings) text += "\n" + to_text(finding);
  return text + fmt::format("\n{}: {}\n", verdicts.at(static_cast<std::size_t>(judgement.verdict)),
                            judgement.summary);
}

}  // namespace bayescheck
