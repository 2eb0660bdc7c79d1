#pragma once

// One untrusted program with all its descendants, none of which may outlive this process. A warden
// stands between: it adopts the program's orphans and ends them, so the other children that this
// process may have inherited, such as a shell's `tee`, are left alone.

#include <array>
#include <string>
#include <vector>

namespace bayescheck {

struct ProcessTree {
  int warden;                  ///< it ends when and as the program does
  std::array<int, 3> streams;  ///< this side of the pipes to the program's standard streams
};

/// Throws an InputError if the program cannot be started. One tree can exist at a time.
ProcessTree start_process_tree(std::vector<std::string> command);

void end_process_tree();

}  // namespace bayescheck
