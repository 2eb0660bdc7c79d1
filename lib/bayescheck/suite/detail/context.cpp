#include <bayescheck/core/text.hpp>
#include <bayescheck/suite/detail/context.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bayescheck {
namespace {

std::pair<bool, double> severity(const Assertion& assertion) {
  const double closeness = assertion.closeness.value_or(assertion.load);
  return {!assertion.passed, std::isnan(closeness) ? infinity : closeness};
}

}  // namespace

void Ledger::add(const Assertion& assertion) {
  const auto kept = std::ranges::find(assertions_, assertion.label, &Check::label);
  if (kept == assertions_.end()) {
    assertions_.push_back(assertion);
    return;
  }
  const std::uint64_t cases = kept->cases + assertion.cases;
  const std::uint64_t failed_cases = kept->failed_cases + assertion.failed_cases;
  const bool has_finite_bound = kept->has_finite_bound || assertion.has_finite_bound;
  if (severity(assertion) > severity(*kept)) *kept = assertion;
  kept->cases = cases;
  kept->failed_cases = failed_cases;
  kept->has_finite_bound = has_finite_bound;
}

const Assertion* Ledger::find(const std::string& label) const {
  const auto kept = std::ranges::find(assertions_, label, &Check::label);
  return kept == assertions_.end() ? nullptr : &*kept;
}

bool misses_by_rounding(const Check& check) {
  const double gap = std::abs(check.observed - check.predicted);
  return check.relation != Relation::close && gap > 0 && gap < 1e-12 * std::abs(check.predicted);
}

std::string explain_failure(const Check& check) {
  const std::string relation =
      check.relation == Relation::close ? "" : fmt::format("{} ", name_of(check.relation));
  std::string text = fmt::format("{}: {}\n  predicted {}{}\n  observed  {}\n  tolerance {}",
                                 check.location, check.label, relation, to_text(check.predicted),
                                 to_text(check.observed), to_text(check.tolerance, 3));
  if (!check.note.empty()) text += "\n  " + check.note;
  if (misses_by_rounding(check)) {
    text += "\n  rounding could explain this: a bound that can be attained needs a slack";
  }
  if (check.failed_cases > 1) {
    text += fmt::format("\n  {} of {} cases fail, and this is the worst", check.failed_cases,
                        check.cases);
  }
  if (!check.where.empty()) text += "\n  " + check.where;
  return text;
}

std::string Context::describe_case() const {
  std::string text;
  for (const std::string& given : givens) {
    if (!given.empty()) text.append(text.empty() ? "" : ", ").append(given);
  }
  return text;
}

void Context::forbid_in_property(std::string_view what) const {
  if (!loop) return;
  throw std::logic_error(
      fmt::format("{} cannot be used inside for_all, which repeats its body", what));
}

LoopState& Context::inside_loop(std::string_view what) {
  if (!loop) throw std::logic_error(fmt::format("{} can be used only inside for_all", what));
  return *loop;
}

void Context::add_figure(Figure figure) {
  if (std::ranges::count(result.figures, figure.key, &Figure::key) > 0) {
    throw std::logic_error("the figure " + figure.key + " is recorded twice");
  }
  result.figures.push_back(std::move(figure));
}

FalseAlarmBudget& Context::statistical_budget() {
  forbid_in_property("a statistical test");
  if (!budget) {
    throw std::logic_error("a statistical test needs a claim that declares Evidence::statistical");
  }
  return *budget;
}

Context& running() {
  if (running_context == nullptr) throw std::logic_error("no claim is running on this thread");
  return *running_context;
}

}  // namespace bayescheck
