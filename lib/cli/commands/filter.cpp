#include "filter_steps.hpp"
#include "tables.hpp"
#include <bayescheck/check/engine/model_fields.hpp>
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/stats/innovations.hpp>

#include <algorithm>
#include <sstream>

namespace bayescheck::cli {
namespace {

constexpr Index shown_steps = 5;
constexpr Index plotted_states = 4;
constexpr Index plotted_steps = 2000;
constexpr double misfit_level = 1e-3;

struct FilterArguments : Arguments {
  std::string model, data;
  table::Options table{table::Content::series};
  bool smooth = false;

  Fields options() {
    return Fields{
               input("MODEL", &model, "JSON with mean, cov, F, Q, H and R, and optionally B"),
               input("DATA", &data, "A table with one step in each row"),
               option("controls U,V", &table.controls,
                      "The columns of the control u, for a model with B"),
               option("keep_order", &table.keep_order,
                      "Take the rows as they stand, whatever their dates"),
               option("smooth", &smooth, "Also smooth"),
               option("output FILE", &outputs.file,
                      "Write every step: as a table if FILE ends in .csv, and otherwise as JSON"),
               outputs.report_option()} +
           table_options(table);
  }
};

struct Answer {
  Tracks tracks{};
  double loglik = 0;
  InnovationTest innovations{};
  Index missing = 0;
};

std::vector<Plot> state_plots(const Tracks& tracks, Index states) {
  const auto thinned = [](const Track& track,
                          const std::function<double(const Estimates&)>& value) {
    Curve curve;
    for (Index t = 0; t < track.steps(); t += 1 + track.steps() / plotted_steps) {
      curve.push_back({static_cast<double>(t + 1), value(track.read(t, 1))});
    }
    return curve;
  };
  std::vector<Plot> result;
  for (Index i = 0; i < states; ++i) {
    const auto band = [&](const Track& track, double sds) {
      return thinned(track,
                     [&](const Estimates& step) { return step.means(i) + sds * step.sds(i); });
    };
    Curve limits = band(tracks[0], 2);
    limits.push_back(break_in_line);
    std::ranges::copy(band(tracks[0], -2), std::back_inserter(limits));
    result.push_back(
        {fmt::format("State {}", i + 1),
         {"step", Scale::linear},
         {"estimate", Scale::linear},
         {{"filtered", band(tracks[0], 0), Style::line},
          {"± 2 sd", limits, Style::faint},
          {"smoothed", tracks.size() > 1 ? band(tracks[1], 0) : Curve(), Style::line}}});
  }
  Plot& innovations =
      result.emplace_back(Plot{"Whitened innovations, which should look standard normal",
                               {"step", Scale::linear},
                               {"innovation, in sd", Scale::linear},
                               {}});
  for (Index i = 0; i < std::min(plotted_states, tracks[0].read(0, 1).white.rows()); ++i) {
    innovations.series.push_back(
        {fmt::format("datum {}", i + 1),
         thinned(tracks[0], [&](const Estimates& step) { return step.white(i); })});
  }
  return result;
}

Answer solve(const ConstantModel& model, const Spool& data, const FilterArguments& arguments,
             bool as_json) {
  const Index width = model.H.rows() + model.B.cols();
  const Index steps = data.size() / width;
  const bool keeps_all = as_json || arguments.outputs.file || arguments.outputs.report;
  Answer answer;
  for (const bool backwards : {false, true}) {
    if (!backwards || arguments.smooth) {
      answer.tracks.emplace_back(keeps_all ? 0 : std::max<Index>(0, steps - shown_steps), steps,
                                 backwards);
    }
  }
  Progress progress;
  ReferenceRun run{
      .steps = steps,
      .data = [&](Index first, Index count) { return data.read(first * width, width, count); },
      .covariances = as_json,
      .on_filtered =
          [&](const Estimates& stretch) {
            progress.show(fmt::format("filtering step {} of {}", stretch.first + 1, steps));
            if (stretch.first == 0) answer = {std::move(answer.tracks)};
            answer.tracks[0].add(stretch);
            for (const auto& white : stretch.white.colwise()) answer.innovations.add(white);
            answer.missing += stretch.white.array().isNaN().count();
          }};
  run.threads = available_cores();
  if (arguments.smooth) {
    run.on_smoothed = [&](const Estimates& stretch) {
      progress.show(fmt::format("smoothing step {}", stretch.first + 1));
      answer.tracks[1].add(stretch);
    };
  }
  answer.loglik = reference_filter(model, run);
  return answer;
}

Exit filter(const FilterArguments& arguments) {
  const Outputs& outputs = arguments.outputs;
  protect_inputs({arguments.model, arguments.data}, outputs);
  ConstantModel model;
  decode(JsonValue::read(arguments.model), model_fields(model), {.closed = true, .remarks = true});
  table::Roles roles(table::read(arguments.data, arguments.table), arguments.table);
  if (roles.table.parts.size() > 1 && !arguments.table.keep_order) {
    refuse(arguments.data, "matches {}. --keep-order takes them in that order",
           short_list(roles.table.parts));
  }
  if (std::ssize(roles.controls) != model.B.cols()) {
    refuse(arguments.model, "{}, but --controls names {} columns of {}",
           model.B.size() == 0 ? "has no B" : fmt::format("B has {} columns", model.B.cols()),
           roles.controls.size(), arguments.data);
  }
  if (std::ssize(roles.coordinates) != model.H.rows()) {
    refuse(arguments.model,
           "H has {} rows, but {} has {} columns of numbers ({}). --columns chooses among them",
           model.H.rows(), arguments.data, roles.coordinates.size(),
           short_list(roles.names(roles.coordinates)));
  }
  const Spool data = roles.series();
  const bool as_csv = outputs.file && outputs.file->ends_with(".csv");
  const Answer answer = solve(model, data, arguments, outputs.json || (outputs.file && !as_csv));
  const InnovationFit fit = answer.innovations.fit(misfit_level);

  const Index states = model.mean.size();
  const Writer csv = [&](std::ostream& out) { write_rows(out, answer.tracks, 0, states, true); };
  const Writer json = [&](std::ostream& out) {
    write_members(out << '{', answer.tracks);
    out << to_line({{"loglik", answer.loglik},
                    {"innovations_fit", fit.fits},
                    {"innovations", fit.text},
                    {"missing", answer.missing},
                    {"files", std::vector{roles.json()}}})
               .substr(1);
  };
  const std::string summary =
      fmt::format("log-likelihood {}; {} of {} numbers are missing", to_text(answer.loglik, 10),
                  answer.missing, roles.rows * model.H.rows());
  std::ostringstream last_steps;
  write_rows(last_steps, answer.tracks, std::max<Index>(0, roles.rows - shown_steps),
             std::min<Index>(states, arguments.smooth ? 1 : 2), false);
  const Section section{.topic = "filter",
                        .name = "states",
                        .title = "The estimates",
                        .outcome = Outcome::pass,
                        .statement = fit.text,
                        .about = roles.describe(),
                        .text = last_steps.str(),
                        .plots = outputs.report
                                     ? state_plots(answer.tracks, std::min(states, plotted_states))
                                     : std::vector<Plot>()};
  return publish({"bayescheck filter", Verdict::pass, "done", summary, {section}}, json,
                 fmt::format("{}\n{}\n{}\n{}\n", section.about, section.text, summary, fit.text),
                 outputs, as_csv ? csv : json);
}

const bool filter_is_listed = enlist([] {
  return std::vector{command("filter", "The reference Kalman filter for your own linear model",
                             "model.json data.csv --smooth --output states.csv", filter)};
});

}  // namespace
}  // namespace bayescheck::cli
