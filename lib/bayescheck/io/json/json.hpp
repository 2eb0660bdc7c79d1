#pragma once

#include <bayescheck/io/json/value.hpp>

#include <nlohmann/json.hpp>

namespace bayescheck {

/// On one line, with its newline. NaN and infinity are null. A double always has a point or an
/// exponent, so that a reader in another language does not take it for an integer.
std::string to_line(const Json& json);

Json encode(const Vector& numbers);
Json encode(const Matrix& numbers);  ///< a list of rows
Json encode(const schema::Fields& fields);

}  // namespace bayescheck
