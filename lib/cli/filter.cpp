#include "common.hpp"
#include <bayescheck/core/text.hpp>
#include <bayescheck/io/model_file.hpp>
#include <bayescheck/io/protocol.hpp>
#include <bayescheck/stats/innovations.hpp>
#include <bayescheck/suite/curves.hpp>
#include <bayescheck/suite/subjects.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::cli {
namespace {

constexpr std::size_t shown_steps = 5;
constexpr Index shown_states = 4;
constexpr std::size_t plotted_steps = 2000;
constexpr double misfit_level = 1e-3;

// Rows of a step's number, and the mean and sd of each of the first states.
std::string state_rows(const FilterAnswer& answer, std::size_t first, Index states, bool csv) {
  const auto cell = [&](const std::string& text) {
    return csv ? "," + text : fmt::format(" {:>16}", text);
  };
  const auto number = [&](double x) { return cell(csv ? to_text(x) : to_text(x, 8)); };
  const std::array kinds{std::tuple("", &answer.means, &answer.covs),
                         std::tuple("smoothed_", &answer.smoothed_means, &answer.smoothed_covs)};
  std::string text = csv ? "step" : "    step";
  for (const auto& [prefix, means, covs] : kinds) {
    for (Index i = 1; i <= states && !means->empty(); ++i) {
      text += cell(fmt::format("{}mean_{}", prefix, i)) + cell(fmt::format("{}sd_{}", prefix, i));
    }
  }
  for (std::size_t t = first; t < answer.means.size(); ++t) {
    text += fmt::format("\n{:>{}}", t + 1, csv ? 1 : 8);
    for (const auto& [prefix, means, covs] : kinds) {
      for (Index i = 0; i < states && !means->empty(); ++i) {
        text += number((*means)[t][i]) + number(std::sqrt((*covs)[t](i, i)));
      }
    }
  }
  return text + "\n";
}

std::vector<Plot> plots(const FilterAnswer& answer, const InnovationFit& fit, Index states) {
  const auto thinned = [](std::size_t count, const std::function<double(std::size_t)>& value) {
    Curve curve;
    for (std::size_t t = 0; t < count; t += 1 + count / plotted_steps) {
      curve.push_back({static_cast<double>(t + 1), value(t)});
    }
    return curve;
  };
  std::vector<Plot> result;
  for (Index i = 0; i < states; ++i) {
    const auto band = [&](double sds) {
      return thinned(answer.means.size(), [&](std::size_t t) {
        return answer.means[t][i] + sds * std::sqrt(answer.covs[t](i, i));
      });
    };
    Curve limits = band(2);
    limits.push_back(break_in_line);
    std::ranges::copy(band(-2), std::back_inserter(limits));
    result.push_back({fmt::format("State {}", i + 1),
                      {"step", Scale::linear},
                      {"estimate", Scale::linear},
                      {{"filtered", band(0), Style::line},
                       {"± 2 sd", limits, Style::faint},
                       {"smoothed",
                        thinned(answer.smoothed_means.size(),
                                [&](std::size_t t) { return answer.smoothed_means[t][i]; }),
                        Style::line}}});
  }
  result.push_back({"Whitened innovations, which should look standard normal",
                    {"number observed", Scale::linear},
                    {"innovation, in sd", Scale::linear},
                    {{"innovation", thinned(fit.white.size(), [&](std::size_t t) {
                        return fit.white[static_cast<Index>(t)];
                      })}}});
  return result;
}

}  // namespace

Exit filter(const FilterArguments& arguments) {
  protect_inputs(arguments.output, {arguments.model, arguments.data});
  const StateSpace<LinearModel> model = read_model(arguments.model);
  const table::Roles roles = read_table(arguments.data, arguments.columns, table::Rows::series);
  const Matrix values = roles.points(true);
  if (const Index outputs = model.observation[0].matrix().rows(); values.rows() != outputs) {
    throw InputError(fmt::format(
        "{}: H has {} rows, but {} has {} columns of numbers ({}). --columns chooses among them",
        arguments.model, outputs, arguments.data, values.rows(),
        fmt::join(roles.coordinate_names(), ", ")));
  }
  const TimeSeries data(values.colwise().begin(), values.colwise().end());
  const auto [answer, fit] = [&] {
    Progress progress;
    progress.show("filtering");
    const kalman::Filtered filtered = kalman::filter(model, data);
    progress.show("smoothing");
    return std::pair(
        subjects::answer(filtered, arguments.smooth ? kalman::smooth(model, data).states
                                                    : std::vector<Gaussian>()),
        test_innovations(filtered, misfit_level));
  }();

  const auto json = [&, &answer = answer, &fit = fit] {
    Json::Members members = protocol::encode(answer);
    members.insert(members.end(), {{"innovations_fit", fit.fits},
                                   {"innovations", fit.text},
                                   {"missing", values.array().isNaN().count()},
                                   {"files", std::vector{roles.json()}}});
    return Json::object(members).line();
  };
  const Index states = model.initial.dimension();
  if (arguments.output) {
    write_file(*arguments.output,
               arguments.output->ends_with(".csv") ? state_rows(answer, 0, states, true) : json());
  }

  const std::string summary =
      fmt::format("log-likelihood {}; {} of {} numbers are missing", to_text(*answer.loglik, 10),
                  values.array().isNaN().count(), values.size());
  const std::string last_steps =
      state_rows(answer, data.size() - std::min(data.size(), shown_steps),
                 std::min<Index>(states, arguments.smooth ? 1 : 2), false);
  const Section section{.topic = "filter",
                        .name = "states",
                        .title = "The estimates",
                        .outcome = Outcome::pass,
                        .statement = fit.text,
                        .about = roles.describe(),
                        .text = last_steps,
                        .plots = arguments.outputs.report
                                     ? plots(answer, fit, std::min(states, shown_states))
                                     : std::vector<Plot>()};
  return publish({"bayescheck filter", Verdict::pass, "done", summary, {section}}, json,
                 fmt::format("{}\n{}\n{}\n{}\n", roles.describe(), last_steps, summary, fit.text),
                 arguments.outputs);
}

}  // namespace bayescheck::cli
