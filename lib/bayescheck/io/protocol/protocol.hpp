#pragma once

// The line protocol and its case files, described in docs/protocol.md.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/io/json/value.hpp>
#include <bayescheck/io/process/conversation.hpp>

namespace bayescheck::protocol {

Json encode_request(const judging::Judge& judge, const schema::Fields& request);

/// The reply {"error": …}, which is a wrong answer.
struct ReportedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// NaN and Infinity, which JSON lacks and many languages write, are read as NaN, and so is null.
/// Throws Unsupported or ReportedError if the line says so, and an InputError if it is malformed.
void read_reply(std::string_view line, const schema::Fields& request, const schema::Fields& reply);

/// Any fault of the exchange is a BrokenSubject, with the request and the program's last words.
judging::Program remote(const judging::Judge& judge, Conversation& conversation);

Json encode_case(const judging::Judge& judge, Case which, const schema::Fields& settings);

/// Reads these settings too, unless it is a bare request.
Case decode_case(const JsonValue& file, const judging::Judge& judge,
                 const schema::Fields& settings);

}  // namespace bayescheck::protocol
