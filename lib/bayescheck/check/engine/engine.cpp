#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/sequential.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace bayescheck::judging {
namespace {

using Status = CaseResult::Status;

struct Entry {
  Trial trial;
  std::optional<SequentialTest> test = std::nullopt;
  std::optional<Outcome> outcome = std::nullopt;
  std::optional<std::string> skipped = std::nullopt;  // why
  bool closed = false;

  [[nodiscard]] const Tags& tags() const { return trial.which.tags; }
  [[nodiscard]] const Fail* failure() const {
    return outcome ? std::get_if<Fail>(&*outcome) : nullptr;
  }
  [[nodiscard]] Index numbers() const { return test ? test->numbers() : 0; }
  [[nodiscard]] Standing standing() const {
    if (closed || skipped || failure() != nullptr) return {.most = 0};
    Standing now = test ? test->standing() : Standing{};
    if (!is_ordinary(tags())) now.needed = 0;  // a pass can do without it
    return now;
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
    while (Entry* entry = next()) {
      stopped_ = budget_.stopped();
      if (!stopped_.empty()) break;
      advance(*entry);
    }
    Judgement judgement;
    budget_.limit_time(1);
    for (const Entry& entry : entries_) {
      judgement.cases.push_back(result_of(entry));
      if (entry.failure() != nullptr) judgement.findings.push_back(explained(entry));
    }
    std::ranges::stable_partition(judgement.findings, &Finding::fails);
    judgement.draws = budget_.spent();
    conclude(judgement, examination_, options_, !stopped_.empty());
    return judgement;
  }

 private:
  [[nodiscard]] bool fails(const Entry& entry) const {
    return entry.failure() != nullptr &&
           (options_.strict || !has_tag(entry.tags(), tag::ill_conditioned));
  }

  Entry* next() {
    std::vector<Standing> standings;
    for (const Entry& entry : entries_) standings.push_back(entry.standing());
    const auto index = next_case(standings);
    return index ? &entries_[*index] : nullptr;
  }

  void advance(Entry& entry) {
    if (options_.on_case) options_.on_case(entry.trial.which.feature);
    try {
      entry.outcome = examination_.run ? examination_.run(entry.trial) : take_turn(entry);
      entry.closed = !entry.test;
    } catch (const WrongAnswer& error) {
      entry.outcome = Fail{{"the answer", not_a_number, not_a_number,
                            fmt::format("It ends in the error: {}", error.what())}};
    } catch (const Unsupported& why) {
      entry.skipped = why.what();
    } catch (const Doubt& why) {
      return doubt(entry, why.what());
    } catch (const OutOfBudget& why) {  // while the subject was at work
      budget_.stop(why.what());
      if (entry.test) entry.outcome = entry.test->assess();
    } catch (const BrokenSubject& error) {
      if (dynamic_cast<const TimedOut*>(&error) != nullptr && has_tag(entry.tags(), tag::large)) {
        entry.skipped = "it ran out of time";
      } else if (std::ranges::any_of(entries_, [&](const Entry& each) { return fails(each); })) {
        budget_.stop("the program broke down");
      } else {
        throw;
      }
    }
    if (fails(entry) && !options_.keep_going) look_for_a_simpler_failure(entry);
  }

  [[nodiscard]] Index thorough_draws() const { return options_.draws / 12; }

  Outcome take_turn(Entry& entry) {
    if (!entry.test) {
      Beginning beginning = examination_.begin(entry.trial);
      if (const auto* outcome = std::get_if<Outcome>(&beginning)) return *outcome;
      entry.test.emplace(std::get<0>(std::move(beginning)), entry.trial.level, budget_,
                         options_.draws, std::ssize(examination_.cases));
      if (options_.only) extend(entry, thorough_draws());  // as its first run may have been
    }
    return entry.test->take_turn();
  }

  void extend(Entry& entry, Index numbers) const {
    if (entry.test && is_ordinary(entry.tags()) && examination_.cases.size() > 1) {
      entry.test->extend_to(numbers, thorough_draws());
    }
  }

  void drop_those_after(const Entry& entry) {
    while (&entries_.back() != &entry) entries_.pop_back();
  }

