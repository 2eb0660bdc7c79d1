#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/engine/ingredients.hpp>
#include <bayescheck/check/resampler/judge.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bayescheck {

using namespace judging;

Fields fields_of(ResamplingProblem& p) {
  const auto is_law = [&w = p.weights] {
    return w.size() <= 100'000 && w.minCoeff() >= 0 && std::abs(w.sum() - 1) <= 1e-9;
  };
  return {
      {"seed", &p.seed, "", fresh},
      {"weights", &p.weights, "n", 0, {"up to 100,000 numbers, 0 or more, that sum to 1", is_law}},
      {"repeats", &p.repeats, "", fresh}};
}

namespace {

using Repeated = std::function<Matrix(const ResamplingProblem&)>;  // a column for each repeat

constexpr Index few = 10;

std::vector<Case> cases(Random random) {
  std::vector<Case> all;
  const auto add = [&](const char* feature, const Vector& weights, const Tags& tags) {
    all.push_back({feature, ResamplingProblem{weights / weights.sum()}, tags});
  };
  add("four rising weights", Vector{{1, 2, 3, 4}}, {});
  add("weights in no order", Vector{{9, 2, 5, 1, 14, 3, 6}}, {"unsorted"});
  add("equal weights", Vector::Ones(few), {"equal-weights"});
  add("weights of 0 at both ends and between", Vector{{0, 2, 0, 4, 1, 0}},
      {"zero-weight", "unsorted"});
  add("all the weight on one particle", Vector{{0, 1, 0}}, {"zero-weight", "unsorted"});
  add("weights down to 1e-30", Vector{{1e-30, 1, 1e-3, 0.03, 1e-9}}, {"tiny-weights", "unsorted"});
  add("50 particles", random.normal(50).array().exp(), {"many-particles", "unsorted"});
  Vector uneven = random.normal(400).array().exp();
  uneven[7] = 2 * uneven.sum();  // more copies than a byte can count
  add("400 particles, of which one is heavy", uneven, {"many-particles", "unsorted"});
  return all;
}

// Particles whose copies are counted together: 1 for a member, and otherwise 0.
struct Pools {
  std::vector<std::string> names;
  Matrix members;

