#include "common.hpp"
#include <bayescheck/core/text.hpp>
#include <bayescheck/io/protocol.hpp>
#include <bayescheck/stats/exact_tests.hpp>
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

StateSpace<LinearModel> read_model(const std::string& path) {
  const JsonValue json = JsonValue::read(path);
  constexpr std::array known{"mean", "cov", "F", "Q", "H", "R", "name", "description", "comment"};
  for (const std::string& key : json.keys()) {
    if (std::ranges::count(known, key) == 0 && !key.starts_with('_')) {
      json[key].fail("is no part of a model, which has mean, cov, F, Q, H and R");
    }
  }
  const Index n = json["mean"].length();
  const Index m = json["R"].length();
  const bool one_flat_row = m == 1 && n > 1 && json["H"].length() == n;
  return {
      Gaussian(json["mean"].vector(n), json["cov"].covariance(n)),
      LinearModel(json["F"].matrix(n, n), json["Q"].covariance(n)),
      LinearModel(one_flat_row ? Matrix(json["H"].vector(n).transpose()) : json["H"].matrix(m, n),
                  json["R"].covariance(m))};
}

// Under the model the whitened innovations are independent and standard normal.
struct Fit {
  Vector white;
  std::vector<TestResult> tests;

  explicit Fit(const kalman::Filtered& filtered) {
    std::vector<double> numbers;
    std::vector<double> lagged{0};
    for (std::size_t t = 0; t < filtered.steps.size(); ++t) {
      const Vector& now = filtered.steps[t].white_innovation;
      numbers.insert(numbers.end(), now.begin(), now.end());
      if (t > 0 && filtered.steps[t - 1].white_innovation.size() == now.size()) {
        lagged.push_back(now.dot(filtered.steps[t - 1].white_innovation));
      }
    }
    white = Vector::Map(numbers.data(), std::ssize(numbers));
    if (numbers.empty()) return;
    tests = test_gaussian(white.transpose(), Gaussian(0, 1), 2 * misfit_level / 3);
    tests.push_back(
        test_symmetry(Vector::Map(lagged.data(), std::ssize(lagged)), misfit_level / 3));
  }

  [[nodiscard]] bool fits() const { return std::ranges::all_of(tests, &TestResult::passed); }

  [[nodiscard]] std::string text() const {
    if (tests.empty()) return "there are no data, so the model is not tested";
    const std::string square = fmt::format(
        "their mean square is {}, where the model allows {} to {}", to_text(tests[1].observed, 4),
        to_text(tests[1].lowest, 3), to_text(tests[1].highest, 3));
    if (fits()) return "the innovations fit the model: " + square;
    return "the innovations do not fit the model: " +
           (!tests[1].passed()   ? square
            : !tests[0].passed() ? "their mean is " + to_text(tests[0].observed, 3) + " sd"
                                 : "they are correlated from step to step");
  }
};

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

std::vector<Plot> plots(const FilterAnswer& answer, const Fit& fit, Index states) {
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
        Fit(filtered));
  }();

  const auto json = [&, &answer = answer, &fit = fit] {
    Json::Members members = protocol::encode(answer);
    members.insert(members.end(), {{"innovations_fit", fit.fits()},
                                   {"innovations", fit.text()},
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
                        .statement = fit.text(),
                        .about = roles.describe(),
                        .text = last_steps,
                        .plots = plots(answer, fit, std::min(states, shown_states))};
  return publish({"bayescheck filter", Verdict::pass, "done", summary, {section}}, json,
                 fmt::format("{}\n{}\n{}\n{}\n", roles.describe(), last_steps, summary, fit.text()),
                 arguments.outputs);
}

}  // namespace bayescheck::cli
