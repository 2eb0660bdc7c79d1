#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/statistical.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <utility>

namespace bayescheck::judging {
namespace {

using Status = CaseResult::Status;

struct Entry {
  Trial trial;
  std::optional<Sequence> sequence = std::nullopt;
  std::optional<Outcome> outcome = std::nullopt;
  std::optional<std::string> skipped = std::nullopt;  // why
  bool closed = false;

  [[nodiscard]] const Tags& tags() const { return trial.which.tags; }
  [[nodiscard]] bool has_finding() const { return outcome && outcome->finding; }
  [[nodiscard]] Index evidence() const { return sequence ? sequence->numbers() : 0; }
  [[nodiscard]] Need need() const {
    return closed || skipped ? Need::none : sequence ? sequence->need() : Need::first;
  }
};

class Walk {
 public:
  Walk(const Examination& examination, const JudgeOptions& options)
      : examination_(examination), options_(options), budget_(options) {
    const double level = options.alpha / static_cast<double>(examination.cases.size());
    for (const Case& which : options.only ? std::span(&*options.only, 1) : examination.cases) {
      entries_.push_back({{which, Random(options.seed, which.feature), level, options.tolerance,
                           digits_, budget_}});
      if (const auto tag = set_aside_by(which.tags, examination, options); tag && !options.only) {
        entries_.back().skipped = "set aside as " + *tag;
      }
    }
  }

  Judgement run() {
    try {
      while (Entry* entry = most_in_need()) advance(*entry);
    } catch (const OutOfBudget& why) {
      stopped_ = why.what();
    } catch (const BrokenSubject&) {
      if (std::ranges::none_of(entries_, [&](const Entry& entry) { return fails(entry); })) throw;
      stopped_ = "the program broke down";
    }
    Judgement judgement;
    budget_.begin_stage();
    try {
      for (const Entry& entry : entries_) {
        if (entry.has_finding()) judgement.findings.push_back(explained(entry));
      }
    } catch (const Doubt& why) {
      judgement.findings.clear();
      for (Entry& entry : entries_) entry.outcome = {.note = why.what(), .inconclusive = true};
    }
    for (const Entry& entry : entries_) judgement.cases.push_back(result_of(entry));
    std::ranges::stable_partition(judgement.findings, &Finding::fails);
    judgement.draws = budget_.spent();
    conclude(judgement, examination_, options_);
    return judgement;
  }

 private:
  [[nodiscard]] bool fails(const Entry& entry) const {
    return entry.has_finding() && (options_.strict || !has_tag(entry.tags(), tag::ill_conditioned));
  }

  // Among equal needs, the case that has had the least work goes first, and then the plainest.
  Entry* most_in_need() {
    Entry& entry = *std::ranges::min_element(entries_, {}, [](const Entry& each) {
      return std::pair(each.need(), each.sequence ? each.sequence->work() : 0);
    });
    return entry.need() == Need::none ? nullptr : &entry;
  }

  void advance(Entry& entry) {
    if (options_.on_case) options_.on_case(entry.trial.which.feature);
    budget_.mind_the_clock();
    try {
      entry.outcome = examination_.run ? examination_.run(entry.trial) : look_again(entry);
      entry.closed = !entry.sequence;
    } catch (const TimedOut&) {
      if (!has_tag(entry.tags(), tag::large)) throw;
      entry.skipped = "it ran out of time";
    } catch (const BrokenSubject&) {
      throw;
    } catch (const Unsupported& why) {
      entry.skipped = why.what();
    } catch (const Doubt& why) {
      entry.outcome = {.note = why.what(), .inconclusive = true};
      entry.closed = true;
      if (is_ordinary(entry.tags())) drop_those_after(entry);
    } catch (const std::exception& error) {
      entry.outcome = {Finding{"the answer", not_a_number, not_a_number,
                               fmt::format("It ends in the error: {}", error.what())}};
    }
    entry.closed = entry.closed || entry.has_finding();
    if (fails(entry) && !options_.keep_going) look_for_a_simpler_failure(entry);
  }

  Outcome look_again(Entry& entry) {
    if (!entry.sequence) {
      entry.sequence.emplace(examination_.begin(entry.trial), entry.trial, budget_, options_.draws,
                             std::ssize(examination_.cases));
      if (options_.only) entry.sequence->be_thorough();  // as its first run may have been
    }
    return entry.sequence->look();
  }

  void drop_those_after(const Entry& entry) {
    while (&entries_.back() != &entry) entries_.pop_back();
  }

