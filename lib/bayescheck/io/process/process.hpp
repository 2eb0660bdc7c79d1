#pragma once

#include <bayescheck/io/process/cleanup.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bayescheck {

/// A child with all its descendants, none of which outlives this object or this process. A warden
/// stands between: it adopts the child's orphans and ends them, so the other children that this
/// process may have inherited, such as a shell's `tee`, are left alone.
class Process {
 public:
  using Streams = std::array<int, 3>;  ///< the descriptors that become its standard streams

  /// The child does the work, and exits with 0.
  Process(const std::function<void()>& work, const Streams& streams);

  /// Runs a program from the PATH, with no shell. Throws an InputError if it cannot be started.
  static std::unique_ptr<Process> start(std::vector<std::string> command, const Streams& streams);

  struct End {
    int code = 0;
    int signal = 0;

    [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
    [[nodiscard]] std::string text() const;  ///< "the exit code 7", or "signal 9 (Killed)"
  };

  /// How it ended, or nothing if it still runs and there is to be no waiting.
  [[nodiscard]] std::optional<End> end(bool wait = false) const;

 private:
  int warden_;  // it ends when and as the child does
  Cleanup cleanup_;
};

/// The ends to read from and to write to, which no program inherits.
std::array<int, 2> open_pipe();

}  // namespace bayescheck
