#pragma once

#include <bayescheck/suite/record.hpp>

namespace bayescheck {

/// JUnit XML, with a test suite for each topic.
std::string to_junit(const RunResult& run);

}  // namespace bayescheck
