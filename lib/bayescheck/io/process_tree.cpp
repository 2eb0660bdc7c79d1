#include <bayescheck/io/files.hpp>
#include <bayescheck/io/process_tree.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bayescheck {
namespace {

struct Pipe {
  int ours, theirs;
};
// The three standard streams, and one that closes on a successful exec or else carries errno.
using Pipes = std::array<Pipe, 4>;

std::atomic<int> warden = 0;

void end_and_reraise(int signal) {
  end_process_tree();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

[[noreturn]] void report_failure(const Pipes& pipes) {
  const int cause = errno;
  _exit(write(pipes[3].theirs, &cause, sizeof cause) > 0 ? 127 : 126);
}

[[noreturn]] void become_program(char* const* arguments, const Pipes& pipes, const sigset_t& mask) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  for (int i = 0; i < 3; ++i) dup2(pipes[i].theirs, i);
  execvp(arguments[0], arguments);
  report_failure(pipes);
}

int any_child() {
  int pid = 0;
  std::ifstream("/proc/thread-self/children") >> pid;
  return pid;
}

// All signals are blocked. SIGTERM comes from the parent, or from its death.
[[noreturn]] void keep_watch(int program) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  siginfo_t end{};
  while (end.si_pid == 0 && sigwaitinfo(&awaited, nullptr) != SIGTERM) {
    waitid(P_PID, program, &end, WEXITED | WNOHANG | WNOWAIT);
  }
  for (int pid = program; pid > 0; pid = any_child()) {
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
  }
  if (end.si_pid != 0 && end.si_code != CLD_EXITED) {
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(end.si_status, SIG_DFL);
    std::raise(end.si_status);
    sigaddset(&awaited, end.si_status);
    sigprocmask(SIG_UNBLOCK, &awaited, nullptr);
  }
  _exit(end.si_status);
}

[[noreturn]] void become_warden(char* const* arguments, const Pipes& pipes, const sigset_t& mask) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const int program = fork();
  if (program < 0) report_failure(pipes);
  if (program == 0) become_program(arguments, pipes, mask);
  for (const auto& [ours, theirs] : pipes) {
    close(ours);
    close(theirs);
  }
  keep_watch(program);
}

}  // namespace

ProcessTree start_process_tree(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  Pipes pipes{};
  for (std::size_t i = 0; i < pipes.size(); ++i) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "a pipe");
    }
    pipes[i] = i == STDIN_FILENO ? Pipe{ends[1], ends[0]} : Pipe{ends[0], ends[1]};
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no exit status would be kept
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, end_and_reraise) == SIG_IGN) {
      std::signal(signal, SIG_IGN);  // as under nohup
    }
  }

  sigset_t all;
  sigset_t mask;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &mask);
  const int pid = fork();
  int cause = errno;
  if (pid == 0) become_warden(arguments.data(), pipes, mask);
  warden = pid;
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  for (const Pipe& pipe : pipes) close(pipe.theirs);
  const bool started = pid > 0 && read(pipes[3].ours, &cause, sizeof cause) == 0;
  close(pipes[3].ours);
  if (started) return {pid, {pipes[0].ours, pipes[1].ours, pipes[2].ours}};
  end_process_tree();
  throw InputError(fmt::format("{}: cannot be started: {}", command[0], std::strerror(cause)));
}

// It is safe in a signal handler.
void end_process_tree() {
  if (const int pid = warden.exchange(0); pid > 0) {
    kill(pid, SIGTERM);
    waitpid(pid, nullptr, 0);
  }
}

}  // namespace bayescheck
