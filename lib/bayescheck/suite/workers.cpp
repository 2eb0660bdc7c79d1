#include <bayescheck/io/process.hpp>
#include <bayescheck/suite/workers.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace bayescheck {
namespace {

[[noreturn]] void work(const std::function<std::string()>& task, const Scratch& output,
                       unsigned seconds) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGALRM, SIG_DFL);
  alarm(seconds);
  const std::string text = task();
  std::exit(write(output.descriptor(), text.data(), text.size()) == std::ssize(text) ? 0 : 1);
}

std::string cause_of_death(int status, unsigned seconds) {
  if (status == 0) return "";
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    return fmt::format("its time limit of {} s. --timeout gives it longer", seconds);
  }
  if (WIFSIGNALED(status)) {
    return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  }
  return fmt::format("the exit code {}", WEXITSTATUS(status));
}

}  // namespace

void run_in_workers(std::size_t count, int jobs, unsigned seconds,
                    const std::function<std::string(std::size_t)>& task,
                    const std::function<void(std::size_t, const WorkerOutput&)>& on_result) {
  std::map<pid_t, std::pair<std::size_t, Scratch>> running;
  std::map<std::size_t, WorkerOutput> finished;
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no exit status would be kept
  for (std::size_t started = 0, reported = 0; reported < count;) {
    for (; started < count && std::ssize(running) < jobs; ++started) {
      Scratch output;
      std::fflush(nullptr);
      const pid_t pid = fork();
      if (pid < 0) {
        throw std::system_error(errno, std::generic_category(), "a worker cannot be started");
      }
      if (pid == 0) work([&] { return task(started); }, output, seconds);
      running.try_emplace(pid, started, std::move(output));
    }
    int status = 0;
    if (const auto worker = running.extract(wait(&status))) {
      finished[worker.mapped().first] = {worker.mapped().second.text(),
                                         cause_of_death(status, seconds)};
    }
    for (; finished.contains(reported); ++reported) {
      on_result(reported, finished.extract(reported).mapped());
    }
  }
}

}  // namespace bayescheck