  // What spoils the answers to one problem spoils those of every open one.
  void doubt(Entry& doubted, const std::string& why) {
    for (Entry& entry : entries_) {
      const bool is_spared = has_tag(doubted.tags(), tag::ill_conditioned) || entry.closed ||
                             entry.failure() != nullptr;
      if (&entry != &doubted && is_spared) continue;
      entry.outcome = Undecided{why};
      entry.closed = true;
    }
  }

  // A fault that every problem shares may show first on any of them.
  void look_for_a_simpler_failure(const Entry& failed) {
    drop_those_after(failed);
    budget_.limit_time(0.25);
    if (!failed.test) return;
    const Index enough_to_compare = 3 * failed.numbers();
    for (Entry& entry : entries_) {
      if (entry.test) entry.test->hurry_to(enough_to_compare);
    }
    if (std::isnan(failed.failure()->finding.expected)) return;
    extend(entries_.front(), thorough_draws());
    for (Entry& entry : entries_) extend(entry, enough_to_compare);
  }

  // Why a case that would settle with more units does not get them.
  [[nodiscard]] std::string limit_of(const Entry& entry) const {
    if (!stopped_.empty()) return ", but " + stopped_;
    const Index most = entry.test ? entry.test->experiment().plan.most : 0;
    return most >= options_.draws || entry.test->standing().units < most
               ? std::string(", but ") + draws_ended
               : "";
  }

  [[nodiscard]] CaseResult result_of(const Entry& entry) const {
    const Status open = is_ordinary(entry.tags()) ? Status::inconclusive : Status::skip;
    CaseResult result{entry.trial.which.feature, open, stopped_, entry.tags()};
    const Evidence* evidence =
        entry.test && entry.test->evidence() ? &*entry.test->evidence() : nullptr;
    if (evidence != nullptr && examination_.cases.size() == 1) {
      result.evidence = evidence->curve();
      result.ranks = entry.test->experiment().histograms();
    }
    const Overloads fill{[&](const Fail& fail) {
                           result.status = fails(entry) ? Status::fail : Status::imprecise;
                           result.note = fail.finding.check;
                         },
                         [&](const Undecided& undecided) {
                           const bool wants_more =
                               undecided.needed > 0 && is_ordinary(entry.tags());
                           result.note = undecided.why + (wants_more ? limit_of(entry) : "");
                         },
                         [&](const Pass& pass) {
                           result.status = Status::pass;
                           result.note = pass.note;
                           result.caveat = pass.caveat;
                           result.also_excludes = pass.excludes;
                           if (evidence == nullptr || evidence->excluded().mean == 0) return;
                           result.excludes = evidence->excluded();
                           result.excludes->slack = pass.slack;
                         }};
    if (entry.skipped) {
      result.status = Status::skip;
      result.note = *entry.skipped;
    } else if (entry.outcome) {
      result.is_answered = true;
      std::visit(fill, *entry.outcome);
    }
    return result;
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
      if (!entry.outcome || entry.failure() != nullptr) return "It fails with " + feature + ".";
      some_passed = true;
      all_matched = all_matched && std::holds_alternative<Pass>(*entry.outcome) &&
                    (!entry.test || entry.numbers() >= failed.numbers());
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

  // The verdict stands, whatever ends its diagnosis.
  Finding explained(const Entry& entry) {
    const Case& which = entry.trial.which;
    Finding finding = entry.failure()->finding;
    if (entry.test && entry.test->experiment().last_request().has_value()) {
      finding.where = {which.feature, entry.test->experiment().last_request(), which.tags};
    }
    Inquiry inquiry{which, witnesses(which), budget_,
                    Random(options_.seed, "why " + which.feature)};
    try {
      if (entry.failure()->explain) entry.failure()->explain(finding, inquiry);
    } catch (const OutOfBudget& option) {
      add_sentence(finding, fmt::format("A replay with {} may name the cause.",
                                        dynamic_cast<const Shortage*>(&option) != nullptr
                                            ? option.what()
                                            : "more --seconds"));
    } catch (const std::exception& error) {
      const std::string why = error.what();
      add_sentence(finding,
                   "The search for its cause stopped: " + why.substr(0, why.find('\n')) + ".");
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
