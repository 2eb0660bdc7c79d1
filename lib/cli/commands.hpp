#pragma once

// The commands, free of the parser: CLI11 is slow to compile, so only main.cpp includes it.

#include <bayescheck/suite/record.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bayescheck::cli {

enum class Exit : std::uint8_t { passed = 0, failed = 1, bad_input = 2, inconclusive = 3 };

struct Outputs {
  bool json = false;
  std::optional<std::string> report;
  std::optional<std::string> junit;
};

/// Writes the files, prints the JSON or the closing lines, and gives the run's exit code.
Exit publish(const RunResult& run, const Outputs& outputs);

struct VerifyArguments {
  std::string program;
  std::string pattern = "*";
  bool list = false;
  std::string seed = "1";
  std::string experiment_seed = "1";
  std::string effort = "standard";
  std::optional<std::string> golden;
  Outputs outputs;
};
Exit verify(const VerifyArguments& arguments);

struct MergeArguments {
  std::vector<std::string> results;
  Outputs outputs;
};
Exit merge(const MergeArguments& arguments);

}  // namespace bayescheck::cli
