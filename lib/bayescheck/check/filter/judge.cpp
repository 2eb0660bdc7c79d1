#include "detail.hpp"
#include <bayescheck/check/engine/average.hpp>
#include <bayescheck/check/engine/model_fields.hpp>
#include <bayescheck/core/detail/require.hpp>

namespace bayescheck {
namespace {

using namespace judging;

// With no particles, the check is exact.
Examination examination(const Filter& subject, const ParticleDemands& demands,
                        const JudgeOptions& options) {
  const Filter filter = guarded(subject);
  const FixedModel& model = demands.model;
  const bool is_fixed = model.mean.size() > 0;
  const bool is_random = demands.particles > 0;
  Examination result{.cases = is_fixed    ? fixed_model_cases(model, is_random, options)
                              : is_random ? particle_cases(options)
                                          : filter_cases(model.link, options),
                     .fields = fields_in<FilterProblem>,
                     .optional = {tag::control, tag::partial_gaps, tag::angles},
                     .defining = {tag::tanh}};
  if (!is_random) {
    if (demands.slack != usual_slack) throw std::invalid_argument("--slack needs --particles");
    result.run = exact_check(filter, is_fixed, options.strict);
    return result;
  }
  for (Case& which : result.cases) {
    std::any_cast<FilterProblem&>(which.problem).particles = demands.particles;
  }
  result.begin = [=](Trial& trial) { return particle_experiment(filter, demands, trial); };
  result.measured = "the average answer";
  return result;
}

Fields fixed_model_fields(FixedModel& model) {
  return model_fields(model) + Fields{{"angles", group(model.angles, angle_fields), "", omissible}};
}

Fields reply_fields(FilterAnswer& a) {
  return {{"means", &a.means, "tn"},
          {"covs", &a.covs, "tnn"},
          {"loglik", &a.loglik, "", omissible},
          {"smoothed_means", &a.smoothed_means, "tn", omissible},
          {"smoothed_covs", &a.smoothed_covs, "tnn", omissible}};
}

Judge command(const char* name, const char* help, Link link) {
  const auto demands =
      std::make_shared<ParticleDemands>(ParticleDemands{.particles = 0, .model = {.link = link}});
  Fields options{option("model FILE", group(demands->model, fixed_model_fields),
                        "Send only this model, for a filter that has it compiled in", {},
                        omissible)};
  if (link == Link::identity) {
    options.push_back(option("particles N", &demands->particles,
                             "Judge the average answer of a filter with so many particles",
                             between(demands->particles, 10, 1e8), omissible));
    options.push_back(slack_option(demands->slack));
  }
  return {.name = name,
          .help = help,
          .example = "-- python3 filter.py",
          .op = "filter",
          .problem = fields_in<FilterProblem>,
          .demands = options,
          .examination = [=](const Program& program, const JudgeOptions& settings) {
            return examination(asking<FilterProblem>(program, reply_fields), *demands, settings);
          }};
}

}  // namespace

Judgement judge_filter(const Filter& filter, const JudgeOptions& options) {
  return examine(examination(filter, {.particles = 0}, options), options);
}

Judgement judge_extended(const Filter& filter, const JudgeOptions& options) {
  return examine(examination(filter, {.particles = 0, .model = {.link = Link::tanh}}, options),
                 options);
}

Judgement judge_fixed_filter(const Filter& filter, const FixedModel& model,
                             const JudgeOptions& options) {
  Require("judge_fixed_filter").some("the size of the mean", model.mean.size());
  return examine(examination(filter, {.particles = 0, .model = model}, options), options);
}

Judgement judge_particle_filter(const Filter& filter, const ParticleDemands& demands,
                                const JudgeOptions& options) {
  const Require require("judge_particle_filter");
  require.some("particles", demands.particles);
  require.between("slack", demands.slack, 0, most_slack);
  if (demands.model.link != Link::identity) require.fail("only a linear model has a known answer");
  return examine(examination(filter, demands, options), options);
}

Judge judging::filter_judge() {
  return command("filter", "A Kalman or particle filter, with its smoother if it has one",
                 Link::identity);
}

Judge judging::extended_judge() {
  return command("extended", "An extended Kalman filter", Link::tanh);
}

}  // namespace bayescheck
