#pragma once

// What several commands need.

#include "commands.hpp"
#include <bayescheck/check/judgement.hpp>
#include <bayescheck/io/table/roles.hpp>
#include <bayescheck/suite/report/page.hpp>

#include <chrono>

namespace bayescheck::cli {

std::uint64_t parse_seed(std::string_view text);

/// Refuses to write a result over the data that it came from.
void protect_inputs(const std::vector<std::string>& inputs, const Outputs& outputs);

std::array<table::Roles, 2> read_tables(const std::string& a, const std::string& b,
                                        const table::Options& options, const Outputs& outputs);

/// Writes the files that were asked for, and prints the JSON or the text even if that fails. Gives
/// the exit code.
Exit publish(const Page& page, const Writer& json, std::string text, const Outputs& outputs,
             const Writer& file = nullptr);
Exit publish(const RunResult& run, const Outputs& outputs);

/// `replay` is the command that repeats the first finding, and `log` the program's standard error.
struct CheckReport {
  std::string check;
  Judgement judgement;
  std::string preamble{};
  std::string replay{};
  std::string log{};
  Json::Members more{};
};
Exit publish(const CheckReport& report, const Outputs& outputs);

/// The given settings, with those of the command line in their place.
JudgeOptions with_arguments(JudgeOptions options, const CheckArguments& arguments);

/// One line on a terminal's standard error, once work has taken a moment.
class Progress {
 public:
  Progress() = default;
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(const std::string& text);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

}  // namespace bayescheck::cli
