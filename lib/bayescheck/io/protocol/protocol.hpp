#pragma once

// The line protocol and its case files, described in docs/protocol.md.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/io/json/value.hpp>
#include <bayescheck/io/process/crew.hpp>

namespace bayescheck::protocol {

Json encode_request(const judging::Judge& judge, const schema::Fields& request);

/// The reply {"error": …}, which is a wrong answer.
struct ReportedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr std::size_t most_reply_bytes = 256 << 20;  ///< from a user's own model

/// NaN and Infinity, which JSON lacks and many languages write, are read as null.
JsonValue parse_reply(std::string_view line, const std::string& place);

/// A null is read as NaN. Throws Unsupported or ReportedError if the reply says so, and an
/// InputError if it is malformed.
void read_reply(const JsonValue& json, const std::map<char, Index>& sizes,
                const schema::Fields& reply);

/// Any fault of the exchange is a BrokenSubject, with the request and the program's last words.
judging::Program remote(const judging::Judge& judge, Crew& crew);

/// The lines of these files, in the order of their seeds, in place of a program. It throws an
/// InputError unless there are so many, each with a seed of its own.
judging::Program saved(const std::vector<std::string>& files, Index count);

Json encode_case(const judging::Judge& judge, Case which, const schema::Fields& settings);

/// Reads these settings too, unless it is a bare request.
Case decode_case(const JsonValue& file, const judging::Judge& judge,
                 const schema::Fields& settings);

}  // namespace bayescheck::protocol
