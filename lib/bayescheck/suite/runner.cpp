#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/context.hpp>
#include <bayescheck/suite/registry.hpp>
#include <bayescheck/suite/runner.hpp>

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

// Completes each claim's record from GoogleTest's own result.
class Recorder : public testing::EmptyTestEventListener {
 public:
  Recorder(std::map<std::string, ClaimResult>& results, const RunOptions& options)
      : results_(results), options_(options) {}

  void OnTestEnd(const testing::TestInfo& test) override {
    ClaimResult& claim = results_.at(fmt::format("{}.{}", test.test_suite_name(), test.name()));
    const testing::TestResult& result = *test.result();
    for (int i = 0; i < result.total_part_count(); ++i) {
      if (result.GetTestPartResult(i).failed()) {
        claim.failures.push_back(text_of(result.GetTestPartResult(i)));
      }
    }
    claim.outcome = result.Skipped() ? Outcome::skip : Outcome::pass;
    if (result.Failed()) claim.outcome = Outcome::fail;
    claim.seconds = static_cast<double>(result.elapsed_time()) / 1000;
    claim.replay = options_.replay(claim.info.id);
    options_.on_result(claim);
  }

 private:
  static std::string text_of(const testing::TestPartResult& part) {
    std::string_view message = part.message();
    if (constexpr std::string_view preamble = "Failed\n"; message.starts_with(preamble)) {
      message.remove_prefix(preamble.size());
    }
    if (part.file_name() == nullptr) return std::string(message);
    return fmt::format("{}:{}: {}", part.file_name(), part.line_number(), message);
  }

  std::map<std::string, ClaimResult>& results_;
  const RunOptions& options_;
};

void start_googletest(std::unique_ptr<Recorder> recorder) {
  testing::InitGoogleTest();
  // A GTEST_… variable meant for other tests must not drop or repeat a claim.
  GTEST_FLAG_SET(filter, std::string("*"));
  GTEST_FLAG_SET(list_tests, false);
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(fail_fast, false);
  GTEST_FLAG_SET(throw_on_failure, false);
  GTEST_FLAG_SET(break_on_failure, false);
  auto& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  delete listeners.Release(listeners.default_xml_generator());
  listeners.Append(recorder.release());
}

}  // namespace

RunResult run_claims(const RunOptions& options) {
  const std::vector<Claim> claims = select_claims(options.filter);
  RunResult run{.version = BAYESCHECK_VERSION,
                .seed = options.seed,
                .experiment_seed = options.experiment_seed,
                .effort = options.effort,
                .shard = shard_from_environment()};
  const SuiteResources suite = prepare_suite(options.golden);

  std::map<std::string, ClaimResult> results;
  for (const Claim& claim : claims) {
    run.selected.push_back(claim.info.id);
    ClaimResult& result = results[claim.info.id] = {.info = claim.info};
    testing::RegisterTest(claim.info.topic().c_str(), claim.info.name().c_str(), nullptr, nullptr,
                          claim.location.file_name(), static_cast<int>(claim.location.line()),
                          [&] { return new ClaimTest(claim, options, suite, result); });
  }
  start_googletest(std::make_unique<Recorder>(results, options));
  const bool passed = RUN_ALL_TESTS() == 0;

  // Only a claim that ran in this shard has a replay command.
  for (const std::string& id : run.selected) {
    if (!results.at(id).replay.empty()) run.claims.push_back(std::move(results.at(id)));
  }
  if (passed != (run.count(Outcome::fail) == 0)) {
    throw std::logic_error("GoogleTest failed outside the claims");
  }
  return run;
}

}  // namespace bayescheck
