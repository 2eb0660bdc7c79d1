#include "commands.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace bayescheck::cli {
namespace {

// An unset shell variable must not turn into the current folder.
const CLI::Validator not_empty(
    [](const std::string& text) { return text.empty() ? "must not be empty" : ""; }, "");

CLI::Option* add_path(CLI::App& command, const std::string& name, std::optional<std::string>& path,
                      const std::string& kind, const std::string& help) {
  const auto store = [&path](const std::string& text) { path = text; };
  return command.add_option_function<std::string>(name, store, help)
      ->type_name(kind)
      ->check(not_empty);
}

void add_outputs(CLI::App& command, Outputs& outputs) {
  command.add_flag("--json", outputs.json, "Print one JSON object and nothing else");
  add_path(command, "--report", outputs.report, "DIR", "Write the report to DIR/index.html");
  add_path(command, "--junit", outputs.junit, "FILE", "Write JUnit XML");
}

CLI::App& add_verify(CLI::App& app, VerifyArguments& arguments) {
  CLI::App& command = *app.add_subcommand("verify", "Run the claims");
  command.add_option("PATTERN", arguments.pattern, "A GoogleTest filter, such as 'Pcn.*:Kalman.*'")
      ->type_name("");
  auto* list = command.add_flag("--list", arguments.list, "List the claims and run none");
  command.add_option("--seed", arguments.seed, "The seed of all random streams (default: 1)")
      ->type_name("N|random");
  command
      .add_option("--experiment-seed", arguments.experiment_seed,
                  "Unpin the experiments, to measure their margins")
      ->type_name("N|random");
  command
      .add_option("--effort", arguments.effort,
                  "How many draws and cases to spend (default: standard)")
      ->type_name("")
      ->check(CLI::IsMember(std::vector<std::string>(names<Effort>.begin(), names<Effort>.end())));
  add_path(command, "--golden", arguments.golden, "DIR", "Read the golden files from DIR");
  add_outputs(command, arguments.outputs);
  list->excludes("--report")->excludes("--junit");
  command.footer(
      "GTEST_TOTAL_SHARDS and GTEST_SHARD_INDEX split a run; `bayescheck merge` joins it.\n\n"
      "Example:\n  bayescheck verify 'Darcy.*' --seed random --report build/report");
  return command;
}

void add_merge(CLI::App& app, MergeArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("merge", "Join the shards of a run into one verdict and report");
  command.add_option("RESULT", arguments.results, "What `verify --json` printed, for each shard")
      ->type_name("FILE")
      ->required();
  add_outputs(command, arguments.outputs);
  command.footer("Example:\n  bayescheck merge shard-0.json shard-1.json --report build/report");
}

Exit run(int argc, char** argv) {
  CLI::App app("A verification suite for Bayesian computation", "bayescheck");
  app.set_version_flag("--version", "bayescheck " BAYESCHECK_VERSION);
  app.require_subcommand(0, 1);
  VerifyArguments verify_arguments;
  verify_arguments.program = argv[0];
  MergeArguments merge_arguments;
  const CLI::App& verify_command = add_verify(app, verify_arguments);
  add_merge(app, merge_arguments);
  app.footer("Exit codes: 0 passed, 1 failed, 2 bad usage or input, 3 inconclusive.\n\n"
             "Example:\n  bayescheck verify --report build/report");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::passed : Exit::bad_input;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << "bayescheck: name a command\n\n" << app.help();
    return Exit::bad_input;
  }
  return verify_command.parsed() ? verify(verify_arguments) : merge(merge_arguments);
}

}  // namespace
}  // namespace bayescheck::cli

int main(int argc, char** argv) {
  using bayescheck::cli::Exit;
  try {
    const Exit exit = bayescheck::cli::run(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return static_cast<int>(exit);
  } catch (const std::exception& error) {
    std::cerr << "bayescheck: " << error.what() << '\n';
    return static_cast<int>(Exit::bad_input);
  }
}