  // Each of a few particles; or, of many, their fifths by position and by weight.
  explicit Pools(const Vector& weights) {
    const Index n = weights.size();
    if (n <= few) {
      members = Matrix::Identity(n, n);
      for (Index i = 1; i <= n; ++i) names.push_back(fmt::format("particle {}", i));
      return;
    }
    members = Matrix::Zero(few, n);
    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    for (const char* by : {"position", "weight"}) {
      for (Index k = 0; k < n; ++k) members(std::ssize(names) + 5 * k / n, order[k]) = 1;
      for (int k = 1; k <= 5; ++k) {
        names.push_back(fmt::format("fifth {} of the particles by {}", k, by));
      }
      std::ranges::stable_sort(order, {}, [&](Index i) { return weights[i]; });
    }
  }
};

std::optional<Finding> impossible(const Vector& counts, const Vector& weights) {
  const auto n = static_cast<double>(weights.size());
  for (Index i = 0; i < counts.size(); ++i) {
    const auto wrong = [&](const char* why) {
      return Finding{fmt::format("the copies of particle {}", i + 1), n * weights[i], counts[i],
                     why};
    };
    if (!(counts[i] >= 0 && counts[i] == std::floor(counts[i]))) {
      return wrong("A count must be a whole number, 0 or more.");
    }
    if (counts[i] > 0 && weights[i] == 0) return wrong("A particle of weight 0 is copied.");
  }
  if (counts.sum() == n) return std::nullopt;
  return Finding{
      "the sum of the counts", n, counts.sum(),
      "The counts must sum to N. The reply is how often each particle is copied, and not "
      "the indices of the copies."};
}

// A score is a pool's share of the copies, less its share of the weight.
class Resampling final : public Experiment {
 public:
  Resampling(const Repeated& resampler, Trial& trial)
      : resampler_(resampler),
        random_(trial.random),
        problem_(problem_of<ResamplingProblem>(trial.which)),
        pools_(problem_.weights),
        shares_(pools_.members.lazyProduct(problem_.weights).cwiseMin(1)) {
    const Index size = problem_.weights.size();
    const auto n = static_cast<double>(size);
    cost = {.least = 1, .most = std::min<Index>(4000, 200'000 / size), .work = n};
    plan = {.noun = "repeats",
            .first = 400,
            .enough = size <= few ? 20'000 : 4000,
            .may_share_noise = true};
    const double rounding = std::min(trial.tolerance, 1e-6);
    for (Index k = 0; k < shares_.size(); ++k) {
      const double w = shares_[k];
      // In the sds of multinomial resampling, but at least a tenth of a copy.
      const double sd = std::max(std::sqrt(n * w * (1 - w)), 0.1) / n;
      scores.push_back({.name = "the copies of " + pools_.names[k],
                        .range = {-std::max(w, rounding), std::max(1 - w, rounding)},
                        .allowed = {-rounding, rounding},
                        .effect = [sd](double shift) { return shift * sd; }});
    }
  }

  std::variant<Matrix, Fail> draw(Index repeats) override {
    problem_.repeats = repeats;
    problem_.seed = request_seed(random_);
    const Matrix counts = resampler_(problem_);
    require_shape("the counts", counts.transpose(), repeats, problem_.weights.size());
    for (const auto& column : counts.colwise()) {
      if (const auto flaw = impossible(column, problem_.weights)) return Fail{*flaw};
    }
    varies_ = varies_ || !(counts.colwise() - counts.col(0)).isZero(0);
    return Matrix((pools_.members.lazyProduct(counts) / counts.rows()).colwise() - shares_);
  }

  Fail describe(const Evidence& evidence) override {
    const Index k = evidence.suspects()[0];
    const auto n = static_cast<double>(problem_.weights.size());
    const double expected = n * shares_[k];
    const double observed = std::max(expected + n * evidence.test().mean(k), 0.0);
    return {{"the mean copies of " + pools_.names[k], expected, observed,
             fmt::format("On average there are {:.3f} copies of {}, in place of N·w = {:.3f}.{}",
                         observed, pools_.names[k], expected,
                         varies_ ? "" : " The repeats of a request all give the same counts.")}};
  }

  Outcome review(const Evidence& /*evidence*/, double /*level*/) override {
    return Pass{.caveat = problem_.weights.size() > few
                              ? "Among many particles, it sees only the copies of each fifth."
                              : ""};
  }

 private:
  const Repeated& resampler_;
  Random& random_;
  ResamplingProblem problem_;
  Pools pools_;
  Vector shares_;  // of the weight, in each pool
  bool varies_ = false;
};

Examination examination(const Repeated& subject, const JudgeOptions& options) {
  const Repeated resampler = guarded(subject);
  return {.cases = cases(Random(options.seed, "resampling problems")),
          .fields = fields_in<ResamplingProblem>,
          .begin = [=](Trial& trial) { return std::make_unique<Resampling>(resampler, trial); },
          .measured = "the mean copies"};
}

}  // namespace

Judgement judge_resampler(const Resampler& resampler, const JudgeOptions& options) {
  const Repeated repeated = [&](const ResamplingProblem& problem) {
    Random random(problem.seed);
    Matrix counts(problem.weights.size(), problem.repeats);
    for (auto column : counts.colwise()) {
      const Vector answer = resampler(problem.weights, random);
      require_shape("the counts", answer, counts.rows(), 1);
      column = answer;
    }
    return counts;
  };
  return examine(examination(repeated, options), options);
}

Judge judging::resampler_judge() {
  const auto examine_program = [](const Program& program, const JudgeOptions& options) {
    const Repeated repeated = [=](ResamplingProblem problem) {
      Matrix counts;
      const auto has_all = [&] { return counts.cols() == problem.repeats; };
      program.send(fields_of(problem))(
          {{"counts", &counts, "kn", points, {"a list for each of the repeats", has_all}}});
      return counts;
    };
    return examination(repeated, options);
  };
  return {.name = "resampler",
          .help = "The resampling step of a particle filter",
          .example = "-- python3 resampler.py",
          .op = "resample",
          .problem = fields_in<ResamplingProblem>,
          .examination = examine_program};
}

}  // namespace bayescheck