  // A fault that every problem shares may show first on any of them.
  void look_for_a_simpler_failure(const Entry& failed) {
    drop_those_after(failed);
    budget_.begin_stage();
    if (!failed.sequence || std::isnan(failed.outcome->finding->expected)) return;
    if (entries_.front().sequence) entries_.front().sequence->be_thorough();
    for (Entry& entry : entries_) {
      if (entry.sequence) entry.sequence->match(failed.evidence());
    }
  }

  [[nodiscard]] CaseResult result_of(const Entry& entry) const {
    const auto result = [&](Status status, const std::string& note) {
      CaseResult made{entry.trial.which.feature, status, note, entry.tags()};
      if (entry.outcome) {
        made.evidence = entry.outcome->evidence;
        made.ranks = entry.outcome->ranks;
      }
      return made;
    };
    const Status open = is_ordinary(entry.tags()) ? Status::inconclusive : Status::skip;
    if (entry.skipped) return result(Status::skip, *entry.skipped);
    if (!entry.outcome) return result(open, stopped_);
    const Outcome& outcome = *entry.outcome;
    if (outcome.finding) {
      return result(fails(entry) ? Status::fail : Status::imprecise, outcome.finding->check);
    }
    if (outcome.inconclusive) return result(open, outcome.note);
    if (lacks_evidence(outcome)) {
      if (has_tag(entry.tags(), tag::ill_conditioned)) return result(Status::pass, outcome.note);
      return result(
          open,
          fmt::format("{} are too few to exclude a mean that is off by half an sd{}", outcome.note,
                      stopped_.empty() ? "; --draws gives more" : ": " + stopped_));
    }
    CaseResult passed = result(Status::pass, outcome.note);
    passed.excludes = outcome.excludes;
    passed.caveat = outcome.caveat;
    return passed;
  }

  [[nodiscard]] std::string blame(const Entry& failed) const {
    if (examination_.cases.size() == 1) return "";
    const std::string& feature = failed.trial.which.feature;
    if (has_tag(failed.tags(), tag::ill_conditioned)) return "Digits are lost on " + feature + ".";
    bool some_passed = false;
    bool all_matched = true;
    for (const Entry& entry : entries_) {
      if (&entry == &failed) break;
      if (entry.skipped || !is_ordinary(entry.tags())) continue;
      if (!entry.outcome || entry.has_finding()) return "It fails with " + feature + ".";
      some_passed = true;
      all_matched = all_matched && result_of(entry).status == Status::pass &&
                    entry.evidence() >= failed.evidence();
    }
    if (some_passed && all_matched) {
      return "Simpler problems pass; the failure comes with " + feature + ".";
    }
    return "It fails with " + feature +
           (some_passed ? "; simpler problems gave too little evidence, and may share the fault."
                        : ".");
  }

  [[nodiscard]] std::vector<Case> witnesses(const Case& failed) const {
    std::vector<Case> cases = examination_.cases;
    std::erase_if(cases, [&](const Case& which) {
      return which.feature == failed.feature || set_aside_by(which.tags, examination_, options_);
    });
    return cases;
  }

  Finding explained(const Entry& entry) {
    const Case& which = entry.trial.which;
    Finding finding = *entry.outcome->finding;
    Inquiry inquiry{which, witnesses(which), budget_,
                    Random(options_.seed, "why " + which.feature)};
    try {
      if (entry.outcome->explain) entry.outcome->explain(finding, inquiry);
    } catch (const OutOfBudget&) {
      add_sentence(finding, "A replay with more --seconds or --draws may name the cause.");
    } catch (const Doubt&) {
      throw;
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the verdict stands
    }
    if (!finding.fault.empty()) {
      add_sentence(finding, "The answer fits a known fault: " + finding.fault + ".");
    }
    if (examination_.fields != nullptr) {
      const std::string own = std::exchange(finding.diagnosis, blame(entry));
      add_sentence(finding, own);
      if (!finding.where) finding.where = which;
      finding.problem = fmt::to_string(
          fmt::join(describe(examination_.fields(finding.where->problem)), "\n             "));
    }
    finding.fails = fails(entry);
    return finding;
  }

  const Examination& examination_;
  const JudgeOptions& options_;
  Budget budget_;
  Digits digits_;
  std::deque<Entry> entries_;
  std::string stopped_;  // why, if cases were still in need
};

}  // namespace

Judgement examine(const Examination& examination, const JudgeOptions& options) {
  validate(examination, options);
  return Walk(examination, options).run();
}

}  // namespace bayescheck::judging
