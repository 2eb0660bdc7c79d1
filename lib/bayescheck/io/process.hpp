#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bayescheck {

/// A nameless file. Unlike a pipe it never fills up, so neither side can block.
class Scratch {
 public:
  explicit Scratch(std::string_view text = "");

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  [[nodiscard]] std::string text() const;
  void read(std::size_t offset, std::span<std::byte> bytes) const;
  void write(std::size_t offset, std::span<const std::byte> bytes);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

struct ProgramOutput {
  bool succeeded;
  std::string output;
  std::string errors;
};

/// Runs a trusted program from the PATH on the given input, with no shell, and waits for it.
/// Returns nothing if it cannot be started.
std::optional<ProgramOutput> run_program(std::vector<std::string> command, std::string_view input);

}  // namespace bayescheck
