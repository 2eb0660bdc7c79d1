#include "common.hpp"
#include <bayescheck/core/parallel.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/measure/bayes.hpp>
#include <bayescheck/stability/sensitivity.hpp>
#include <bayescheck/stats/distributions.hpp>
#include <bayescheck/suite/curves.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::cli {
namespace {

constexpr std::size_t most_plots = 8;

struct Study {
  std::array<std::string, 2> files;
  std::array<PriorDraws, 2> draws;
  std::vector<std::string> names;  // the coordinates, and then the quantities
  Sensitivity result;

  [[nodiscard]] bool trusted() const {
    return std::ranges::min(result.effective_size) >= least_effective_size;
  }

  // Of all the shifts together, noise alone marks any at most 1 time in 100.
  [[nodiscard]] bool is_real(const Shift& shift) const {
    return trusted() &&
           std::abs(shift.difference()) >
               normal_upper_quantile(0.005 / static_cast<double>(2 * names.size())) * shift.error;
  }
};

std::string shift_table(const Study& study) {
  std::string text = fmt::format("{:<20} {:>12} {:>12} {:>12}   {}\n", "posterior", "A", "B",
                                 "shift", "95% interval");
  for (std::size_t k = 0; k < study.names.size(); ++k) {
    const QuantityShift& shifts = study.result.shifts[k];
    for (const auto& [kind, shift] : {std::pair("mean", shifts.mean), std::pair("sd", shifts.sd)}) {
      const std::string interval =
          study.trusted() ? fmt::format("± {:<9} {}", to_text(1.96 * shift.error, 2),
                                        study.is_real(shift) ? "moved" : "within noise")
                          : "too few draws";
      text +=
          fmt::format("{:<20} {:>12} {:>12} {:>12}   {}\n",
                      fmt::format("{} of {}", kind, study.names[k]), to_text(shift.values[0], 6),
                      to_text(shift.values[1], 6), to_text(shift.difference(), 3), interval);
    }
  }
  const auto both = [](const char* name, const std::array<double, 2>& values, int digits) {
    return fmt::format("{:<20} {:>12} {:>12}\n", name, to_text(values[0], digits),
                       to_text(values[1], digits));
  };
  return text + both("log evidence", study.result.log_evidence, 9) +
         both("effective draws", study.result.effective_size, 5);
}

std::vector<Figure> distance_figures(const Sensitivity& result) {
  std::vector<Figure> figures{
      {"prior_distance", "distance W between the two samples", result.prior_distance, 5},
      {"posterior_distance", "distance W' between them once reweighted", result.posterior_distance,
       5},
      {"bound", "the coupling's bound on W'", result.bound, 5}};
  if (result.ratio) figures.push_back({"ratio", "ratio W'/W", *result.ratio, 3});
  return figures;
}

std::vector<Plot> posterior_plots(const Study& study) {
  std::vector<Plot> plots;
  const auto weights = [&](int side) {
    return reweight(study.draws[side].prior, study.draws[side].log_likelihood).posterior.weights();
  };
  const std::array posterior_weights{weights(0), weights(1)};
  for (std::size_t k = study.names.size(); k-- > 0 && plots.size() < most_plots;) {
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

Json::Members encode(const Study& study) {
  const Sensitivity& result = study.result;
  const auto pair = [](const std::array<double, 2>& values) {
    return std::vector{values[0], values[1]};
  };
  Json::Members quantities;
  for (std::size_t k = 0; k < study.names.size(); ++k) {
    const auto& [mean, sd] = result.shifts[k];
    quantities.emplace_back(study.names[k], Json::object({{"mean", pair(mean.values)},
                                                          {"sd", pair(sd.values)},
                                                          {"mean_shift_error", mean.error},
                                                          {"sd_shift_error", sd.error},
                                                          {"mean_moved", study.is_real(mean)},
                                                          {"sd_moved", study.is_real(sd)}}));
  }
  return {{"prior_distance", result.prior_distance},
          {"posterior_distance", result.posterior_distance},
          {"ratio", result.ratio},
          {"bound", result.bound},
          {"log_evidence", pair(result.log_evidence)},
          {"effective_size", pair(result.effective_size)},
          {"quantities", Json::object(quantities)},
          {"posterior_distance_error",
           result.relative_error.value_or(not_a_number) * result.posterior_distance}};
}

}  // namespace

Exit sensitivity(const SensitivityArguments& arguments) {
  const table::Roles a = read_table(arguments.a, arguments.columns);
  table::Roles b = read_table(arguments.b, arguments.columns);
  const auto draws_of = [](const table::Roles& roles) {
    return PriorDraws{{roles.points(), roles.weights()}, roles.loglik(), roles.quantities()};
  };
  PriorDraws first = draws_of(a);
  (void)b.loglik();  // its absence explains more than a mismatch of columns would
  b.match(a);
  if (arguments.paired && a.table().rows() != b.table().rows()) {
    throw InputError(
        fmt::format("--paired needs files of equal length, but {} has {} rows and {} has {}",
                    arguments.a, a.table().rows(), arguments.b, b.table().rows()));
  }
  Study study{
      {arguments.a, arguments.b}, {std::move(first), draws_of(b)}, a.coordinate_names(), {}};
  for (const std::string& name : a.quantity_names()) {
    if (std::ranges::count(study.names, name) > 0) {
      throw InputError(name + " is named twice; each coordinate is reported as a quantity already");
    }
    study.names.push_back(name);
  }
  {
    Progress progress;
    study.result = prior_sensitivity(
        study.draws[0], study.draws[1],
        {.p = arguments.p,
         .paired = arguments.paired,
         .threads = available_cores(),
         .on_step = [&](const std::string& step) { progress.show("working on " + step); }});
  }

  const Sensitivity& result = study.result;
  const std::string verdict = result.ratio ? "resolved" : "inconclusive";
  const std::string summary =
      result.ratio
          ? fmt::format("the posterior moves {} times as far as the prior, in W_{}",
                        to_text(*result.ratio, 3), to_text(arguments.p))
          : "the distances describe these samples and not the priors, since " + result.doubt;
  const std::string files = "A = " + a.describe() + "B = " + b.describe();
  std::string text = files + "\n" + shift_table(study) + "\n";
  for (const Figure& figure : distance_figures(result)) {
    text += fmt::format("{:<46} {}\n", figure.label, to_text(figure.value, figure.digits));
  }
  const Page page{
      "bayescheck sensitivity",
      result.ratio ? Verdict::pass : Verdict::inconclusive,
      verdict,
      summary,
      {{.topic = "sensitivity",
        .name = "shifts",
        .title = "Shifts in mean and sd",
        .outcome = study.trusted() ? Outcome::pass : Outcome::skip,
        .statement = "",
        .about = files,
        .text = shift_table(study),
        .plots = arguments.outputs.report ? posterior_plots(study) : std::vector<Plot>()},
       {.topic = "sensitivity",
        .name = "distances",
        .title = "Distances",
        .outcome = result.ratio ? Outcome::pass : Outcome::skip,
        .statement = summary,
        .has_formulas = true,
        .figures = distance_figures(result)}}};
  const auto json = [&] {
    Json::Members members = encode(study);
    members.insert(
        members.end(),
        {{"verdict", verdict}, {"reason", summary}, {"files", std::vector{a.json(), b.json()}}});
    return Json::object(members).line();
  };
  return publish(page, json, fmt::format("{}\n{}: {}\n", text, verdict, summary),
                 arguments.outputs);
}

}  // namespace bayescheck::cli
