#pragma once

#include <bayescheck/suite/record.hpp>

namespace bayescheck {

/// One page that needs no other file and no network. It opens with the verdict and any failures.
std::string to_html(const RunResult& run);

}  // namespace bayescheck
