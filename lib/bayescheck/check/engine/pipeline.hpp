#pragma once

// Requests that are known beforehand can be answered side by side. The answers are taken in the
// order of the requests, so no figure depends on how many were under way.

#include <bayescheck/check/engine/engine.hpp>

#include <deque>
#include <future>
#include <utility>

namespace bayescheck::judging {

/// The code under test.
template <typename Request, typename Answer>
struct Source {
  std::function<std::future<Answer>(const Request&)> ask;
  Index ahead;                                      ///< the most requests to have under way
  std::function<std::string()> saved_at = nullptr;  ///< as in a Program
};

/// A callable, on so many threads.
template <typename Request, typename Answer>
Source<Request, Answer> on_threads(const std::function<Answer(const Request&)>& answer,
                                   int threads) {
  const auto policy = threads > 1 ? std::launch::async : std::launch::deferred;
  return {[=](const Request& request) { return std::async(policy, answer, request); },
          std::max(threads, 1)};
}

/// A user's program. A few requests wait for each copy, so that one slow answer idles no other.
template <typename Request, typename Answer>
Source<Request, Answer> on_copies(const Program& program, Fields (*reply)(Answer&), int copies) {
  const auto ask = [=](Request request) {
    return std::async(std::launch::deferred, [reply, await = program.send(fields_of(request))] {
      Answer answer{};
      await(reply(answer));
      return answer;
    });
  };
  return {ask, 4 * Index{copies}, program.saved_at};
}

template <typename Request, typename Answer>
class Pipeline {
 public:
  Pipeline(Source<Request, Answer> source, Random& random)
      : source_(std::move(source)), first_seed_(random.bits()) {}

  /// So many such requests come next, in place of any that are left.
  void announce(const Request& request, Index count) {
    under_way_.clear();
    next_ = request;
    taken_ = std::exchange(announced_, announced_ + count);
  }

  /// What `read` makes of the next answer. An error says which request or saved reply it came from.
  auto take(const auto& read) {
    while (std::ssize(under_way_) < std::min(source_.ahead, announced_ - taken_)) {
      under_way_.push_back(source_.ask(numbered(taken_ + std::ssize(under_way_))));
    }
    last_ = numbered(taken_++);
    std::future<Answer> answer = std::move(under_way_.front());
    under_way_.pop_front();
    try {
      return read(guarded([&] { return answer.get(); })());
    } catch (const Malformed& error) {
      throw BrokenSubject(place() + ": " + error.what());
    } catch (const WrongAnswer& error) {
      throw WrongAnswer(place() + ": " + error.what());
    }
  }

  [[nodiscard]] std::any last() const { return source_.saved_at ? std::any() : last_; }

 private:
  // The seeds are below 2³¹, far apart, and never repeat.
  [[nodiscard]] Request numbered(Index number) const {
    Request request = next_;
    request.seed = (first_seed_ + 0x4F1BBCDD * static_cast<std::uint64_t>(number + 1)) % (1U << 31);
    return request;
  }

  [[nodiscard]] std::string place() const {
    return source_.saved_at ? source_.saved_at()
                            : "the reply to the seed " + std::to_string(last_.seed);
  }

  Source<Request, Answer> source_;
  std::uint64_t first_seed_;
  Index announced_ = 0;
  Index taken_ = 0;
  Request next_{}, last_{};
  std::deque<std::future<Answer>> under_way_;
};

}  // namespace bayescheck::judging
