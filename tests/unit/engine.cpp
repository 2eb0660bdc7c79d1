// The statistical engine, on scripted experiments and a scripted clock.

#include "support.hpp"
#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/check/engine/sequential.hpp>

#include <map>

namespace bayescheck::judging {
namespace {

// One score, whose value is a function of the request and of the unit, both counted from 0.
struct Script {
  std::function<double(Index request, Index unit)> value;
  SamplingPlan plan{};
  std::function<Outcome(double level)> review = [](double /*level*/) { return Pass{}; };
  std::function<void(Finding&, Inquiry&)> explain = nullptr;
  Cost cost{};
  double seconds_a_unit = 0;
};

double alternating(Index /*request*/, Index unit) {
  return unit % 2 == 0 ? 0.5 : -0.5;
}

double always_one(Index /*request*/, Index /*unit*/) {
  return 1;
}

struct Stage {
  struct Scripted final : Experiment {
    Scripted(Stage& whole, const std::string& feature) : stage(whole), name(feature) {
      plan = script().plan;
      cost = script().cost;
      scores = {{.name = "it", .effect = [](double size) { return size / 2; }}};
    }
    [[nodiscard]] const Script& script() const { return stage.scripts.at(name); }

    std::variant<Matrix, Fail> draw(Index count) override {
      stage.requests.emplace_back(name, count);
      stage.now += script().seconds_a_unit * static_cast<double>(count);
      Matrix values(1, count);
      for (double& x : values.reshaped()) x = script().value(requests, stage.units[name]++);
      ++requests;
      return values;
    }
    Fail describe(const Evidence& evidence) override {
      return {{"it", 0, evidence.test().mean(0), ""}, script().explain};
    }
    Outcome review(const Evidence& /*evidence*/, double level) override {
      return script().review(level);
    }

    Stage& stage;
    std::string name;
    Index requests = 0;
  };

  Judgement run(JudgeOptions options = {}) {
    Examination examination{.cases = {}, .measured = "it"};
    for (const auto& [name, script] : scripts) examination.cases.push_back({name});
    examination.begin = [&](Trial& trial) {
      return std::make_unique<Scripted>(*this, trial.which.feature);
    };
    options.clock = [&] { return now; };
    return examine(examination, options);
  }

