#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/io/process/process.hpp>

namespace bayescheck {

/// A user's program, which answers each line of its input with one line.
class Conversation {
 public:
  /// `timeout` is for each request, and `seconds` for all.
  Conversation(std::vector<std::string> command, double timeout, double seconds);
  ~Conversation();

  /// Throws TimedOut, after which the next request starts the program anew; OutOfBudget; or
  /// BrokenSubject if the program ends, floods or prints more than it was asked.
  std::string ask(const std::string& request);

  /// Closes its input, and gives it a moment to end by itself.
  void finish();

  /// The end of its standard error.
  [[nodiscard]] const std::string& errors() const { return errors_; }

 private:
  enum Stream : std::uint8_t { input, output, error };

  void start();
  void stop();

  /// Waits until a stream is ready, and serves it. Returns false if none was.
  bool pump(std::string_view& unsent, double seconds);
  void close_stream(Stream stream);
  [[nodiscard]] std::string how_it_ended();

  std::vector<std::string> command_;
  std::unique_ptr<Process> process_;
  double timeout_;
  double end_;
  bool answered_ = false;
  bool timed_out_ = false;
  std::array<int, 3> streams_{-1, -1, -1};
  std::string received_;
  std::string errors_;
  std::size_t error_bytes_ = 0;
};

}  // namespace bayescheck
