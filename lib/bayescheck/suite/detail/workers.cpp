#include <bayescheck/io/process/process.hpp>
#include <bayescheck/io/spool.hpp>
#include <bayescheck/suite/detail/workers.hpp>

#include <map>
#include <thread>

namespace bayescheck {
namespace {

struct Worker {
  Worker(const std::function<std::string()>& task, unsigned seconds)
      : process(
            [&] {
              alarm(seconds);
              const std::string text = task();
              output.write(0, std::as_bytes(std::span(text)));
            },
            {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {}

  Scratch output;
  Process process;
};

std::string cause_of_death(const Process::End& end, unsigned seconds) {
  if (end.signal != SIGALRM) return end.succeeded() ? "" : end.text();
  return "its time limit of " + std::to_string(seconds) + " s. --timeout gives it longer";
}

}  // namespace

void run_in_workers(std::size_t count, int jobs, unsigned seconds,
                    const std::function<std::string(std::size_t)>& task,
                    const std::function<void(std::size_t, const WorkerOutput&)>& on_result) {
  std::map<std::size_t, Worker> running;
  std::map<std::size_t, WorkerOutput> finished;
  for (std::size_t started = 0, reported = 0; reported < count;) {
    for (; started < count && std::ssize(running) < jobs; ++started) {
      running.try_emplace(started, [&] { return task(started); }, seconds);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (const auto& [index, worker] : running) {
      if (const auto end = worker.process.end()) {
        finished[index] = {worker.output.text(), cause_of_death(*end, seconds)};
      }
    }
    std::erase_if(running, [&](const auto& entry) { return finished.contains(entry.first); });
    for (; finished.contains(reported); ++reported) {
      on_result(reported, finished.extract(reported).mapped());
    }
  }
}

}  // namespace bayescheck
