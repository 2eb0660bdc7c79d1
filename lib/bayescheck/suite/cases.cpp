#include <bayescheck/suite/claim.hpp>
#include <bayescheck/suite/detail/context.hpp>

#include <fmt/format.h>
#include <gtest/gtest-spi.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace bayescheck {
namespace {

struct Trial {
  Ledger ledger;
  std::vector<std::string> errors;  // failed EXPECT_… and exceptions

  [[nodiscard]] bool passed() const { return ledger.passed() && errors.empty(); }
};

// Runs one case apart from the claim's own ledger and from GoogleTest's results.
Trial try_case(Context& context, const std::function<void()>& body) {
  const std::size_t outer_givens = context.givens.size();
  Ledger outer_ledger = std::exchange(context.ledger, {});
  Trial trial;
  testing::TestPartResultArray parts;
  try {
    const testing::ScopedFakeTestPartResultReporter reporter(&parts);
    body();
  } catch (const std::exception& error) {
    trial.errors.push_back(std::string("exception: ") + error.what());
  } catch (...) {
    trial.errors.emplace_back("an exception that is no std::exception; use expect_… and not RC_…");
  }
  for (int i = 0; i < parts.size(); ++i) {
    const testing::TestPartResult& part = parts.GetTestPartResult(i);
    if (!part.failed()) continue;
    trial.errors.push_back(
        fmt::format("{}:{}: {}", part.file_name(), part.line_number(), part.message()));
  }
  for (std::string& error : trial.errors) {
    error += "\n  smallest failing case: " + context.describe_case();
  }
  trial.ledger = std::exchange(context.ledger, std::move(outer_ledger));
  context.givens.resize(outer_givens);
  return trial;
}

}  // namespace

void for_all(int cases, const std::function<void()>& body) {
  Context& context = running();
  context.forbid_in_property("for_all");
  if (cases < 1) throw std::logic_error("for_all needs at least one case");
  const rc::detail::TestParams parameters{.seed = context.random.bits(),
                                          .maxSuccess = static_cast<int>(scaled_by_effort(cases))};

  // RapidCheck accepts every shrink that still fails, so the last failure is the smallest.
  std::optional<Trial> smallest_failure;
  const auto property = [&] {
    Trial trial = try_case(context, body);
    const bool passed = trial.passed();
    if (!passed) {
      smallest_failure = std::move(trial);
    } else if (!smallest_failure) {
      for (const Check& check : trial.ledger.checks()) context.ledger.add(check);
    }
    return passed;
  };
  context.in_property = true;
  rc::detail::TestListenerAdapter silence;
  rc::detail::checkProperty(rc::detail::toProperty(property), {}, parameters, silence, {});
  context.in_property = false;

  if (!smallest_failure) return;
  for (Check check : smallest_failure->ledger.checks()) {
    if (!check.passed) check.where = "smallest failing case: " + check.where;
    context.ledger.add(check);
  }
  for (const std::string& error : smallest_failure->errors) ADD_FAILURE_AT(nullptr, 0) << error;
}

void detail::note_drawn(const std::string& name, const std::string& value) {
  running().givens.push_back(name + " = " + value);
}

Given::Given(std::string description) : position_(running().givens.size()) {
  running().givens.push_back(std::move(description));
}

Given::~Given() {  // NOLINT(bugprone-exception-escape): the constructor found a running claim
  // An exception keeps its case, for whoever catches it.
  if (std::uncaught_exceptions() == 0) running().givens.resize(position_);
}

void Given::describe(std::string description) const {
  auto& givens = running().givens;
  givens.resize(position_);
  givens.push_back(std::move(description));
}

Each<GoldenRow> golden_rows(const std::string& file) {
  const Context& context = running();
  if (std::ranges::count(context.result.info.golden, file) == 0) {
    throw std::logic_error("the claim does not declare the golden file " + file);
  }
  return {"", context.golden.at(file)};
}

}  // namespace bayescheck
