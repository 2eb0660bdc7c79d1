#include "sensitivity.hpp"
#include "shift_table.hpp"
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/bayes.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace bayescheck::cli {
namespace {

constexpr std::size_t most_plots = 8;
constexpr std::size_t most_printed_rows = 12;
constexpr double fewest_posterior_draws = 30;

std::vector<Figure> distance_figures(const Sensitivity& result) {
  std::vector<Figure> figures{
      {"prior_distance", "distance W between the two samples", result.prior_distance, 5},
      {"prior_distance_lower", "lower bound for the priors themselves", result.prior_distance_lower,
       5},
      {"posterior_distance", "distance W' between them once reweighted", result.posterior_distance,
       5},
      {"posterior_distance_lower", "lower bound for the posteriors themselves",
       result.posterior_distance_lower, 5},
      {"bound", "the coupling's upper bound on W'", result.bound, 5}};
  if (result.ratio) figures.push_back({"ratio", "ratio W'/W", *result.ratio, 3});
  return figures;
}

std::vector<Plot> posterior_plots(const Study& study, std::vector<std::size_t> ranking) {
  std::vector<Plot> plots;
  const auto weights = [&](int side) {
    return reweight(study.draws[side].prior, study.draws[side].log_likelihood).posterior.weights();
  };
  const std::array posterior_weights{weights(0), weights(1)};
  ranking.resize(std::min(ranking.size(), most_plots));
  for (const std::size_t k : ranking) {
    const auto& [mean, sd] = study.result.shifts[k];
    const double reach = 3.5 * std::ranges::max(sd.values);
    Plot plot{"The posterior of " + study.names[k],
              {study.names[k], Scale::linear},
              {"density", Scale::linear},
              {}};
    for (const int side : {0, 1}) {
      const PriorDraws& draws = study.draws[side];
      const Index quantity = static_cast<Index>(k) - draws.prior.dimension();
      const Vector values = quantity < 0 ? draws.prior.points().row(static_cast<Index>(k))
                                         : draws.quantities.row(quantity);
      plot.series.push_back(
          {study.files[side],
           histogram(values, std::ranges::min(mean.values) - reach,
                     std::ranges::max(mean.values) + reach, 30, posterior_weights[side]),
           side == 0 ? Style::line : Style::dashed});
    }
    plots.push_back(plot);
  }
  return plots;
}

Page conclude(const Sensitivity& result, const SensitivityArguments& arguments) {
  const auto page = [](Verdict verdict, const char* word, const std::string& summary) {
    return Page{"bayescheck sensitivity", verdict, word, summary, {}};
  };
  if (result.ratio) {
    return page(Verdict::pass, "resolved",
                fmt::format("the posterior moves {} times as far as the prior, in W_{}",
                            to_text(*result.ratio, 3), to_text(arguments.p)));
  }
  if (arguments.with_distances()) {
    return page(Verdict::inconclusive, "inconclusive",
                (std::isnan(result.prior_distance)
                     ? "these samples cannot tell the distances, since "
                     : "the distances describe these samples and not the priors, since ") +
                    result.doubt);
  }
  if (arguments.posterior &&
      std::round(std::ranges::min(result.weighted_size)) < fewest_posterior_draws) {
    return page(Verdict::inconclusive, "inconclusive",
                fmt::format("each posterior needs {} draws or more", fewest_posterior_draws));
  }
  if (!arguments.posterior && !result.doubt.empty()) {
    return page(Verdict::inconclusive, "inconclusive", result.doubt);
  }
  return page(
      Verdict::pass, "done",
      fmt::format(
          "the shifts rest on {} and {} effective draws{}", to_text(result.effective_size[0], 5),
          to_text(result.effective_size[1], 5),
          result.doubt.empty() ? "" : ", which is few: longer runs would narrow their intervals"));
}

}  // namespace

Exit publish(const Study& study, const std::array<table::Roles, 2>& tables,
             const SensitivityArguments& arguments) {
  const Sensitivity& result = study.result;
  const ShiftTable shifts(study.names, result,
                          arguments.posterior ? fewest_posterior_draws : least_effective_size);
  Page page = conclude(result, arguments);

  Json members{{"verdict", page.verdict_word},
               {"reason", page.summary},
               {"shifts", shifts.headline()},
               {"quantities", shifts.json()},
               {"files", std::vector{tables[0].json(), tables[1].json()}}};
  std::string totals;
  const auto add_total = [&](const char* key, const char* label,
                             const std::array<double, 2>& values, int digits) {
    members[key] = values;
    totals += fmt::format("{:<20} {:>12} {:>12}\n", label, to_text(values[0], digits),
                          to_text(values[1], digits));
  };
  if (!arguments.posterior) add_total("log_evidence", "log evidence", result.log_evidence, 9);
  add_total("effective_size", "effective draws", result.effective_size, 5);
  const std::string files = "A = " + tables[0].describe() + "B = " + tables[1].describe();
  std::string text = fmt::format("{}\n\n{}{}\n{}\n", shifts.headline(),
                                 shifts.text(most_printed_rows), totals, files);
  page.sections.push_back(
      {.topic = "sensitivity",
       .name = "shifts",
       .title = "Shifts in mean and sd",
       .outcome = std::ranges::min(result.effective_size) >= least_effective_size ? Outcome::pass
                                                                                  : Outcome::skip,
       .statement = shifts.headline(),
       .about = files,
       .text = shifts.text(SIZE_MAX) + totals,
       .plots = arguments.outputs.report ? posterior_plots(study, shifts.ranking())
                                         : std::vector<Plot>()});

  const bool has_distances = !std::isnan(result.prior_distance);
  for (const Figure& figure : distance_figures(result)) {
    members[figure.key] = figure.value;
    if (has_distances) {
      text += fmt::format("{:<46} {}\n", figure.label, to_text(figure.value, figure.digits));
    }
  }
  if (!result.ratio) members["ratio"] = nullptr;
  members["posterior_distance_error"] =
      result.relative_error.value_or(not_a_number) * result.posterior_distance;
  if (has_distances) {
    text += "\n";
    page.sections.push_back({.topic = "sensitivity",
                             .name = "distances",
                             .title = "Distances",
                             .outcome = result.ratio ? Outcome::pass : Outcome::skip,
                             .statement = page.summary,
                             .has_formulas = true,
                             .figures = distance_figures(result)});
  }
  text += fmt::format("{}: {}\n", page.verdict_word, page.summary);
  if (!has_distances) page.summary = shifts.headline() + "; " + page.summary;
  return publish(
      page, [&](std::ostream& out) { out << to_line(members); }, text, arguments.outputs);
}

}  // namespace bayescheck::cli
