#pragma once

#include <bayescheck/check/judges.hpp>
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/protocol/protocol.hpp>
#include <bayescheck/io/table/roles.hpp>

namespace bayescheck {

inline table::Roles roles_of(const std::string& bytes, const table::Options& options = {}) {
  InputFile file = InputFile::from_text("t.csv", bytes);
  table::Table table{file.name()};
  table::add_part(table, file, options);
  return {std::move(table), options};
}

/// Gives the bytes to every parser. Each may refuse them with an InputError, and in no other way.
inline void feed_parsers(std::string_view bytes) {
  const auto attempt = [](const auto& parse) {
    try {
      parse();
    } catch (const InputError&) {               // NOLINT(bugprone-empty-catch)
    } catch (const protocol::ReportedError&) {  // NOLINT(bugprone-empty-catch)
    } catch (const Unsupported&) {              // NOLINT(bugprone-empty-catch)
    }
  };
  using table::Content;
  for (const Content content : {Content::points, Content::series, Content::errors}) {
    attempt([&] {
      table::Roles roles = roles_of(std::string(bytes), {content});
      roles.match(roles_of(std::string(bytes), {content}));
      if (to_line(roles.json()).empty() || roles.weights().size() != roles.rows ||
          roles.series().size() > roles.table.cells.size()) {
        throw std::logic_error("the columns differ in length");
      }
    });
  }
  for (const judging::Judge& judge : judging::listed_judges()) {
    attempt([&] {
      JudgeOptions options;
      protocol::decode_case(JsonValue::parse(std::string(bytes), "a case"), judge,
                            judging::option_fields(options, judge.asks_for) + judge.demands);
    });
  }
  attempt([&] {
    Matrix states;
    FilterAnswer answer;
    Quantities truth;
    protocol::read_reply(protocol::parse_reply(bytes, "a reply"), {{'n', 2}},
                         {{"loglik", &answer.loglik, "", schema::omissible},
                          {"states", &states, "kn", schema::points | schema::omissible},
                          {"truth", &truth, "", schema::omissible},
                          {"means", &answer.means, "tn"},
                          {"covs", &answer.covs, "tnn"}});
  });
}

}  // namespace bayescheck
