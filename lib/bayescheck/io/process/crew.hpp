#pragma once

#include <bayescheck/io/process/conversation.hpp>

#include <deque>
#include <exception>

namespace bayescheck {

/// Copies of a user's program, each of which takes the next request whenever it is free.
class Crew {
 public:
  struct Exchange {
    std::string request;
    std::optional<std::string> reply{};
    std::exception_ptr error{};    ///< in place of the reply, as Conversation throws it
    Conversation* copy = nullptr;  ///< that was given the request
  };

  Crew(const std::vector<std::string>& command, int copies, const Conversation::Limits& limits);

  /// A request whose exchange is dropped before its turn is never sent.
  std::shared_ptr<Exchange> post(std::string request);

  /// Keeps all copies busy until this one has its reply, or throws its error.
  std::string await(Exchange& exchange);

  /// Lets the copies end, and gives the end of the first one's standard error.
  std::string finish();

 private:
  void serve(std::size_t k);

  std::deque<Conversation> copies_;
  std::vector<std::shared_ptr<Exchange>> tasks_;  // of each copy; null if it is free
  std::deque<std::weak_ptr<Exchange>> waiting_;
};

}  // namespace bayescheck