  std::map<std::string, Script> scripts;
  std::vector<std::pair<std::string, Index>> requests{};
  std::map<std::string, Index> units{};
  double now = 0;
};

Stage stage_of(const Script& script) {
  return {{{"a", script}}};
}

constexpr Cost one_at_a_time{.least = 1, .most = 1};

// The wealth after n scores of 1.
double wealth_of_ones(Index n) {
  double sum = 0;
  for (int j = 0; j < 9; ++j)
    sum += std::pow(1 + 0.9 / (1 << j), n) + std::pow(1 - 0.9 / (1 << j), n);
  return sum / 18;
}

// A case fails at the first wealth above 1/level, which so brackets the level of its bets.
TEST(Engine, TheLevelsOfAllBetsAndReviewsAddUpToAlpha) {
  for (const double alpha : {0.3, 0.01, 3e-4, 1e-6, 1e-9}) {
    double for_reviews = 0;
    Stage stage;
    for (const char* name : {"a", "b", "c"}) {
      stage.scripts[name] = {.value = always_one,
                             .plan = {.first = 1},
                             .review =
                                 [&](double level) {
                                   for_reviews = level;
                                   return Pass{};
                                 },
                             .cost = one_at_a_time};
    }
    EXPECT_EQ(stage.run({.alpha = alpha, .keep_going = true}).findings.size(), 3U);
    const double for_bets = alpha / 3 - for_reviews;
    EXPECT_CLOSE(for_reviews, alpha / 300, 1e-12);
    for (const auto& [name, units] : stage.units) {
      EXPECT_GE(wealth_of_ones(units), 1 / for_bets);
      EXPECT_LT(wealth_of_ones(units - 1), 1 / for_bets);
    }
  }
}

TEST(Engine, SkippedCasesAndReplaysKeepTheirShareOfAlpha) {
  double level = 0;
  const Script script{.value = alternating, .review = [&](double own) {
                        level = own;
                        return Pass{};
                      }};
  Stage{{{"a", script}, {"b", script}}}.run({.alpha = 0.1, .only = Case{"b"}});
  EXPECT_CLOSE(level, 0.1 / 200, 1e-12);
}

// Scores of ±½ with the mean g are caught once their count of +½ reaches some k. The binomial law
// gives the g at which that has the stated power.
TEST(Engine, AnExclusionMatchesTheExactPowerOfItsTest) {
  for (const Index n : {1024, 16'384}) {
    const auto judge = [&](const auto& value) {
      return stage_of({.value = value,
                       .plan = {.first = n, .enough = n, .most = n},
                       .cost = {.least = n, .most = n}})
          .run();
    };
    Index k = n / 2;
    for (Index step = n / 4; step > 0; step /= 2) {
      const auto with_ups = [&](Index /*request*/, Index unit) {
        return unit < k + step ? 0.5 : -0.5;
      };
      if (judge(with_ups).verdict != Verdict::fail) k += step;
    }
    const double rate = binomial_rates_reaching(static_cast<double>(n), {0, static_cast<double>(k)},
                                                1 - stated_power)
                            .highest;
    const double stated = judge(alternating).cases[0].excludes.value().mean;
    EXPECT_GE(stated, 2 * (rate - 0.5));
    EXPECT_LE(stated, 1.15 * 2 * (rate - 0.5));
  }
}

TEST(Engine, TooFewUnitsSayHowManyMoreWouldSettleIt) {
  const Script script{.value = alternating, .cost = one_at_a_time};
  const Judgement few = stage_of(script).run({.draws = 200});
  ASSERT_EQ(few.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(few.summary, "--draws gives more"));
  const Index more = std::stol(few.summary.substr(few.summary.find("about ") + 6));
  EXPECT_EQ(stage_of(script).run({.draws = 200 + more}).verdict, Verdict::pass);
  EXPECT_EQ(stage_of(script).run({.draws = 200 + more * 3 / 4}).verdict, Verdict::inconclusive);
}

TEST(Engine, ANearFailureIsNoPass) {
  const auto verdict = [](Index ones) {
    const auto value = [=](Index /*request*/, Index unit) { return unit < ones ? 1.0 : 0.0; };
    return stage_of({.value = value}).run({.draws = 1000}).verdict;
  };
  ASSERT_TRUE(wealth_of_ones(18) < 1e4 && wealth_of_ones(19) > 1.02e4 && wealth_of_ones(26) < 1e6);
  EXPECT_EQ(verdict(18), Verdict::pass);
  EXPECT_EQ(verdict(19), Verdict::inconclusive);
  EXPECT_EQ(verdict(26), Verdict::inconclusive);
  EXPECT_EQ(verdict(27), Verdict::fail);
}

TEST(Engine, RightCodeGetsItsPlanAndACloseCallGetsMore) {
  const auto slightly_off = [](Index request, Index unit) {
    return alternating(request, unit) + 0.022;
  };
  Stage stage{{{"a", {.value = alternating}}, {"b", {.value = slightly_off}}}};
  stage.scripts["a"].plan.numbers = 1000;  // so it has had as much evidence as any failure
  EXPECT_EQ(stage.run().verdict, Verdict::fail);
  EXPECT_GT(stage.units["b"], 15'000);
  Stage right = stage_of({.value = alternating});
  EXPECT_EQ(right.run().draws, 10'000);
  EXPECT_EQ(stage_of({.value = alternating}).run({.draws = 3'000'000}).draws, 20'000);
}

TEST(Engine, SimplerCasesGetAsMuchEvidenceAsTheOneThatFailed) {
  const auto late = [](Index request, Index unit) {
    return unit < 8000 ? alternating(request, unit) : 1;
  };
  Stage stage{{{"a", {.value = alternating}},
               {"b", {.value = alternating}},
               {"c", {.value = late}},
               {"d", {.value = alternating}}}};
  EXPECT_EQ(stage.run().cases.size(), 3U);
  EXPECT_NEAR(stage.units["a"], 125'000, 48);
  EXPECT_EQ(stage.units["b"], 3 * stage.units["c"]);
}

TEST(Engine, ASlowSubjectIsOnlyAskedEnoughToMatchItsFailure) {
  const auto units_of_simpler = [](Index numbers) {
    Stage stage{{{"a", {.value = alternating, .seconds_a_unit = 0.01}},
                 {"b",
                  {.value = always_one,
                   .plan = {.numbers = numbers, .may_share_noise = true},
                   .seconds_a_unit = 0.01}}}};
    EXPECT_EQ(stage.run({.seconds = 120}).verdict, Verdict::fail);
    return stage.units["a"];
  };
  EXPECT_EQ(units_of_simpler(1), 3 * 48);
  EXPECT_EQ(units_of_simpler(100), 48);
}

TEST(Engine, TheReplyThatTheClockEndsInStillCounts) {
  const auto run = [](bool turns_wrong) {
    const auto value = [=](Index request, Index unit) {
      return turns_wrong && unit >= 1536 ? 1 : alternating(request, unit);
    };
    Stage stage = stage_of({.value = value, .seconds_a_unit = 1e-3});
    return stage.run({.seconds = 2});
  };
  EXPECT_EQ(run(true).verdict, Verdict::fail);
  const Judgement pass = run(false);
  EXPECT_EQ(pass.verdict, Verdict::pass);
  EXPECT_TRUE(contains(pass.summary, "the clock cut it short"));
  EXPECT_TRUE(contains(pass.summary, "nothing of variances"));
  EXPECT_FALSE(contains(stage_of({.value = alternating}).run().summary, "clock"));
}

TEST(Engine, RequestsDoubleUnlessThatWouldTakeTooLong) {
  const auto sizes = [](double seconds_a_unit) {
    Stage stage = stage_of({.value = alternating, .seconds_a_unit = seconds_a_unit});
    stage.run({.draws = 1536, .timeout = 4});
    std::vector<Index> all;
    for (const auto& [name, size] : stage.requests) all.push_back(size);
    return all;
  };
  EXPECT_EQ(sizes(1e-3), (std::vector<Index>{48, 48, 96, 192, 384, 768}));
  EXPECT_EQ(sizes(4e-3), (std::vector<Index>{48, 48, 96, 192, 192, 192, 192, 192, 192, 192}));
}

TEST(Engine, UnitsThatShareTheirNoiseCannotFailUnlessAllRequestsAgree) {
  const auto judge = [](double bias, Index draws = 100'000) {
    const auto value = [=](Index request, Index unit) {
      return bias + (request % 2 == 0 ? 0.3 : -0.3) + alternating(request, unit) / 5;
    };
    return stage_of({.value = value, .plan = {.first = 256, .may_share_noise = true}})
        .run({.draws = draws});
  };
  EXPECT_EQ(judge(0).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge(0).draws, 8 * 256);
  EXPECT_TRUE(contains(judge(0, 1000).summary, "too soon to test"));
  const auto agreeing = [](Index request, Index /*unit*/) { return request % 2 == 0 ? 0.9 : 0.5; };
  EXPECT_EQ(stage_of({.value = agreeing, .plan = {.may_share_noise = true}}).run().verdict,
            Verdict::fail);
}

TEST(Engine, ADoubtSpoilsEveryOpenCaseButNoFailure) {
  const auto doubtful = [](double /*level*/) -> Outcome { throw Doubt("rounded"); };
  Stage stage{{{"a", {.value = always_one}},
               {"b", {.value = alternating}},
               {"c", {.value = alternating, .review = doubtful}}}};
  const Judgement judgement = stage.run({.keep_going = true});
  EXPECT_EQ(judgement.verdict, Verdict::fail);
  EXPECT_EQ(judgement.cases.at(1).status, CaseResult::Status::inconclusive);
  EXPECT_EQ(judgement.cases.at(1).note, "rounded");
}

TEST(Engine, OnlyAWrongAnswerIsTheSubjectsFault) {
  const auto throwing = [](const auto& error) {
    return stage_of({.value = [=](Index, Index) -> double { throw error; }}).run();
  };
  EXPECT_EQ(throwing(WrongAnswer("bad")).verdict, Verdict::fail);
  EXPECT_THROW(throwing(std::domain_error("ours")), std::domain_error);
  EXPECT_THROW(stage_of({.value = [](Index, Index) { return not_a_number; }}).run(),
               std::logic_error);
}

TEST(Engine, ADiagnosisThatStopsSaysWhy) {
  const auto summary = [](const auto& explain) {
    return stage_of({.value = always_one, .explain = explain, .seconds_a_unit = 1})
        .run({.draws = 1000, .seconds = 100})
        .summary;
  };
  const auto asking_for = [](Index units) {
    return [=](Finding& /*finding*/, Inquiry& inquiry) { inquiry.budget.require(units, {}); };
  };
  EXPECT_TRUE(contains(summary([](Finding&, Inquiry&) { throw std::domain_error("ours"); }),
                       "stopped: ours."));
  EXPECT_TRUE(contains(summary(asking_for(952 + 1)), "with --draws 4100 may"));
  EXPECT_TRUE(contains(summary(asking_for(100)), "with --seconds 800 may"));
  EXPECT_EQ(summary(asking_for(52)), "");
}

TEST(Schedule, GoesByNeedAndThenByWork) {
  const Standing done{.units = 10, .planned = 10, .most = 100};
  const auto with = [&](const auto& change) {
    Standing standing = done;
    change(standing);
    return standing;
  };
  const std::vector<Standing> rising{done,
                                     with([](Standing& s) { s.planned = 11, s.work = 2; }),
                                     with([](Standing& s) { s.planned = 11, s.work = 1; }),
                                     with([](Standing& s) { s.needed = 100, s.work = 3; }),
                                     with([](Standing& s) { s.is_suspicious = true, s.work = 4; }),
                                     Standing{}};
  EXPECT_FALSE(next_case(std::span(rising).first(1)));
  for (std::size_t k = 1; k < rising.size(); ++k)
    EXPECT_EQ(next_case(std::span(rising).first(k + 1)), k);
  EXPECT_EQ(next_case(std::vector{rising[3], with([](Standing& s) { s.needed = 50; })}), 0U);
  EXPECT_EQ(need_of(with([](Standing& s) { s.needed = 101; })), Need::none);
  EXPECT_EQ(need_of(with([](Standing& s) { s.is_suspicious = true, s.most = 10; })), Need::none);
}

TEST(Schedule, TurnsDoubleUpToThePlanAndThenGrowByAQuarter) {
  EXPECT_EQ(turn_length({.planned = 1000}, 48), 48);
  EXPECT_EQ(turn_length({.units = 200, .planned = 1000}, 48), 200);
  EXPECT_EQ(turn_length({.units = 900, .planned = 1000}, 48), 100);
  EXPECT_EQ(turn_length({.units = 1000, .planned = 1000}, 48), 250);
}

}  // namespace
}  // namespace bayescheck::judging
