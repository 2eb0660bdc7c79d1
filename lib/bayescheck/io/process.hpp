#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayescheck {

struct ProgramOutput {
  bool succeeded;
  std::string output;
  std::string errors;
};

/// Runs a trusted program from the PATH on the given input, with no shell, and waits for it.
/// Returns nothing if it cannot be started.
std::optional<ProgramOutput> run_program(std::vector<std::string> command, std::string_view input);

}  // namespace bayescheck
