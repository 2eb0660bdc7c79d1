#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <algorithm>
#include <atomic>
#include <sched.h>
#include <thread>
#include <vector>

namespace bayescheck {

int available_cores() {
  // Unlike hardware_concurrency, the affinity mask honours a batch scheduler's allocation.
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_tasks(Index count, int threads, const std::function<void(Index)>& task) {
  Require("run_tasks").some("threads", threads);
  std::vector<std::exception_ptr> errors(count);
  std::atomic<Index> next = 0;
  const auto work = [&] {
    for (Index i = next++; i < count; i = next++) {
      try {
        task(i);
      } catch (...) {
        errors[i] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (Index k = 1; k < std::min<Index>(threads, count); ++k) helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace bayescheck
