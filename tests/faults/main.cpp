// Judges the whole zoo, and prints the table of docs/faults.md. With a number, it judges only the
// valid implementations, on that many seeds. With "quick", it spends fewer draws, for slow builds.

#include "zoo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace bayescheck::zoo {
namespace {

bool behaves(const Specimen& specimen, const Judgement& judgement, Index draws) {
  constexpr std::array verdicts{Verdict::fail, Verdict::pass, Verdict::pass, Verdict::inconclusive};
  const bool named = to_text(judgement).find(specimen.named_as) != std::string::npos;
  bool right =
      named && judgement.verdict == verdicts.at(static_cast<std::size_t>(specimen.expected));
  if (specimen.expected == Expected::loses_digits) {
    right = right && !judgement.findings.empty() &&
            specimen.judge({.strict = true}).verdict == Verdict::fail;
  }
  if (specimen.expected == Expected::fails && right && judgement.findings[0].where) {
    right = specimen.judge({.draws = draws, .only = judgement.findings[0].where}).verdict ==
            Verdict::fail;
  }
  if (!right) {
    fmt::print(stderr, "{}, {}: unexpected\n{}\n", specimen.check, specimen.name,
               to_text(judgement));
  }
  return right;
}

std::string row(const Specimen& specimen, const Judgement& judgement) {
  constexpr std::array results{"**fails**", "reported; fails with `--strict`", "passes",
                               "inconclusive"};
  const auto caught = std::ranges::find_if(judgement.findings, [&](const Finding& finding) {
    return specimen.expected != Expected::passes && finding.where &&
           finding.diagnosis.find(specimen.named_as) != std::string::npos;
  });
  return fmt::format("| `{}` | {} | {} | {} |\n", specimen.check, specimen.name,
                     results.at(static_cast<std::size_t>(specimen.expected)),
                     caught == judgement.findings.end() ? "" : caught->where->feature);
}

int run(std::uint64_t seeds, bool quick) {
  int surprises = 0;
  if (seeds == 0) {
    fmt::print("| check | implementation | result | shown by |\n| --- | --- | --- | --- |\n");
  }
  for (const auto& family : {samplers(), filters(), ensembles(), distances()}) {
    for (const Specimen& specimen : family) {
      if (quick && specimen.name.find("5%") != std::string::npos) continue;
      const Index few = specimen.expected == Expected::fails ? 300'000 : 40'000;
      const Index draws = quick ? few : JudgeOptions().draws;
      for (std::uint64_t seed = 1; seed <= (seeds == 0                              ? 1
                                            : specimen.expected == Expected::passes ? seeds
                                                                                    : 0);
           ++seed) {
        const Judgement judgement = specimen.judge({.seed = seed, .draws = draws});
        surprises += behaves(specimen, judgement, draws) ? 0 : 1;
        if (seeds == 0) fmt::print("{}", row(specimen, judgement));
      }
    }
  }
  if (seeds > 0) fmt::print("{} false alarms on {} seeds\n", surprises, seeds);
  return surprises == 0 ? 0 : 1;
}

}  // namespace
}  // namespace bayescheck::zoo

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::string argument = argc > 1 ? argv[1] : "";
  return bayescheck::zoo::run(std::strtoull(argument.c_str(), nullptr, 10), argument == "quick");
}
