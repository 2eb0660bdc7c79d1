#pragma once

// The commands, free of the parser: CLI11 is slow to compile, so only main.cpp includes it.

#include <bayescheck/io/table/table.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bayescheck::cli {

enum class Exit : std::uint8_t { passed = 0, failed = 1, bad_input = 2, inconclusive = 3 };

struct Outputs {
  bool json = false;
  std::optional<std::string> report;
  std::optional<std::string> junit;
  std::optional<std::string> file;  ///< the command's own: a plan, a case, or every step
};

/// Turns an earlier run's JUnit file and report red, and leaves any other file as it is.
void withdraw_verdicts(const Outputs& outputs, const std::string& why) noexcept;

struct VerifyArguments {
  std::string program;
  std::string pattern = "*";
  bool list = false;
  std::string seed = "1";
  std::string experiment_seed = "1";
  std::string effort = "standard";
  std::optional<int> jobs;
  std::optional<unsigned> timeout;
  std::optional<std::string> golden;
  Outputs outputs;
};
Exit verify(const VerifyArguments& arguments);

struct MergeArguments {
  std::vector<std::string> results;
  Outputs outputs;
};
Exit merge(const MergeArguments& arguments);

/// What is left unset comes from a replayed case, or else from the judge's defaults.
struct CheckArguments {
  std::string program;
  std::string check;
  std::vector<std::string> command;
  std::string a, b;  ///< of `check draws`
  table::Options table;
  std::optional<std::string> seed;
  std::optional<double> alpha;
  std::optional<double> draws;
  std::optional<double> tolerance;
  double timeout = 60;
  bool strict = false;
  bool independent = false;
  bool reversible = false;
  bool pcn = false;
  std::optional<std::string> kind;
  std::optional<std::string> replay;
  Outputs outputs;
};
Exit check_program(const CheckArguments& arguments);
Exit check_draws(const CheckArguments& arguments);

struct DistanceArguments {
  std::string a, b;
  double p = 2;
  table::Options table;
  Outputs outputs;
};
Exit distance(const DistanceArguments& arguments);

struct SensitivityArguments {
  std::string a, b;
  double p = 2;
  table::Options table;
  bool paired = false;
  bool posterior = false;
  bool prior = false;
  bool shifts_only = false;
  Outputs outputs;
};
Exit sensitivity(const SensitivityArguments& arguments);

struct RateArguments {
  std::string errors;
  double expect = 0;
  bool at_least = false;
  double tolerance = 0.05;
  double floor = 0;
  std::optional<std::string> towards;
  table::Options table{table::Content::errors};
  Outputs outputs;
};
Exit rate(const RateArguments& arguments);

struct FilterArguments {
  std::string model, data;
  table::Options table{table::Content::series};
  bool smooth = false;
  Outputs outputs;
};
Exit filter(const FilterArguments& arguments);

}  // namespace bayescheck::cli
