#pragma once

// The model under test. It keeps the replicates that it simulated last, data and all, and evaluates
// its density at edited copies of their parameters.

#include "coordinate.hpp"
#include <bayescheck/check/density/judge.hpp>
#include <bayescheck/check/engine/engine.hpp>

#include <cmath>

namespace bayescheck::judging::density {

struct Points {
  struct Edit {
    Index point, row;
    double value;
  };
  struct Swap {  ///< the datum takes another value, from another replicate
    Index point, datum;
  };
  std::vector<Index> replicates{};  ///< from which each point begins
  std::vector<Edit> edits{};
  std::vector<Swap> swaps{};

  /// Each returns the number of the new point.
  Index add(Index replicate);
  Index add(Index replicate, const Vector& parameters);
};

enum class Function : std::uint8_t { logp, logprior };
inline const char* name_of(Function function) {
  return function == Function::logp ? "logp" : "logprior";
}

struct Simulated {
  Quantities params, shapes{};
  Index first_index = 0;          ///< of an array that has a shape
  bool is_unconstrained = false;  ///< then any constraint is a fault of the simulator
};

struct Evaluated {
  Vector values;
  std::optional<std::string> complaint{};  ///< why a point with no edits has no value
};

struct Requests {
  std::function<Simulated(std::uint32_t seed, Index count)> simulate;
  std::function<Evaluated(Function, const Points&)> evaluate;
  std::function<Quantities()> gradients;  ///< at the replicates
  std::function<Names()> varying_data;    ///< among the replicates
};

class Subject {
 public:
  Subject(Requests requests, std::uint64_t seed) : requests(std::move(requests)), seed_(seed) {}

  /// Draws the pilot, unless an earlier case has. Throws Malformed on what cannot be judged.
  void prepare(Trial& trial);

  /// Draws new `replicates`, and returns those as the first points.
  Points simulate(Random& random, Index count);
  Vector evaluate(Function function, const Points& points);

  /// Adds a point: a replicate with one coordinate at this value, and its followers.
  Index move(Points& points, Index replicate, const Coordinate& coordinate, double value) const;

  /// Whether the followers lie within their ranges, both before and after such a move.
  [[nodiscard]] bool keeps_ranges(Index replicate, const Coordinate& coordinate,
                                  double value) const;

  /// From values that begin with those at the replicates: a failure if one of those is not finite,
  /// unless it has rounded onto a boundary.
  std::optional<Fail> flaw_in(Function function, const Vector& values);

  /// Throws Doubt if logp is so ill-conditioned that rounding may explain a failure.
  void excuse_rounding(const Finding& finding) const;

  /// Of a replicate, which is simulated and evaluated, and has so many more points.
  [[nodiscard]] Cost cost_of(double points) const {
    return {.least = 16, .most = replicates.rows() > 500 ? 64 : 256, .work = 2 + points};
  }
  [[nodiscard]] Names constrained() const;  ///< the parameters that are no coordinates
  [[nodiscard]] const Layout& layout() const { return layout_.value(); }
  [[nodiscard]] const std::string& name(const Coordinate& c) const { return layout().names[c.row]; }

  Requests requests;
  std::vector<Coordinate> coordinates;
  Matrix replicates;  ///< their parameters
  bool has_floats = false;
  Index evaluations = 0;

 private:
  Matrix draw_pilot(Random& random, Budget& budget);
  Vector try_repeats();
  void refuse_unit_vectors(const Matrix& pilot, Random& random) const;
  void refuse_idle_parameters(const Vector& base);

  std::uint64_t seed_;
  std::optional<Layout> layout_;
  Vector centre_;  // of the pilot, so within any convex support
  bool is_unconstrained_ = false;
  std::string complaint_;
  double unstable_share_ = 0;
};

/// The program that these callables make.
Requests local_requests(const LogPosterior& logp, const Simulator& simulate,
                        const DensityParts& parts);

// The cases.
std::unique_ptr<Experiment> begin_moves(Subject& subject, Function function, Trial& trial,
                                        bool has_prior_case);
std::unique_ptr<Experiment> begin_reflections(Subject& subject, Trial& trial);
std::unique_ptr<Experiment> begin_constant(Subject& subject, Trial& trial);
Outcome probe_data(Subject& subject, Trial& trial);
Outcome compare_gradient(Subject& subject, Trial& trial);

/// σ(r) = 1/(1 + e^(−r)), or 0 unless r is finite.
inline double acceptance(double r) {
  return std::isfinite(r) ? 1 / (1 + std::exp(-r)) : 0;
}

}  // namespace bayescheck::judging::density
