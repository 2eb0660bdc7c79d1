#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/detail/context.hpp>
#include <bayescheck/suite/detail/runner.hpp>
#include <bayescheck/suite/detail/workers.hpp>

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <map>
#include <unistd.h>
#include <utility>

namespace bayescheck {
namespace {

// The probability that a whole run raises any false alarm on right code is at most this.
constexpr double false_alarm_budget = 1e-6;

std::optional<std::uint64_t> read_variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text, text + std::strlen(text), value);
  if (error == std::errc() && *end == '\0') return value;
  refuse(name, "must be a whole number, 0 or more, but is \"{}\"", text);
}

// GoogleTest would end the process on a bad value, with the exit code of a failed claim.
Shard shard_from_environment() {
  const auto index = read_variable("GTEST_SHARD_INDEX");
  const auto total = read_variable("GTEST_TOTAL_SHARDS");
  if (!index && !total) return {};
  if (index && index < total) return {*index, *total};
  throw InputError("GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS must be set together, with the index "
                   "from 0 and below the total");
}

// What every process works out for the whole suite, whichever claims it runs.
struct SuiteResources {
  GoldenFolder golden;
  double false_alarm_share;
};

SuiteResources prepare_suite(const std::string& golden_folder) {
  if (testing::UnitTest::GetInstance()->total_test_count() > 0) {
    throw InputError("a TEST is no claim, and would never run. Write it as a PROPERTY");
  }
  std::map<std::string, std::string> owners;
  int statistical = 0;
  for (const Claim& claim : all_claims()) {
    if (claim.info.evidence == Evidence::statistical) ++statistical;
    for (const std::string& file : claim.info.golden) {
      if (!owners.emplace(file, claim.info.id).second) {
        refuse(file, "{} and {} both declare it, but one claim must use all of a file",
               owners[file], claim.info.id);
      }
    }
  }
  return {
      .golden = read_golden(golden_folder, owners),
      .false_alarm_share = FalseAlarmBudget(false_alarm_budget).share(std::max(statistical, 1))};
}

void fail(const std::string& message) {
  ADD_FAILURE_AT(nullptr, 0) << message;
}

void fail_on_unused_golden(const Context& context) {
  for (const std::string& file : context.result.info.golden) {
    for (const GoldenRow& row : context.golden.at(file)) {
      if (const auto unused = row.unused(); !unused.empty()) {
        fail(fmt::format("{}: the claim never uses {}", row.describe(), fmt::join(unused, ", ")));
        break;
      }
    }
  }
}

void run_body(const Claim& claim, const RunOptions& options, const SuiteResources& suite,
              ClaimResult& result) {
  const ClaimInfo& info = claim.info;
  const bool experiment = info.evidence == Evidence::experiment;
  if (experiment && options.effort == Effort::quick) GTEST_SKIP();
  Context context{.result = result,
                  .effort = options.effort,
                  .random = Random(experiment ? options.experiment_seed : options.seed, info.id),
                  .experiment_seed = options.experiment_seed,
                  .budget = std::nullopt,
                  .golden = suite.golden};
  if (info.evidence == Evidence::statistical) context.budget.emplace(suite.false_alarm_share);

  running_context = &context;
  try {
    claim.body();
  } catch (const std::exception& error) {
    const std::string where = context.describe_case();
    fail(fmt::format("exception: {}{}", error.what(), where.empty() ? "" : "\n  " + where));
  }
  running_context = nullptr;
  for (const Assertion& assertion : context.ledger.assertions()) {
    if (!assertion.passed) fail(explain_failure(assertion));
    if (assertion.is_share) {
      result.figures.push_back({assertion.label, assertion.label, assertion.load, 3});
    }
    result.checks.push_back(static_cast<const Check&>(assertion));
  }
  if (!testing::Test::HasFailure()) {
    if (result.checks.empty()) fail("the claim asserts nothing");
    fail_on_unused_golden(context);
  }
  if (context.budget) result.false_alarm = context.budget->spent();
}

