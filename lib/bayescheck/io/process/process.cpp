#include <bayescheck/io/files.hpp>
#include <bayescheck/io/process/process.hpp>

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace bayescheck {
namespace {

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

[[noreturn]] void become_child(const std::function<void()>& work,
                               const Process::Streams& streams) noexcept {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGPIPE, SIGALRM}) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int i = 0; i < 3; ++i) dup2(streams[i], i);
  work();
  std::exit(0);
}

int any_child() {
  int pid = 0;
  std::ifstream("/proc/thread-self/children") >> pid;
  return pid;
}

// All signals are blocked. SIGTERM comes from the parent, or from its death.
[[noreturn]] void keep_watch(int child) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  siginfo_t end{};
  while (end.si_pid == 0 && sigwaitinfo(&awaited, nullptr) != SIGTERM) {
    waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT);
  }
  for (int pid = child; pid > 0; pid = any_child()) {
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

int start_warden(const std::function<void()>& work, const Process::Streams& streams) {
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no exit status would be kept
  std::fflush(nullptr);
  const SignalBlock block;
  if (const int warden = checked(fork(), "a new process"); warden > 0) return warden;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const int child = fork();
  if (child < 0) _exit(126);
  if (child == 0) become_child(work, streams);
  for (const int descriptor : open_descriptors()) close(descriptor);  // or no pipe could end
  keep_watch(child);
}

}  // namespace

Process::Process(const std::function<void()>& work, const Streams& streams)
    : warden_(start_warden(work, streams)), cleanup_([this] {
        kill(warden_, SIGTERM);
        waitpid(warden_, nullptr, 0);
      }) {}

std::unique_ptr<Process> Process::start(std::vector<std::string> command, const Streams& streams) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const std::array failure = open_pipe();  // it closes on a successful exec, or else carries errno
  int cause = 0;
  const auto execute = [&] {
    execvp(arguments[0], arguments.data());
    cause = errno;
    _exit(write(failure[1], &cause, sizeof cause) > 0 ? 127 : 126);
  };
  auto process = std::make_unique<Process>(execute, streams);
  close(failure[1]);
  const bool started = read(failure[0], &cause, sizeof cause) == 0;
  close(failure[0]);
  if (!started) refuse(command[0], "cannot be started: {}", std::strerror(cause));
  return process;
}

std::string Process::End::text() const {
  return signal == 0 ? fmt::format("the exit code {}", code)
                     : fmt::format("signal {} ({})", signal, strsignal(signal));
}

// The warden stays a zombie, so that its number cannot be reused before it is told to end.
std::optional<Process::End> Process::end(bool wait) const {
  siginfo_t info{};
  waitid(P_PID, warden_, &info, WEXITED | WNOWAIT | (wait ? 0 : WNOHANG));
  if (info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? End{.code = info.si_status} : End{.signal = info.si_status};
}

std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "a pipe");
  return ends;
}

}  // namespace bayescheck
