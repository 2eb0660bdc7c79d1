// Judges the zoo. docs/faults.md has the table that it prints, and the studies that it runs.

#include "zoo.hpp"
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace bayescheck::zoo {
namespace {

using Judgements = std::vector<Judgement>;

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

bool has_its_verdict(const Specimen& specimen, const Judgement& judgement) {
  constexpr std::array verdicts{Verdict::fail, Verdict::pass, Verdict::pass, Verdict::inconclusive};
  return judgement.verdict == verdicts.at(static_cast<std::size_t>(specimen.expected));
}

// The failure, or for lost digits the first finding that says what is expected of it.
const Finding* finding_in(const Specimen& specimen, const Judgement& judgement) {
  const auto found = std::ranges::find_if(judgement.findings, [&](const Finding& finding) {
    return specimen.expected == Expected::loses_digits
               ? contains(finding.diagnosis, specimen.truth.fault + specimen.truth.says)
               : finding.fails;
  });
  return found == judgement.findings.end() ? nullptr : &*found;
}

bool is_misnamed(const Truth& truth, const Finding& finding) {
  const auto& tilt = finding.tilt;
  return (!finding.fault.empty() &&
          (truth.fault.empty() || !contains(finding.fault, truth.fault))) ||
         (tilt &&
          (tilt->term != truth.term || std::abs(tilt->coefficient / truth.coefficient - 1) > 0.15));
}

void show(const Specimen& specimen, const Judgement& judgement) {
  fmt::print(stderr, "{}, {}: unexpected\n{}\n", specimen.check, specimen.name, to_text(judgement));
}

// With few draws there may be too few for a name, but never a wrong one.
bool behaves(const Specimen& specimen, const Judgement& judgement, JudgeOptions options) {
  const Truth& truth = specimen.truth;
  const Finding* finding = finding_in(specimen, judgement);
  if (!has_its_verdict(specimen, judgement) ||
      (finding != nullptr && is_misnamed(truth, *finding))) {
    return false;
  }
  if (options.skip.empty() &&
      !contains(to_text(judgement), truth.says.empty() ? truth.fault : truth.says))
    return false;
  options.strict = specimen.expected == Expected::loses_digits;
  if (finding == nullptr) return !options.strict;
  options.only = finding->where;
  return !options.only || specimen.judge(options).verdict == Verdict::fail;
}

std::string row(const Specimen& specimen, const Judgement& judgement) {
  constexpr std::array results{"**fails**", "reported; fails with `--strict`", "passes",
                               "inconclusive"};
  const Finding* finding = finding_in(specimen, judgement);
  std::string named;
  if (finding != nullptr) {
    named = !finding->fault.empty() ? "named" : finding->tilt ? "tilt" : "measured";
  }
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", specimen.check, specimen.name,
                     results.at(static_cast<std::size_t>(specimen.expected)),
                     finding != nullptr && finding->where ? finding->where->feature : "", named);
}

// Its row of the table, or nothing if it does not behave.
std::string judged_row(const Specimen& specimen, bool quick) {
  JudgeOptions options;
  if (quick && specimen.check.starts_with("sampler")) options.skip = {"long-run"};
  if (quick && (specimen.expected == Expected::passes || !options.skip.empty())) {
    options.draws = 60'000;
  }
  if (specimen.check == "resampler") options.draws = JudgeOptions().draws;
  if (quick && specimen.check == "model" && specimen.expected != Expected::fails) {
    options.draws = 21'000;
  }
  if (quick && specimen.check == "density" && specimen.expected != Expected::fails) {
    options.draws = 30'000;
  }
  const Judgement judgement = specimen.judge(options);
  if (behaves(specimen, judgement, options)) return row(specimen, judgement);
  show(specimen, judgement);
  return "";
}

bool print_table(const std::vector<Specimen>& specimens, bool quick) {
  std::vector<std::string> rows(specimens.size());
  run_tasks(std::ssize(specimens), 2, [&](Index k) { rows[k] = judged_row(specimens[k], quick); });
  fmt::print("| check | implementation | result | shown by | diagnosis |\n| --- | --- | --- | --- "
             "| --- |\n{}",
             fmt::join(rows, ""));
  return std::ranges::count(rows, "") == 0;
}

// For CTest, which takes no punctuation in a name.
std::string test_name(const Specimen& specimen) {
  std::string name;
  for (const char c : specimen.check + "." + specimen.name) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.') {
      name += c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name;
}

// With the full draws, the manual must also have its row.
bool passes_its_test(const Specimen& specimen, bool quick) {
  const std::string text = judged_row(specimen, quick);
  if (text.empty() || quick) return !text.empty();
  std::ostringstream manual;
  manual << std::ifstream(BAYESCHECK_FAULTS_PAGE).rdbuf();
  if (contains(manual.str(), text)) return true;
  fmt::print(stderr, "{} lacks the row\n{}", BAYESCHECK_FAULTS_PAGE, text);
  return false;
}

Judgements on_seeds(const Specimen& specimen, Index seeds, const JudgeOptions& options = {}) {
  Judgements judgements(seeds);
  run_tasks(seeds, 2, [&](Index k) {
    JudgeOptions own = options;
    own.seed = k + 1;
    judgements[k] = specimen.judge(own);
  });
  return judgements;
}

bool valid_ones_pass(const std::vector<Specimen>& specimens, Index seeds) {
  Index runs = 0;
  Index surprises = 0;
  for (const Specimen& specimen : specimens) {
    if (specimen.expected != Expected::passes) continue;
    for (const Judgement& judgement : on_seeds(specimen, seeds)) {
      ++runs;
      if (judgement.verdict == Verdict::pass) continue;
      ++surprises;
      show(specimen, judgement);
    }
  }
  fmt::print("{} of {} runs do not pass\n", surprises, runs);
  return surprises == 0;
}

bool names_are_right(const std::vector<Specimen>& specimens, Index seeds) {
  Eigen::Array4i all = Eigen::Array4i::Zero();
  const auto print = [](const std::string& name, const Eigen::Array4i& counts) {
    fmt::print("{:>4} runs {:>4} caught {:>4} named {:>2} wrongly  {}\n", counts[0], counts[1],
               counts[2], counts[3], name);
    std::fflush(stdout);
  };
  for (const Specimen& specimen : specimens) {
    if (specimen.expected != Expected::fails && specimen.expected != Expected::loses_digits) {
      continue;
    }
    Eigen::Array4i counts = Eigen::Array4i::Zero();
    for (const Judgement& judgement : on_seeds(specimen, seeds)) {
      const Finding* finding = finding_in(specimen, judgement);
      const bool caught = finding != nullptr;
      const bool wrong = caught && is_misnamed(specimen.truth, *finding);
      counts +=
          Eigen::Array4i(1, caught, caught && (!finding->fault.empty() || finding->tilt), wrong);
      if (wrong) show(specimen, judgement);
    }
    print(specimen.check + ", " + specimen.name, counts);
    all += counts;
  }
  print("in all", all);
  return 100 * all[3] <= all[2];
}

bool level_is_kept(const std::vector<Specimen>& specimens, Index seeds,
                   const std::vector<JudgeOptions>& settings) {
  bool kept = true;
  for (const Specimen& specimen : specimens) {
    if (specimen.expected != Expected::passes) continue;
    for (const JudgeOptions& options : settings) {
      const auto alarms = std::ranges::count(on_seeds(specimen, seeds, options), Verdict::fail,
                                             &Judgement::verdict);
      fmt::print("{:>4} of {} fail within {} s  {}, {}\n", alarms, seeds, options.seconds,
                 specimen.check, specimen.name);
      std::fflush(stdout);
      kept = kept && static_cast<double>(alarms) <=
                         binomial_interval(static_cast<double>(seeds), options.alpha, 1e-5).highest;
    }
  }
  return kept;
}

std::vector<Specimen> all_specimens(bool quick) {
  std::vector<Specimen> specimens;
  for (const auto& family :
       {samplers(), gradient_samplers(), kernels(), models(), densities(), awkward_densities(),
        fits(), filters(), monte_carlo(), ensembles(), distances(), slips()}) {
    std::ranges::copy_if(family, std::back_inserter(specimens),
                         [&](const Specimen& specimen) { return !(specimen.costly && quick); });
  }
  return specimens;
}

// `test EFFORT` lists the tests, and `test EFFORT NAME` runs one.
bool run_test(bool quick, const std::string& name) {
  const std::vector<Specimen> specimens = all_specimens(quick);
  for (const Specimen& specimen : specimens) {
    if (name.empty()) fmt::print("{}\n", test_name(specimen));
    if (name == test_name(specimen)) return passes_its_test(specimen, quick);
  }
  return name.empty();
}

bool run(const std::string& task, Index seeds, const std::string& choice) {
  std::vector<Specimen> specimens = all_specimens(task == "quick");
  std::erase_if(specimens, [&](const Specimen& specimen) {
    return !contains(specimen.check + ", " + specimen.name, choice);
  });
  if (task == "valid") return valid_ones_pass(specimens, seeds);
  if (task == "names") return names_are_right(specimens, seeds);
  if (task == "level") {
    const Clock a_second_a_look = [seconds = 0.0]() mutable { return ++seconds; };
    return level_is_kept(
        specimens, seeds,
        {{.alpha = 0.2}, {.alpha = 0.2, .seconds = 200, .clock = a_second_a_look}});
  }
  if (task == "alarms") return level_is_kept(specimens, seeds, {{.alpha = 0.05, .draws = 10'000}});
  if (task == "effort") {
    measure_replicates(seeds);
    measure_fits(seeds);
    measure_draws(seeds);
    return true;
  }
  if (task == "power") return measure_power(seeds);
  if (task == "show") {
    fmt::print("{}", to_text(specimens.at(0).judge({.seed = static_cast<std::uint64_t>(seeds)})));
  }
  return task == "show" || print_table(specimens, task == "quick");
}

}  // namespace

void print_effort(const std::string& task, Index seeds,
                  const std::function<double(std::uint64_t seed)>& effort) {
  std::vector<double> all(seeds);
  run_tasks(seeds, 2, [&](Index k) { all[k] = effort(k + 1); });
  std::ranges::sort(all);
  fmt::print("median {:>6}, nine in ten {:>6}, most {:>6}  {}\n", all[seeds / 2],
             all[seeds * 9 / 10], all.back(), task);
}

}  // namespace bayescheck::zoo

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace bayescheck;
  confine_blas_to_calling_threads();
  std::vector<std::string> words(argv + 1, argv + argc);
  words.resize(3);
  const Index seeds = words[1].empty() ? 1 : std::atol(words[1].c_str());
  const bool right = words[0] == "test" ? zoo::run_test(words[1] == "quick", words[2])
                                        : zoo::run(words[0], seeds, words[2]);
  return right ? 0 : 1;
}
