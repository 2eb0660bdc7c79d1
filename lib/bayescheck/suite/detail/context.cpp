#include <bayescheck/core/text.hpp>
#include <bayescheck/suite/detail/context.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bayescheck {
namespace {

std::pair<bool, double> severity(const Check& check) {
  return {!check.passed, std::isnan(check.load) ? infinity : check.load};
}

}  // namespace

void Ledger::add(const Check& check) {
  const auto kept = std::ranges::find(checks_, check.label, &Check::label);
  if (kept == checks_.end()) {
    checks_.push_back(check);
    return;
  }
  const std::uint64_t cases = kept->cases + check.cases;
  const std::uint64_t failed_cases = kept->failed_cases + check.failed_cases;
  if (severity(check) > severity(*kept)) *kept = check;
  kept->cases = cases;
  kept->failed_cases = failed_cases;
}

bool Ledger::passed() const {
  return std::ranges::all_of(checks_, &Check::passed);
}

std::string explain_failure(const Check& check) {
  const std::string relation =
      check.relation == Relation::close ? "" : fmt::format("{} ", name_of(check.relation));
  std::string text = fmt::format("{}: {}\n  predicted {}{}\n  observed  {}\n  tolerance {}",
                                 check.location, check.label, relation, to_text(check.predicted),
                                 to_text(check.observed), to_text(check.tolerance, 3));
  if (!check.note.empty()) text += "\n  " + check.note;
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
  if (!in_property) return;
  throw std::logic_error(
      fmt::format("{} cannot be used inside for_all, which repeats its body", what));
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
