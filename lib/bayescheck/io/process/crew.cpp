#include <bayescheck/io/process/crew.hpp>

#include <utility>

namespace bayescheck {

Crew::Crew(const std::vector<std::string>& command, int copies, const Conversation::Limits& limits)
    : tasks_(copies) {
  for (int k = 0; k < copies; ++k) copies_.emplace_back(command, limits);
}

std::shared_ptr<Crew::Exchange> Crew::post(std::string request) {
  auto exchange = std::make_shared<Exchange>(Exchange{std::move(request)});
  waiting_.push_back(exchange);
  return exchange;
}

// A copy gets its next request at once, and works on it while the last reply is read.
void Crew::serve(std::size_t k) {
  std::shared_ptr<Exchange>& task = tasks_[k];
  try {
    if (task && (task->reply = copies_[k].receive())) task.reset();
    for (; !task && !waiting_.empty(); waiting_.pop_front()) task = waiting_.front().lock();
    if (task && task->copy == nullptr) {
      task->copy = &copies_[k];
      copies_[k].send(task->request);
    }
  } catch (const BrokenSubject&) {
    std::exchange(task, nullptr)->error = std::current_exception();
  }
}

std::string Crew::await(Exchange& exchange) {
  while (true) {
    std::vector<Conversation*> busy;
    for (std::size_t k = 0; k < copies_.size() && !exchange.error; ++k) {
      serve(k);
      if (tasks_[k]) busy.push_back(&copies_[k]);
    }
    if (exchange.error) std::rethrow_exception(exchange.error);
    if (exchange.reply) return std::move(*exchange.reply);
    Conversation::wait_for_any(busy);
  }
}

std::string Crew::finish() {
  std::vector<Conversation*> all;
  for (Conversation& copy : copies_) all.push_back(&copy);
  Conversation::finish(all);
  return copies_.front().errors();
}

}  // namespace bayescheck
