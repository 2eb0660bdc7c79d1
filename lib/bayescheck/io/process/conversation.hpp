#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/io/process/process.hpp>

#include <poll.h>
#include <span>

namespace bayescheck {

/// A user's program, which answers each line of its input with one line.
class Conversation {
 public:
  struct Limits {
    double timeout;           ///< for each request
    double seconds;           ///< for all
    std::size_t reply_bytes;  ///< besides 20 times those of the request
    Clock clock;
  };

  Conversation(std::vector<std::string> command, const Limits& limits);
  ~Conversation();

  /// After a time-out, it starts the program anew. Throws OutOfBudget.
  void send(std::string request);

  /// The reply, if it has come. Throws TimedOut; OutOfBudget; or BrokenSubject if the program ends,
  /// floods or prints more than it was asked.
  std::optional<std::string> receive();

  /// Returns once one of them may have more to receive, or after a moment.
  static void wait_for_any(std::span<Conversation* const> conversations);

  /// Closes their inputs, and gives them a moment to end by themselves.
  static void finish(std::span<Conversation* const> conversations);

  /// The end of its standard error.
  [[nodiscard]] const std::string& errors() const { return errors_; }

 private:
  enum Stream : std::uint8_t { input, output, error };

  [[nodiscard]] double now() const { return limits_.clock(); }
  void start();
  void stop();

  /// Waits until a stream is ready, and serves it. Returns false if none was.
  bool pump(double seconds);
  [[nodiscard]] std::array<pollfd, 3> waits() const;
  std::optional<std::string> take_line();
  void close_stream(Stream stream);
  [[nodiscard]] std::string how_it_ended();

  std::vector<std::string> command_;
  std::unique_ptr<Process> process_;
  Limits limits_;
  double end_;
  double deadline_ = 0;
  bool answered_ = false;
  bool timed_out_ = false;
  std::array<int, 3> streams_{-1, -1, -1};
  std::string request_;
  std::string_view unsent_;
  std::string received_;
  std::size_t searched_ = 0;    // of that, for the end of a line
  std::size_t line_start_ = 0;  // after any blank lines
  std::string errors_;
  std::size_t error_bytes_ = 0;
};

}  // namespace bayescheck
