// The cases, and the requests to a program.

#include "detail/subject.hpp"

#include <array>

namespace bayescheck {
namespace judging::density {
namespace {

enum class Topic : std::uint8_t { prior, posterior, outside, data, gradient, normalised };
constexpr std::array topics{"prior", "posterior", "outside", "data", "gradient", "normalised"};
constexpr std::array features{"the prior alone", "the posterior", "points beyond the draws",
                              "each datum",      "the gradient",  "the constant"};

Fields fields_of(Topic& topic) {
  return {{"topic", choice(topic, topics)}};
}

Examination examination(Requests requests, const JudgeOptions& options) {
  const Tags optional{"prior", "gradient", "normalised"};
  std::vector<Case> cases;
  for (std::size_t k = 0; k < topics.size(); ++k) {
    if (has_tag(optional, topics.at(k)) && !has_tag(options.with, topics.at(k))) continue;
    const auto topic = static_cast<Topic>(k);
    cases.push_back(
        {features.at(k), topic, topic == Topic::posterior ? Tags() : Tags{topics.at(k)}});
  }
  const bool has_prior = has_tag(options.with, "prior") && !has_tag(options.skip, "prior");
  const auto subject = std::make_shared<Subject>(std::move(requests), options.seed);
  const auto begin = [=](Trial& trial) -> Beginning {
    const auto topic = problem_of<Topic>(trial.which);
    subject->prepare(trial);
    if (topic == Topic::data) return probe_data(*subject, trial);
    if (topic == Topic::gradient) return compare_gradient(*subject, trial);
    if (topic == Topic::outside) return begin_reflections(*subject, trial);
    if (topic == Topic::normalised) return begin_constant(*subject, trial);
    return begin_moves(*subject, topic == Topic::prior ? Function::logprior : Function::logp, trial,
                       has_prior);
  };
  return {.cases = cases,
          .fields = fields_in<Topic>,
          .begin = begin,
          .measured = "the law of any parameter given the rest, on average over the simulations",
          .optional = optional};
}

template <typename Item, typename Member>
Vector column_of(const std::vector<Item>& items, Member member) {
  return Vector::NullaryExpr(std::ssize(items), [&](Index k) {
    return static_cast<double>(std::invoke(member, items[k]));
  });
}

Requests remote_requests(const Program& program) {
  const auto ask = [=](std::string op, const Fields& request, const Fields& reply) {
    program.send(Fields{{"op", &op}} + request)(reply);
  };
  const auto simulate = [=](std::uint32_t seed, Index count) {
    Simulated reply;
    ask("simulate", {{"seed", &seed}, {"count", &count}},
        {{"params", &reply.params},
         {"shapes", &reply.shapes, "", omissible},
         {"first_index", &reply.first_index, "", omissible},
         {"unconstrained", &reply.is_unconstrained, "", omissible}});
    return reply;
  };
  const auto evaluate = [=](Function function, const Points& points) {
    Vector replicates = column_of(points.replicates, std::identity());
    Vector edited = column_of(points.edits, &Points::Edit::point);
    Vector indices = column_of(points.edits, &Points::Edit::row);
    Vector values = column_of(points.edits, &Points::Edit::value);
    Vector swapped = column_of(points.swaps, &Points::Swap::point);
    Vector data = column_of(points.swaps, &Points::Swap::datum);
    Evaluated reply;
    ask(name_of(function),
        {{"replicates", &replicates, "n", integers},
         {"edited", &edited, "", integers},
         {"indices", &indices, "", integers},
         {"values", &values},
         {"swapped", &swapped, "", integers | omissible},
         {"data", &data, "", integers | omissible}},
        {{"values", &reply.values, "n"}, {"complaint", &reply.complaint, "", omissible}});
    return reply;
  };
  const auto gradients = [=] {
    Quantities reply;
    ask("gradient", {}, {{"gradient", &reply}});
    return reply;
  };
  const auto varying_data = [=] {
    Names reply;
    ask("data", {}, {{"names", &reply, "", omissible}});
    return reply;
  };
  return {simulate, evaluate, gradients, varying_data};
}

}  // namespace
}  // namespace judging::density

Judgement judge_density(const LogPosterior& logp, const Simulator& simulate,
                        const DensityParts& parts, const JudgeOptions& options) {
  using namespace judging;
  JudgeOptions all = options;
  for (const auto& [tag, is_given] :
       {std::pair("prior", bool(parts.logprior)), {"gradient", bool(parts.gradient)}}) {
    if (has_tag(all.with, tag) && !is_given) {
      throw std::invalid_argument(std::string("judge_density: the parts lack the ") + tag);
    }
    add_tags(all.with, {{tag, is_given}});
  }
  return examine(density::examination(density::local_requests(logp, simulate, parts), all), all);
}

judging::Judge judging::density_judge() {
  return {.name = "density",
          .help = "A model's log-density against its simulator, with no sampler",
          .example = "-- python3 density.py",
          .op = "density",
          .problem = fields_in<density::Topic>,
          .examination =
              [](const Program& program, const JudgeOptions& options) {
                return density::examination(density::remote_requests(program), options);
              },
          .asks_for = Judge::Asks::densities};
}

}  // namespace bayescheck
