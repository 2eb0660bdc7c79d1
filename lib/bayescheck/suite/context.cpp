#include <bayescheck/suite/context.hpp>

#include <fmt/format.h>

#include <stdexcept>

namespace bayescheck {
namespace {
thread_local Context* current = nullptr;
}

std::string Context::describe_case() const {
  std::vector<std::string> shown = givens;
  std::erase(shown, "");
  return fmt::to_string(fmt::join(shown, ", "));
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

RunningClaim::RunningClaim(Context& context) {
  current = &context;
}

RunningClaim::~RunningClaim() {
  current = nullptr;
}

Context& running() {
  if (current == nullptr) throw std::logic_error("no claim is running on this thread");
  return *current;
}

}  // namespace bayescheck
