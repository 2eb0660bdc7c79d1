#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/protocol/protocol.hpp>

namespace bayescheck::protocol {
namespace {

using namespace judging;

constexpr int case_format = 2;

Fields case_fields(Case& which) {
  return {{"feature", &which.feature}, {"tags", &which.tags}};
}

JsonValue from_format_1(const JsonValue& old) {
  Json json = old.tree();
  json["tags"] = Json::array();
  if (old["ill_conditioned"].boolean()) json["tags"].push_back(tag::ill_conditioned);
  if (old["feature"].text() == "5,000 points a side") json["tags"].push_back(tag::large);
  json["kind"] = old["square_root"].boolean() ? "square-root" : "stochastic";
  return {std::move(json), old.place()};
}

// Fills in the other fields on the way.
JsonValue request_in(const JsonValue& file, const Judge& judge, const Fields& others) {
  const JsonValue json = file.format(case_format) == 1 ? from_format_1(file) : file;
  if (const std::string check = json["check"].text(); check != judge.name) {
    json["check"].fail(fmt::format("is {}, but this is check {}", check, judge.name));
  }
  decode(json, others);
  return json["request"];
}

}  // namespace

Json encode_case(const Judge& judge, Case which, const Fields& settings) {
  Json json{{"format", case_format}, {"check", judge.name}};
  json.update(encode(case_fields(which) + settings));
  json["request"] = encode_request(judge, judge.problem(which.problem));
  return json;
}

Case decode_case(const JsonValue& file, const Judge& judge, const Fields& settings) {
  Case which{"the given request"};
  const JsonValue json =
      file.has("op") ? file : request_in(file, judge, case_fields(which) + settings);
  if (json["op"].text() != judge.op) {
    json["op"].fail(fmt::format("belongs to another kind of check; this one sends {}", judge.op));
  }
  std::string op;
  decode(json, Fields{{"op", &op}} + judge.problem(which.problem), {.closed = true});
  return which;
}

}  // namespace bayescheck::protocol
