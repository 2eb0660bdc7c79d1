#include <bayescheck/io/case_file.hpp>
#include <bayescheck/io/protocol.hpp>

namespace bayescheck {
namespace {
constexpr int case_format = 1;
}

Json encode_case(const CheckSettings& settings, const Case& which) {
  const JudgeOptions& options = settings.options;
  return Json::object({{"format", case_format},
                       {"check", settings.check},
                       {"feature", which.feature},
                       {"ill_conditioned", which.ill_conditioned},
                       {"seed", options.seed},
                       {"alpha", options.alpha},
                       {"draws", options.draws},
                       {"tolerance", options.tolerance},
                       {"strict", options.strict},
                       {"reversible", settings.demands.reversible},
                       {"pcn", settings.demands.pcn},
                       {"square_root", settings.square_root},
                       {"request", protocol::encode(which.problem)}});
}

CheckSettings read_case(const std::filesystem::path& path, CheckSettings given) {
  const JsonValue json = JsonValue::read(path);
  if (json.has("op")) {
    given.options.only = {"the given request", protocol::decode(json)};
    return given;
  }
  json.check_format(case_format);
  if (json["check"].text() != given.check) {
    json["check"].fail("is " + json["check"].text() + ", but this is check " + given.check);
  }
  return {.check = given.check,
          .options = {.seed = json["seed"].count(),
                      .alpha = json["alpha"].number(),
                      .draws = static_cast<Index>(json["draws"].count()),
                      .tolerance = json["tolerance"].number(),
                      .strict = json["strict"].boolean(),
                      .only = Case{json["feature"].text(), protocol::decode(json["request"]),
                                   json["ill_conditioned"].boolean()}},
          .demands = {.reversible = json["reversible"].boolean(), .pcn = json["pcn"].boolean()},
          .square_root = json["square_root"].boolean()};
}

}  // namespace bayescheck
