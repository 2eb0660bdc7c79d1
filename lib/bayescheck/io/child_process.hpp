#pragma once

#include <bayescheck/check/judgement.hpp>

#include <array>
#include <string>
#include <vector>

namespace bayescheck {

/// A user's program, which answers each line of its input with one line. It is started with no
/// shell. It and all that it started are ended with this object, or when a signal ends this
/// process. One can exist at a time.
class ChildProcess {
 public:
  ChildProcess(std::vector<std::string> command, double timeout_seconds);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Throws TimedOut, or BrokenSubject if the program ends, floods or prints more than it was
  /// asked.
  std::string ask(const std::string& request);

  /// Closes its input, and gives it a moment to end by itself.
  void finish();

  /// The end of its standard error.
  [[nodiscard]] const std::string& errors() const { return errors_; }

 private:
  enum Stream : std::uint8_t { input, output, error };

  /// Waits until a stream is ready, and serves it. Returns false if none was.
  bool pump(std::string_view& unsent, double seconds);
  void close_stream(Stream stream);
  [[nodiscard]] std::string how_it_ended();

  int pid_ = 0;
  double timeout_;
  bool timed_out_ = false;
  std::array<int, 3> streams_{-1, -1, -1};
  std::string received_;
  std::string errors_;
  std::size_t error_bytes_ = 0;
};

}  // namespace bayescheck
