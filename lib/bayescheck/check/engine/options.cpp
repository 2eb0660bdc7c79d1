// The list of judges, and the options that they share.

#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace bayescheck::judging {
namespace {

std::vector<Judge (*)()>& descriptions() {
  static std::vector<Judge (*)()> all;
  return all;
}

void require_known(const char* option, const Tags& given, const Tags& known) {
  for (const std::string& tag : given) {
    if (has_tag(known, tag)) continue;
    throw std::invalid_argument(
        known.empty() ? fmt::format("this check has no problems for {} {}", option, tag)
                      : fmt::format(R"({} must name some of {}, but names "{}")", option,
                                    fmt::join(known, ", "), tag));
  }
}

}  // namespace

void validate(const Examination& examination, const JudgeOptions& options) {
  const Require require("a judge");
  require.that(options.alpha > 0 && options.alpha < 1, "alpha", options.alpha, "in (0, 1)");
  require.that(options.tolerance > 0 && options.tolerance < 1, "tolerance", options.tolerance,
               "in (0, 1)");
  require.at_least("draws", static_cast<double>(options.draws),
                   static_cast<double>(examination.least_draws));
  require.that(options.seconds > 0, "seconds", options.seconds, "positive");
  require.that(options.timeout > 0, "timeout", options.timeout, "positive");
  Tags known;
  for (const Case& which : examination.cases) {
    for (const std::string& tag : which.tags) add_tags(known, {{tag.c_str(), true}});
  }
  require_known("--with", options.with, examination.optional);
  require_known("--skip", options.skip, known);
}

std::optional<std::string> set_aside_by(const Tags& tags, const Examination& examination,
                                        const JudgeOptions& options) {
  for (const std::string& tag : options.skip) {
    if (has_tag(tags, tag) && !has_tag(examination.defining, tag)) return tag;
  }
  return std::nullopt;
}

bool enlist(Judge (*describe)()) {
  descriptions().push_back(describe);
  return true;
}

std::vector<Judge> listed_judges() {
  std::vector<Judge> judges;
  for (const auto describe : descriptions()) judges.push_back(describe());
  std::ranges::sort(judges, {}, [](const Judge& judge) { return std::string_view(judge.name); });
  return judges;
}

Fields statistical_fields(JudgeOptions& o, Judge::Asks asks) {
  constexpr std::array draws{"The most draws to spend (default: 1.5e6, or all rows of a file)",
                             "The most replicates (default: 1.5e6; a pass takes about 1e5)",
                             "The most fits (default: 5000), or how many --replies there must be",
                             "The most replicates (default: 1.5e6; a pass takes about 2e4)"};
  return {option("seed N|random", &o.seed, "The seed of the problems and tests (default: 1)"),
          option("alpha A", &o.alpha, "The probability that right code fails (default: 1e-6)",
                 between(o.alpha, 1e-100, 0.5)),
          option("draws N", &o.draws, draws.at(static_cast<std::size_t>(asks)),
                 between(o.draws, asks == Judge::Asks::fits ? 1 : 100, 1e9))};
}

Fields option_fields(JudgeOptions& o, Judge::Asks asks) {
  return statistical_fields(o, asks) +
         Fields{option("tolerance T", &o.tolerance,
                       "The relative error allowed (default: 1e-6; 1e-3 suits float32)",
                       between(o.tolerance, 1e-15, 0.5)),
                option("strict", &o.strict, "Fail on digits lost in an ill-conditioned problem"),
                option("skip TAGS", &o.skip, "Do not send the problems with these tags, as in a,b",
                       {}, omissible | commas),
                option("with TAGS", &o.with,
                       "Add problems: bounds or modes for a sampler; control, partial-gaps or "
                       "angles for a filter; prior, gradient or normalised for a density",
                       {}, omissible | commas)};
}

}  // namespace bayescheck::judging
