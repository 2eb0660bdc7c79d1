#pragma once

// One untrusted program with all its descendants, none of which may outlive this process.

#include <array>
#include <string>
#include <vector>

namespace bayescheck {

/// Starts it on these standard streams and returns its process id, or throws an InputError.
int start_process_tree(std::vector<std::string> command, const std::array<int, 3>& streams);

void end_process_tree();

}  // namespace bayescheck
