#pragma once

// The requests and replies of the line protocol, described in docs/protocol.md.

#include <bayescheck/check/problems.hpp>
#include <bayescheck/io/json_file.hpp>
#include <bayescheck/io/json_text.hpp>

namespace bayescheck::protocol {

Json encode(const Problem& problem);
Problem decode(const JsonValue& request);

Json::Members encode(const FilterAnswer& answer);

/// NaN and Infinity, which JSON lacks and many languages write, are read as null. Throws
/// Unsupported if the reply says so, and an InputError if it is malformed.
JsonValue parse_reply(std::string_view line);

/// A reply of the wrong shape is an InputError. A null is read as NaN.
Matrix read_reply(const JsonValue& reply, const SamplerProblem& problem);
FilterAnswer read_reply(const JsonValue& reply, const FilterProblem& problem);
Matrix read_reply(const JsonValue& reply, const AnalysisProblem& problem);
double read_reply(const JsonValue& reply, const DistanceProblem& problem);

}  // namespace bayescheck::protocol
