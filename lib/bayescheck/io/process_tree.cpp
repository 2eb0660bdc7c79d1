#include <bayescheck/io/files.hpp>
#include <bayescheck/io/process_tree.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bayescheck {
namespace {

std::atomic<int> leader = 0;

// A descendant that left the group becomes this process's child once its own parent is gone.
int any_child() {
  std::array<char, 32> text{};
  const int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
  const auto count = read(file, text.data(), text.size());
  close(file);
  int pid = 0;
  if (count > 0) std::from_chars(text.data(), text.data() + count, pid);
  return pid;
}

void end_and_reraise(int signal) {
  end_process_tree();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

int start_process_tree(std::vector<std::string> command, const std::array<int, 3>& streams) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, end_and_reraise) == SIG_IGN) {
      std::signal(signal, SIG_IGN);  // as under nohup
    }
  }

  // This pipe closes on a successful exec, and carries errno otherwise.
  std::array<int, 2> failure{};
  const int pid = pipe2(failure.data(), O_CLOEXEC) == 0 ? fork() : -1;
  int cause = errno;
  if (pid == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_DFL);
    for (int i = 0; i < 3; ++i) dup2(streams[i], i);
    execvp(arguments[0], arguments.data());
    cause = errno;
    _exit(write(failure[1], &cause, sizeof cause) > 0 ? 127 : 126);
  }
  if (pid > 0) {
    leader = pid;
    close(failure[1]);
    const bool started = read(failure[0], &cause, sizeof cause) == 0;
    close(failure[0]);
    if (started) return pid;
    end_process_tree();
  }
  throw InputError(fmt::format("{}: cannot be started: {}", command[0], std::strerror(cause)));
}

// It is safe in a signal handler.
void end_process_tree() {
  for (int pid = leader.exchange(0); pid > 0; pid = any_child()) {
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
  }
}

}  // namespace bayescheck
