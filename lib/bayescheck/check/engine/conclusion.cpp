// From the results of the cases to a verdict, which says no more than they do.

#include <bayescheck/check/engine/engine.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace bayescheck::judging {
namespace {

using Status = CaseResult::Status;
using Results = std::vector<CaseResult>;

template <typename Condition>
Results those(const Results& results, const Condition& holds) {
  Results kept;
  std::ranges::copy_if(results, std::back_inserter(kept), holds);
  return kept;
}

std::string problems(const Results& results) {
  return fmt::format("{} problem{}", results.size(), results.size() == 1 ? "" : "s");
}

// Takes the covered cases out of `declined`. Each tag sets aside as few answered cases as it can.
Tags cover(Results& declined, const Results& answered, const Tags& defining) {
  const auto count = [](const Results& results, const std::string& tag) {
    return std::ranges::count_if(results, [&](const auto& r) { return has_tag(r.tags, tag); });
  };
  for (Tags chosen;;) {
    Tags offered;
    for (const CaseResult& result : declined) {
      for (const std::string& tag : result.tags) {
        add_tags(offered, {{tag.c_str(), !has_tag(defining, tag)}});
      }
    }
    if (offered.empty()) return chosen;
    chosen.push_back(*std::ranges::min_element(offered, {}, [&](const std::string& tag) {
      return std::pair(count(answered, tag), -count(declined, tag));
    }));
    std::erase_if(declined, [&](const CaseResult& r) { return has_tag(r.tags, chosen.back()); });
  }
}

std::string percent(double share) {
  return to_text(100 * share, 3) + "%";
}

// Nothing if no case has measured anything.
std::optional<std::string> exclusion_in_words(const Results& passed, const std::string& measured) {
  const Results tested = those(passed, [](const CaseResult& r) { return r.excludes.has_value(); });
  if (tested.empty()) return std::nullopt;
  Excluded everywhere;
  for (const CaseResult& result : tested) {
    if (!is_ordinary(result.tags) && tested.size() > 1) continue;
    everywhere.mean = std::max(everywhere.mean, result.excludes->mean);
    everywhere.slack = std::max(everywhere.slack, result.excludes->slack);
    everywhere.variance = std::max(everywhere.variance, result.excludes->variance);
  }
  const bool has_variance = everywhere.variance < infinity;
  std::string text = fmt::format(
      "a shift of {} sd{} in {}{}", to_text(everywhere.mean, 2),
      has_variance ? " or a stretch of " + percent(everywhere.variance) + " in variance" : "",
      measured, tested.size() > 1 ? " on any ordinary one" : "");
  const CaseResult& best =
      *std::ranges::min_element(tested, {}, [](const auto& r) { return r.excludes->spread; });
  if (tested.size() > 1 && best.excludes->spread < infinity) {
    text += fmt::format(", and a stretch of {} in all variances at once on the most sensitive, {}",
                        percent(best.excludes->spread), best.feature);
  }
  text += fmt::format(" (with probability {})", stated_power);
  if (!has_variance) text += "; it says nothing of variances";
  return everywhere.slack > 0
             ? text + "; the slack is at most " + to_text(everywhere.slack, 2) + " sd"
             : text;
}

std::string what_is_left_out(const Results& results, const Results& set_aside,
                             const JudgeOptions& options) {
  const auto with = [&](Status status) {
    return std::ranges::count(results, status, &CaseResult::status);
  };
  std::string text;
  if (!set_aside.empty()) {
    text +=
        fmt::format("; {} set aside by --skip {}", set_aside.size(), fmt::join(options.skip, ","));
  }
  if (const auto others = with(Status::skip) - std::ssize(set_aside); others > 0) {
    text += fmt::format("; {} large or ill-conditioned skipped", others);
  }
  if (with(Status::imprecise) > 0) {
    text += fmt::format("; {} ill-conditioned lost digits, which only a strict check fails",
                        with(Status::imprecise));
  }
  return text;
}

}  // namespace

void conclude(Judgement& judgement, const Examination& examination, const JudgeOptions& options,
              bool is_cut_short) {
  const auto with = [&](Status status) {
    return those(judgement.cases, [=](const CaseResult& r) { return r.status == status; });
  };
  const auto is_set_aside = [&](const CaseResult& result) {
    return !options.only && set_aside_by(result.tags, examination, options);
  };
  const Results passed = with(Status::pass);
  const Results open = with(Status::inconclusive);
  const Results declined = those(with(Status::skip), [&](const CaseResult& result) {
    return is_ordinary(result.tags) && !is_set_aside(result);
  });
  Results essential = declined;
  if (!options.only) judgement.unjudged = cover(essential, passed, examination.defining);
  const auto excluded = examination.measured.empty()
                            ? "a relative error above " + to_text(options.tolerance) + " on them"
                            : exclusion_in_words(passed, examination.measured);

  if (!with(Status::fail).empty()) {
    judgement.verdict = Verdict::fail;
    judgement.summary = judgement.findings.front().diagnosis;
  } else if (!essential.empty()) {
    judgement.summary = fmt::format("it calls {} unsupported ({}), but no pass can do without that",
                                    essential[0].feature, essential[0].note);
  } else if (!declined.empty()) {
    Tags skip = options.skip;
    skip.insert(skip.end(), judgement.unjudged.begin(), judgement.unjudged.end());
    judgement.summary = fmt::format(
        "it calls {} unsupported, beginning with {} ({}). If it is not meant for those, say so "
        "with --skip {}",
        problems(declined), declined[0].feature, declined[0].note, fmt::join(skip, ","));
  } else if (!open.empty()) {
    judgement.summary = fmt::format("with {}, {}", open[0].feature, open[0].note);
  } else if (passed.empty() || (!excluded && !options.only)) {
    judgement.summary = "no problem gave evidence for a pass";
  } else if (!excluded) {
    judgement.verdict = Verdict::pass;
    judgement.summary = "this case passes";
  } else {
    judgement.verdict = Verdict::pass;
    judgement.summary =
        (examination.cases.size() == 1 ? "it" : problems(passed) + " passed, which") +
        " excludes " + *excluded +
        what_is_left_out(judgement.cases, those(judgement.cases, is_set_aside), options);
    if (is_cut_short)
      judgement.summary += "; the clock cut it short, and --seconds gives more time";
    Tags caveats;
    for (const CaseResult& result : passed) {
      if (!result.also_excludes.empty()) judgement.summary += "; also " + result.also_excludes;
      add_tags(caveats, {{result.caveat.c_str(), !result.caveat.empty()}});
    }
    if (!caveats.empty()) judgement.summary += fmt::format(". {}", fmt::join(caveats, " "));
  }
}

}  // namespace bayescheck::judging
