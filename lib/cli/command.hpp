#pragma once

// A command is its options and what it does with them. CLI11 is slow to compile, so only main.cpp
// includes it.

#include <bayescheck/check/engine/schema.hpp>
#include <bayescheck/io/files.hpp>
#include <bayescheck/report/terminal.hpp>

#include <set>

namespace bayescheck {
struct RunResult;
}

namespace bayescheck::cli {

using namespace schema;

/// bayescheck_add_suite defines these for each program. The last is relative to its folder.
extern const char* const suite_name;
extern const char* const source_golden;
extern const char* const installed_golden;

enum class Exit : std::uint8_t { passed = 0, failed = 1, bad_input = 2, inconclusive = 3 };

struct Outputs {
  bool json = false;
  std::optional<std::string> report{}, junit{};
  std::optional<std::string> file{};  ///< the command's own: a plan, a case, or every step

  Field report_option();
  Field junit_option();
};

/// An argument that stands by its position, as does any whose name is in capitals.
inline Field input(const std::string& name, const Value& value, const std::string& help) {
  return option(name, value, help, {}, required);
}

/// What the arguments of every command hold.
struct Arguments {
  std::string program;             ///< as it was called
  std::set<std::string> given;     ///< the options on the command line
  std::vector<std::string> files;  ///< from which options were read
  Outputs outputs;
};

struct Command {
  std::string name;  ///< such as "rate" or "check sampler"
  std::string help;
  std::string example;  ///< the arguments
  std::shared_ptr<Arguments> arguments;
  Fields options;  ///< one named COMMAND takes all that follows --
  std::function<Exit()> run;
};

/// From arguments that list their own options.
template <typename Own>
Command command(std::string name, std::string help, std::string example, Exit (*run)(const Own&),
                const std::shared_ptr<Own>& arguments = std::make_shared<Own>()) {
  return {std::move(name), std::move(help),      std::move(example),
          arguments,       arguments->options(), [=] { return run(*arguments); }};
}

Command verify_command();
Command merge_command();

/// Adds commands to those two, in any program that links the file which calls it.
bool enlist(std::vector<Command> (*commands)());

/// Refuses to write a result over the data that it came from.
void protect_inputs(const std::vector<std::string>& inputs, const Outputs& outputs);

/// Turns an earlier run's JUnit file and report red, and leaves any other file as it is.
void withdraw_verdicts(const Outputs& outputs, const std::string& why) noexcept;

/// Writes the files that were asked for, and prints the JSON or the text even if that fails. Gives
/// the exit code.
Exit publish(const Page& page, const Writer& json, std::string text, const Outputs& outputs,
             const Writer& file = nullptr);
Exit publish(const RunResult& run, const Outputs& outputs);

}  // namespace bayescheck::cli
