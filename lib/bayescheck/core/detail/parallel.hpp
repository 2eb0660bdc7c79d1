#pragma once

#include <bayescheck/core/types.hpp>

namespace bayescheck {

/// The cores that this process may use.
int available_cores();

/// Runs task(0), …, task(count − 1) on up to `threads` threads. If several throw, the caller gets
/// the exception of the first.
void run_tasks(Index count, int threads, const std::function<void(Index)>& task);

}  // namespace bayescheck
