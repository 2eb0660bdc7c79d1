#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/context.hpp>
#include <bayescheck/suite/registry.hpp>
#include <bayescheck/suite/result_file.hpp>
#include <bayescheck/suite/runner.hpp>
#include <bayescheck/suite/workers.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <utility>

namespace bayescheck {
namespace {

std::optional<int> read_variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  const std::string_view digits = text;
  int value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end() || value < 0) {
    throw InputError(
        fmt::format("{} must be a whole number, 0 or more, but is \"{}\"", name, text));
  }
  return value;
}

// GoogleTest would end the process on a bad value, with the exit code of a failed claim.
Shard shard_from_environment() {
  const auto index = read_variable("GTEST_SHARD_INDEX");
  const auto total = read_variable("GTEST_TOTAL_SHARDS");
  if (!index && !total) return {};
  if (!index || !total) {
    throw InputError("GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS must be set together");
  }
  if (*index >= *total) {
    throw InputError(
        fmt::format("GTEST_SHARD_INDEX counts from 0 and must be below GTEST_TOTAL_SHARDS, "
                    "which is {}, but is {}",
                    *total, *index));
  }
  return {.index = static_cast<std::uint64_t>(*index), .total = static_cast<std::uint64_t>(*total)};
}

// What every process works out for the whole suite, whichever claims it runs.
struct SuiteResources {
  GoldenFolder golden;
  double false_alarm_share;
};

SuiteResources prepare_suite(const std::filesystem::path& golden_folder) {
  std::map<std::string, std::string> owners;
  int statistical = 0;
  for (const Claim& claim : all_claims()) {
    if (claim.info.evidence == Evidence::statistical) ++statistical;
    for (const std::string& file : claim.info.golden) {
      if (!owners.emplace(file, claim.info.id).second) {
        throw std::logic_error("two claims declare " + file);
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

class ClaimTest : public testing::Test {
 public:
  ClaimTest(const Claim& claim, const RunOptions& options, const SuiteResources& suite,
            ClaimResult& result)
      : claim_(claim), options_(options), suite_(suite), result_(result) {}

  void TestBody() override {
    const ClaimInfo& info = claim_.info;
    const bool experiment = info.evidence == Evidence::experiment;
    if (experiment && options_.effort == Effort::quick) GTEST_SKIP();
    Context context{
        .result = result_,
        .effort = options_.effort,
        .random = Random(experiment ? options_.experiment_seed : options_.seed, info.id),
        .budget = std::nullopt,
        .golden = suite_.golden};
    if (info.evidence == Evidence::statistical) context.budget.emplace(suite_.false_alarm_share);

    run_body(context);
    for (const Check& check : context.ledger.checks()) {
      if (!check.passed) fail(explain_failure(check));
    }
    if (!HasFailure()) {
      if (context.ledger.checks().empty()) fail("the claim asserts nothing");
      fail_on_unused_golden(context);
    }
    result_.checks = context.ledger.checks();
    if (context.budget) result_.false_alarm = context.budget->spent();
  }

 private:
  void run_body(Context& context) const {
    const RunningClaim scope(context);
    try {
      claim_.body();
    } catch (const std::exception& error) {
      const std::string where = context.describe_case();
      fail(fmt::format("exception: {}{}", error.what(), where.empty() ? "" : "\n  " + where));
    }
  }

  const Claim& claim_;
  const RunOptions& options_;
  const SuiteResources& suite_;
  ClaimResult& result_;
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
      [&] { return new ClaimTest(claim, options, suite, record); });
  start_googletest();
  const bool passed = RUN_ALL_TESTS() == 0;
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
