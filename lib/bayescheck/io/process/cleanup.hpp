#pragma once

#include <csignal>
#include <functional>
#include <list>
#include <unistd.h>

namespace bayescheck {

/// Holds back all signals for its own lifetime.
class SignalBlock {
 public:
  SignalBlock() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before_);
  }
  ~SignalBlock() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

/// Acts when it is destroyed, or when a signal ends this process first. So the action must be safe
/// in a signal handler.
class Cleanup {
 public:
  explicit Cleanup(std::function<void()> action) : action_(std::move(action)) {
    const SignalBlock block;
    pending.push_back(this);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) {
      if (std::signal(signal, act_and_reraise) == SIG_IGN) std::signal(signal, SIG_IGN);  // nohup
    }
  }
  ~Cleanup() {
    const SignalBlock block;
    action_();
    pending.remove(this);
  }
  Cleanup(const Cleanup&) = delete;

 private:
  static void act_and_reraise(int signal) {
    for (const Cleanup* cleanup : pending) {
      if (cleanup->owner_ == getpid()) cleanup->action_();
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static inline auto& pending = *new std::list<const Cleanup*>;  // it outlives exit()
  std::function<void()> action_;
  int owner_ = getpid();  // a child inherits the list
};

}  // namespace bayescheck