struct ClaimTest : testing::Test {
  explicit ClaimTest(std::function<void()> work) : body(std::move(work)) {}
  void TestBody() override { body(); }
  std::function<void()> body;
};

std::string text_of(const testing::TestPartResult& part) {
  std::string_view message = part.message();
  if (constexpr std::string_view preamble = "Failed\n"; message.starts_with(preamble)) {
    message.remove_prefix(preamble.size());
  }
  if (part.file_name() == nullptr) return std::string(message);
  return fmt::format("{}:{}: {}", part.file_name(), part.line_number(), message);
}

void start_googletest() {
  // This process has its claim already, and a GTEST_… variable must not drop or repeat it.
  unsetenv("GTEST_SHARD_INDEX");
  unsetenv("GTEST_TOTAL_SHARDS");
  testing::InitGoogleTest();
  GTEST_FLAG_SET(filter, std::string("*"));
  GTEST_FLAG_SET(list_tests, false);
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(throw_on_failure, false);
  GTEST_FLAG_SET(break_on_failure, false);
  auto& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  delete listeners.Release(listeners.default_xml_generator());
}

// It can be called once in a process.
ClaimResult run_as_test(const Claim& claim, const RunOptions& options,
                        const SuiteResources& suite) {
  ClaimResult record{.info = claim.info};
  const testing::TestInfo& test = *testing::RegisterTest(
      claim.info.topic().c_str(), claim.info.name().c_str(), nullptr, nullptr,
      claim.location.file_name(), static_cast<int>(claim.location.line()),
      [&] { return new ClaimTest([&] { run_body(claim, options, suite, record); }); });
  start_googletest();
  // What a claim prints must stay out of the JSON.
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const bool passed = RUN_ALL_TESTS() == 0;
  std::fflush(stdout);
  dup2(output, STDOUT_FILENO);
  const testing::TestResult& result = *test.result();
  for (int i = 0; i < result.total_part_count(); ++i) {
    if (result.GetTestPartResult(i).failed()) {
      record.failures.push_back(text_of(result.GetTestPartResult(i)));
    }
  }
  record.outcome = !passed ? Outcome::fail : result.Skipped() ? Outcome::skip : Outcome::pass;
  record.seconds = static_cast<double>(result.elapsed_time()) / 1000;
  return record;
}

}  // namespace

RunResult run_claims(const RunOptions& options) {
  RunResult run{.version = BAYESCHECK_VERSION,
                .seed = options.seed,
                .experiment_seed = options.experiment_seed,
                .effort = options.effort,
                .shard = shard_from_environment()};
  std::vector<Claim> own;
  for (const Claim& claim : select_claims(options.filter)) {
    if (run.selected.size() % run.shard.total == run.shard.index) own.push_back(claim);
    run.selected.push_back(claim.info.id);
  }
  const SuiteResources suite = prepare_suite(options.golden);
  const auto keep = [&](ClaimResult result) {
    result.replay = options.replay(result.info.id);
    options.on_result(run.claims.emplace_back(std::move(result)));
  };
  if (run.selected.size() == 1 && own.size() == 1 && options.timeout == 0) {
    keep(run_as_test(own[0], options, suite));
    return run;
  }
  run_in_workers(
      own.size(), options.jobs, options.timeout,
      [&](std::size_t i) { return to_json(run_as_test(own[i], options, suite)); },
      [&](std::size_t i, const WorkerOutput& worker) {
        if (worker.death.empty() && !worker.text.empty()) {
          return keep(parse_claim_result(worker.text));
        }
        keep({.info = own[i].info,
              .outcome = Outcome::fail,
              .failures = {"the claim's process ended with " +
                           (worker.death.empty() ? "no result" : worker.death)}});
      });
  return run;
}

}  // namespace bayescheck
