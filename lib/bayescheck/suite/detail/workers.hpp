#pragma once

#include <functional>
#include <string>

namespace bayescheck {

struct WorkerOutput {
  std::string text;
  std::string death;  ///< how the worker ended, if not by returning
};

/// Runs each task in a process of its own, `jobs` at a time, and hands on the results in order.
/// Processes, since neither GoogleTest nor RapidCheck can run two tests on threads. A task is ended
/// after `seconds`, unless that is 0.
void run_in_workers(std::size_t count, int jobs, unsigned seconds,
                    const std::function<std::string(std::size_t)>& task,
                    const std::function<void(std::size_t, const WorkerOutput&)>& on_result);

}  // namespace bayescheck
