#include <bayescheck/suite/claim.hpp>
#include <bayescheck/suite/detail/context.hpp>
#include <bayescheck/suite/detail/loop.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck {
namespace {

constexpr Index search_for_each_case = 20;

struct HypothesisMissed {};  // no std::exception, which the code under test might catch

Index search_of(const Cases& cases) {
  if (cases.random < 1) throw std::logic_error("a loop needs at least one case");
  if (cases.search.value_or(0) < 0) throw std::logic_error("a search needs 0 cases or more");
  return cases.search.value_or(search_for_each_case * cases.random);
}

void fail_at(const std::source_location& at, const std::string& message) {
  ADD_FAILURE_AT(at.file_name(), static_cast<int>(at.line())) << message;
}

// Why a loop in which every case holds has still shown nothing.
void fail_if_vacuous(const Loop& loop, Index cases, const std::source_location& at) {
  const CaseCounts& counts = loop.counts();
  if (counts.discarded > 0 && std::cmp_less(counts.counted, cases)) {
    fail_at(at, fmt::format("assume leaves too few cases: {} of the {} that are needed, beside {} "
                            "that miss a hypothesis. Generate cases that meet it",
                            counts.counted, cases, counts.discarded));
  } else if (counts.counted == 0) {
    fail_at(at, "no case of this loop asserts anything with an expect_…");
  }
  for (const Assertion& assertion : loop.held().assertions()) {
    if (assertion.has_finite_bound) continue;
    fail_at(at, assertion.label + ": the bound is infinite in every case, so it may have "
                                  "overflowed. Compare logarithms, or use expect_equal");
  }
}

// The opposite of a broken assertion, which therefore holds.
Assertion refutation(Assertion broken) {
  constexpr std::array opposites{Relation::above, Relation::above, Relation::below,
                                 Relation::at_least, Relation::at_most};
  if (broken.relation == Relation::close) {
    broken.note = fmt::format("the gap between {} and {}", to_text(broken.observed),
                              to_text(broken.predicted));
    broken.observed = std::abs(broken.observed - broken.predicted);
    broken.predicted = std::exchange(broken.tolerance, 0);
  }
  broken.relation = opposites.at(static_cast<std::size_t>(broken.relation));
  broken.load = 1 / broken.load;
  broken.passed = true;
  broken.failed_cases = 0;
  return broken;
}

}  // namespace

void for_all(const Cases& cases, const std::function<void()>& body, std::source_location at) {
  Context& context = running();
  const Index search = search_of(cases);
  const Index random = scaled_by_effort(cases.random);
  Loop loop(context, body, [](Trial::Result result) { return result > Trial::Result::holds; });
  const std::optional<Trial> failure =
      loop.run(context.random.bits(), random, search > 0 ? scaled_by_effort(search) : 0);
  context.result.cases += loop.counts();
  for (const Assertion& assertion : loop.held().assertions()) context.ledger.add(assertion);
  if (!failure) return fail_if_vacuous(loop, random, at);

  if (failure->result <= Trial::Result::holds) {
    fail_at(at, "a case failed, but not when it was run again. The body may depend only on draws");
  }
  for (Assertion assertion : failure->ledger.assertions()) {
    if (!assertion.passed) assertion.where = "smallest failing case: " + assertion.where;
    context.ledger.add(assertion);
  }
  for (const std::string& error : failure->errors) ADD_FAILURE_AT(nullptr, 0) << error;
}

void for_all(int cases, const std::function<void()>& body, std::source_location at) {
  for_all(Cases{.random = cases}, body, at);
}

void expect_counterexample(const Label& statement, const Cases& cases,
                           const std::function<void()>& body) {
  Context& context = running();
  const Index search = search_of(cases);
  Random pinned(context.experiment_seed, context.result.info.id + " " + statement.text);
  Loop loop(context, body, [](Trial::Result result) { return result == Trial::Result::broken; });
  const Effort effort = std::exchange(context.effort, Effort::standard);
  const std::optional<Trial> found = loop.run(pinned.bits(), cases.random, search);
  context.effort = effort;
  context.result.cases += loop.counts();
  if (found && !found->errors.empty()) return fail_at(statement.location, found->errors[0]);
  if (!found || found->result != Trial::Result::broken) {
    return fail_at(
        statement.location,
        fmt::format("no counterexample to {} is found in {} cases.{}", statement.text,
                    loop.counts().counted + loop.counts().searched,
                    loop.errors() == 0 ? ""
                                       : fmt::format(" {} end in an exception, a NaN or a failed "
                                                     "EXPECT_…, and those are none.",
                                                     loop.errors())));
  }
  Assertion refuted =
      refutation(*std::ranges::find_if(found->ledger.assertions(), [](const Assertion& assertion) {
        return !assertion.passed && !misses_by_rounding(assertion);
      }));
  refuted.label = "a counterexample to " + statement.text + ": " + refuted.label;
  context.ledger.add(refuted);
  context.result.counterexamples.push_back(statement.text + " fails at " + refuted.where);
  context.add_figure({statement.text, statement.text + " is broken by",
                      std::abs(refuted.observed - refuted.predicted)});
}

void expect_counterexample(const Label& statement, int cases, const std::function<void()>& body) {
  expect_counterexample(statement, Cases{.random = cases}, body);
}

void assume(bool hypothesis) {
  LoopState& loop = running().inside_loop("assume");
  if (hypothesis) return;
  loop.is_discarded = true;
  throw HypothesisMissed();
}

void plot_worst_case(const std::function<Plot()>& plot) {
  Context& context = running();
  LoopState& loop = context.inside_loop("plot_worst_case");
  if (loop.last_inequality.empty()) {
    throw std::logic_error("plot_worst_case must follow an inequality");
  }
  loop.plotted.insert(loop.last_inequality);
  if (loop.plots_wanted && loop.plots_wanted(loop.last_inequality)) {
    context.result.plots.push_back(plot());
  }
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
