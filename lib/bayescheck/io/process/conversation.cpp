#include <bayescheck/check/engine/budget.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/process/conversation.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <fcntl.h>
#include <utility>

namespace bayescheck {
namespace {

constexpr std::size_t kept_error_bytes = 4000;
constexpr std::size_t most_error_bytes = 64 << 20;  // for each request
constexpr double tick = 0.05;                       // seconds between looks at whether it has ended

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

}  // namespace

Conversation::Conversation(std::vector<std::string> command, const Limits& limits)
    : command_(std::move(command)), limits_(limits), end_(now() + limits.seconds) {
  start();
}

Conversation::~Conversation() {
  stop();
}

void Conversation::start() {
  const auto [in, out, errors] = std::array{open_pipe(), open_pipe(), open_pipe()};
  std::signal(SIGPIPE, SIG_IGN);
  process_ = Process::start(command_, {in[0], out[1], errors[1]});
  for (const int theirs : {in[0], out[1], errors[1]}) close(theirs);
  streams_ = {in[1], out[0], errors[0]};
  for (const int descriptor : streams_) fcntl(descriptor, F_SETFL, O_NONBLOCK);
}

void Conversation::stop() {
  process_.reset();
  received_.clear();
  for (const Stream stream : {input, output, error}) close_stream(stream);
}

void Conversation::close_stream(Stream stream) {
  if (streams_[stream] >= 0) close(std::exchange(streams_[stream], -1));
}

std::array<pollfd, 3> Conversation::waits() const {
  return {{{unsent_.empty() ? -1 : streams_[input], POLLOUT, 0},
           {streams_[output], POLLIN, 0},
           {streams_[error], POLLIN, 0}}};
}

void Conversation::wait_for_any(std::span<Conversation* const> conversations) {
  std::vector<pollfd> all;
  for (const Conversation* each : conversations) {
    std::ranges::copy(each->waits(), std::back_inserter(all));
  }
  poll(all.data(), all.size(), static_cast<int>(1000 * tick));
}

bool Conversation::pump(double seconds) {
  std::array<pollfd, 3> waits = this->waits();
  if (poll(waits.data(), waits.size(), static_cast<int>(1000 * seconds)) <= 0) return false;
  if (waits[input].revents != 0) {
    const auto count = write(streams_[input], unsent_.data(), unsent_.size());
    if (count >= 0) {
      unsent_.remove_prefix(count);
    } else if (errno == EPIPE) {
      close_stream(input);
    }
  }
  for (const Stream stream : {output, error}) {
    if (waits[stream].revents == 0) continue;
    std::array<char, 1 << 16> block;
    const auto count = read(streams_[stream], block.data(), block.size());
    if (count == 0) close_stream(stream);
    if (count <= 0) continue;
    (stream == output ? received_ : errors_).append(block.data(), count);
    if (stream == error) error_bytes_ += count;
  }
  if (errors_.size() > kept_error_bytes) errors_.erase(0, errors_.size() - kept_error_bytes);
  return true;
}

std::string Conversation::how_it_ended() {
  for (const double deadline = now() + 1; now() < deadline && (pump(tick) || !process_->end());) {
    received_.clear();
  }
  const auto end = process_->end();
  return end ? "ended with " + end->text() : "closed its standard output";
}

void Conversation::send(std::string request) {
  if (now() > end_) throw OutOfBudget(judging::clock_ended);
  if (std::exchange(timed_out_, false)) {
    stop();
    start();
  }
  unsent_ = request_ = std::move(request);
  searched_ = line_start_ = error_bytes_ = 0;
  deadline_ = now() + limits_.timeout;
  pump(0);
}

std::optional<std::string> Conversation::take_line() {
  for (std::size_t end = 0; (end = received_.find('\n', searched_)) != std::string::npos;
       line_start_ = searched_ = end + 1) {
    std::string line = received_.substr(line_start_, end - line_start_);
    if (is_blank(line)) continue;
    received_.erase(0, end + 1);
    // Text that is no reply at all gets a better message from its reader.
    if (line.starts_with('{') && (!unsent_.empty() || !is_blank(received_))) {
      throw BrokenSubject("the program printed more than one line for each request: " +
                          excerpt(unsent_.empty() ? received_ : line));
    }
    answered_ = true;
    return line;
  }
  searched_ = received_.size();
  return std::nullopt;
}

std::optional<std::string> Conversation::receive() {
  const bool had_ended = process_->end().has_value();
  const bool was_ready = pump(0);
  if (auto line = take_line()) return line;
  const std::size_t most_reply_bytes = limits_.reply_bytes + 20 * request_.size();
  if (received_.size() > most_reply_bytes) {
    throw BrokenSubject(
        fmt::format("the program floods its standard output: over {} MiB without a reply",
                    most_reply_bytes >> 20));
  }
  if (error_bytes_ > most_error_bytes) {
    throw BrokenSubject(
        fmt::format("the program floods its standard error: over {} MiB without a reply",
                    most_error_bytes >> 20));
  }
  timed_out_ = now() > std::min(deadline_, end_);
  if (timed_out_ && end_ < deadline_) {
    throw OutOfBudget(std::string(judging::clock_ended) +
                      (answered_ ? "" : ". The program never answered: does it flush its output?"));
  }
  if (timed_out_) {
    throw TimedOut(fmt::format(
        "the program did not answer within {} s. {}--timeout gives it longer",
        to_text(limits_.timeout),
        answered_ ? "" : "Does it end each reply with a newline, and flush its output? "));
  }
  if (streams_[output] < 0 || (!was_ready && had_ended)) {
    throw BrokenSubject(fmt::format("the program {} before it answered", how_it_ended()));
  }
  return std::nullopt;
}

void Conversation::finish(std::span<Conversation* const> conversations) {
  for (Conversation* each : conversations) each->close_stream(input);
  const double deadline = steady_seconds() + 2;  // a courtesy, on which no verdict depends
  for (Conversation* each : conversations) {
    while (!each->timed_out_ && steady_seconds() < deadline &&
           (each->pump(0.005) || !each->process_->end())) {
      each->received_.clear();
    }
  }
}

}  // namespace bayescheck
