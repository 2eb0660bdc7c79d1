#pragma once

#include <bayescheck/core/text.hpp>
#include <bayescheck/suite/generators.hpp>

#include <functional>
#include <string>

namespace bayescheck {

/// Runs the body on generated cases: this many at standard effort. RapidCheck shrinks a case in
/// which an expect_… or EXPECT_… fails or an exception escapes, and the smallest is reported.
void for_all(int cases, const std::function<void()>& body);

namespace detail {
void note_drawn(const std::string& name, const std::string& value);
}

/// A generated value inside `for_all`. A failure prints it in full, under this name.
template <typename Value>
Value draw(const std::string& name, const rc::Gen<Value>& generator) {
  Value value = *generator;
  if constexpr (std::is_integral_v<Value>) {
    detail::note_drawn(name, std::to_string(value));
  } else {
    detail::note_drawn(name, to_text(value));
  }
  return value;
}

}  // namespace bayescheck
