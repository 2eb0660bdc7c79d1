#pragma once

#include <cstdint>

namespace bayescheck {

enum class Verdict : std::uint8_t { pass, fail, inconclusive };

}  // namespace bayescheck
