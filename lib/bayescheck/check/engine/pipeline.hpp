#pragma once

// Requests that are known beforehand can be answered side by side. The answers are taken in the
// order of the requests, so no figure depends on how many were under way.

#include <bayescheck/check/engine/engine.hpp>

#include <deque>
#include <future>

namespace bayescheck::judging {

/// The code under test.
template <typename Request, typename Answer>
struct Source {
  std::function<std::future<Answer>(const Request&)> ask;
  std::size_t ahead;  ///< the most requests to have under way
};

/// A callable, on so many threads.
template <typename Request, typename Answer>
Source<Request, Answer> on_threads(const std::function<Answer(const Request&)>& answer,
                                   int threads) {
  const auto policy = threads > 1 ? std::launch::async : std::launch::deferred;
  return {[=](const Request& request) { return std::async(policy, answer, request); },
          static_cast<std::size_t>(std::max(threads, 1))};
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
  return {ask, static_cast<std::size_t>(4 * copies)};
}

template <typename Request, typename Answer>
class Pipeline {
 public:
  /// `plan` gives the next request, or nothing for the time being. The seeds are set here: they are
  /// below 2³¹, far apart, and never repeat.
  Pipeline(const Source<Request, Answer>& source, Random& random,
           std::function<std::optional<Request>()> plan)
      : source_(source), plan_(std::move(plan)), seed_(random.bits()) {}

  /// Nothing if no request is left.
  std::optional<Answer> next() {
    while (under_way_.size() < source_.ahead) {
      std::optional<Request> request = plan_();
      if (!request) break;
      request->seed = (seed_ += 0x4F1BBCDD) % (1U << 31);
      under_way_.emplace_back(*request, source_.ask(*request));
    }
    if (under_way_.empty()) return std::nullopt;
    last_ = under_way_.front().first;
    std::future<Answer> answer = std::move(under_way_.front().second);
    under_way_.pop_front();
    return answer.get();
  }

  [[nodiscard]] const Request& last() const { return last_; }  ///< that `next` answered

 private:
  const Source<Request, Answer>& source_;
  std::function<std::optional<Request>()> plan_;
  std::uint64_t seed_;
  std::deque<std::pair<Request, std::future<Answer>>> under_way_;
  Request last_{};
};

/// Gathers evidence until `gather` returns or the budget ends, and gives what `assess` makes of it
/// and of the reason for an early end. An error says which request or saved reply it came from.
template <typename Request, typename Answer>
Outcome gather_and_assess(const Pipeline<Request, Answer>& pipeline, const Trial& trial,
                          const std::function<std::string()>& saved_at, const auto& gather,
                          const auto& assess) {
  const auto place = [&] {
    return saved_at ? saved_at() : "the reply to the seed " + std::to_string(pipeline.last().seed);
  };
  Outcome outcome;
  try {
    try {
      gather();
      outcome = assess("");
    } catch (const OutOfBudget& why) {
      outcome = assess(why.what());
    }
  } catch (const Malformed& error) {
    throw BrokenSubject(place() + ": " + error.what());
  } catch (const BrokenSubject&) {
    throw;
  } catch (const Unsupported&) {
    throw;
  } catch (const std::exception& error) {
    outcome = {Finding{"the answer", not_a_number, not_a_number,
                       "It goes wrong in " + place() + ": " + error.what()}};
  }
  if (outcome.finding && !saved_at) {
    outcome.finding->where = Case{trial.which.feature, pipeline.last()};
  }
  return outcome;
}

}  // namespace bayescheck::judging
