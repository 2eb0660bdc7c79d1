#pragma once

#include <bayescheck/check/judgement.hpp>
#include <bayescheck/io/protocol.hpp>
#include <bayescheck/io/table/roles.hpp>

namespace bayescheck {

/// Gives the bytes to every parser. Each may refuse them with an InputError, and in no other way.
inline void feed_parsers(std::string_view bytes) {
  const auto attempt = [](const auto& parse) {
    try {
      parse();
    } catch (const InputError&) {   // NOLINT(bugprone-empty-catch)
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch)
    }
  };
  for (const table::Rows rows : {table::Rows::unordered, table::Rows::series}) {
    attempt([&] {
      table::Roles roles(table::parse(bytes, "fuzz", rows), {});
      roles.match(table::Roles(roles));
      const auto count = static_cast<Index>(roles.table().rows());
      if (roles.json().text().empty() || roles.points(true).cols() != count ||
          roles.weights().size() != count) {
        throw std::logic_error("the columns differ in length");
      }
    });
  }
  attempt([&] { protocol::decode(protocol::parse_reply(bytes)); });
  attempt([&] {
    protocol::read_reply(protocol::parse_reply(bytes),
                         FilterProblem{scalar(0), scalar(1), Link::identity, {{}}});
  });
}

}  // namespace bayescheck
