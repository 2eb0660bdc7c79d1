#include <bayescheck/check/judgement.hpp>
#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {
namespace {

constexpr Index most_shown = 40;

template <typename Value>
std::string entry(const char* name, const Value& value) {
  if (value.size() == 1) return fmt::format("{} = {}", name, to_text(value(0, 0)));
  if (value.size() > most_shown) {
    return fmt::format("{} ({} × {})", name, value.rows(), value.cols());
  }
  return fmt::format("{} = {}", name, to_text(value));
}

std::string points(const char* name, const Matrix& columns) {
  return columns.rows() == 1 ? entry(name, Vector(columns.transpose()))
                             : entry(name, Matrix(columns.transpose()));
}

std::string link_text(Link link) {
  return link == Link::tanh ? ", link = tanh" : "";
}

std::vector<std::string> describe(const SamplerProblem& p) {
  return {fmt::format("{}, {}", entry("mean", p.mean), entry("cov", p.cov)),
          fmt::format("{}, {}, {}{}", entry("H", p.H), entry("R", p.R), entry("y", p.y),
                      link_text(p.link)),
          fmt::format("beta = {}, steps = {}", p.beta, p.steps)};
}

std::vector<std::string> describe(const FilterProblem& p) {
  std::vector<std::string> lines{
      fmt::format("{}, {}{}", entry("mean", p.mean), entry("cov", p.cov), link_text(p.link))};
  for (const FilterStep& step : p.steps) {
    if (lines.size() > 4) {
      lines.push_back(fmt::format("and {} more steps", p.steps.size() - 4));
      break;
    }
    lines.push_back(fmt::format("step {}: {}, {}, {}, {}, {}", lines.size(), entry("F", step.F),
                                entry("Q", step.Q), entry("H", step.H), entry("R", step.R),
                                step.y.hasNaN() ? "y missing" : entry("y", step.y)));
  }
  return lines;
}

std::vector<std::string> describe(const AnalysisProblem& p) {
  return {points("members", p.members),
          fmt::format("{}, {}, {}", entry("H", p.H), entry("R", p.R), entry("y", p.y))};
}

std::vector<std::string> describe(const DistanceProblem& p) {
  return {"p = " + to_text(p.p),
          fmt::format("a: {}, {}", points("points", p.a.points), entry("weights", p.a.weights)),
          fmt::format("b: {}, {}", points("points", p.b.points), entry("weights", p.b.weights))};
}

}  // namespace

std::string to_text(const Finding& finding) {
  std::string text = fmt::format("{}: {}\n", finding.fails ? "wrong" : "imprecise", finding.check);
  if (!std::isnan(finding.expected)) {
    text += fmt::format("  expected   {}\n  observed   {}\n", to_text(finding.expected, 10),
                        to_text(finding.observed, 10));
  }
  text += fmt::format("  diagnosis  {}\n", finding.diagnosis);
  if (!finding.where) return text;
  const auto lines =
      std::visit([](const auto& problem) { return describe(problem); }, finding.where->problem);
  return text + fmt::format("  problem    {}\n", fmt::join(lines, "\n             "));
}

std::string to_text(const Judgement& judgement) {
  constexpr std::array statuses{"pass", "FAIL", "skip", "note", "weak"};
  constexpr std::array verdicts{"pass", "fail", "inconclusive"};
  std::string text;
  for (const auto& [feature, status, note] : judgement.cases) {
    text += fmt::format("{}  {}{}{}\n", statuses.at(static_cast<std::size_t>(status)), feature,
                        note.empty() ? "" : ": ", note);
  }
  for (const Finding& finding : judgement.findings) text += "\n" + to_text(finding);
  return text + fmt::format("\n{}: {}\n", verdicts.at(static_cast<std::size_t>(judgement.verdict)),
                            judgement.summary);
}

}  // namespace bayescheck
