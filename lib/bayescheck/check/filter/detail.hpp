#pragma once

#include <bayescheck/check/engine/comparison.hpp>
#include <bayescheck/check/filter/judge.hpp>

#include <cmath>
#include <numbers>

namespace bayescheck {

schema::Fields fields_of(FilterProblem& p);

namespace judging {

namespace tag {
inline constexpr const char* control = "control";
inline constexpr const char* partial_gaps = "partial-gaps";
inline constexpr const char* angles = "angles";
}  // namespace tag

/// Into [−π, π].
inline double wrapped(double angle) {
  return std::remainder(angle, 2 * std::numbers::pi);
}

/// The entries that are not missing.
std::vector<Index> present(const Vector& y);

Fields angle_fields(Angles& angles);

std::vector<Case> filter_cases(Link link, const JudgeOptions& options);
std::vector<Case> particle_cases(const JudgeOptions& options);

/// For particles, only the short series. Throws std::invalid_argument on a model that is not valid.
std::vector<Case> fixed_model_cases(const FixedModel& model, bool for_particles,
                                    const JudgeOptions& options);

/// The parts of an answer, each of which builds on those before it.
enum class Stage : std::uint8_t { filtered, loglik, smoothed };

struct Mismatch {
  Finding finding;
  Stage stage;
  std::size_t step;  ///< from 0
  bool of_mean;
};

/// The answer, with each angle moved by whole turns to lie nearest to the other's.
FilterAnswer aligned(FilterAnswer answer, const FilterAnswer& other, const Angles& angles);

/// The first output to go wrong, in the order in which a filter works them out.
std::optional<Mismatch> first_mismatch(const FilterAnswer& answer, const FilterAnswer& expected,
                                       const FilterProblem& problem, double tolerance);

/// That mismatch in words. `observed` must be aligned.
std::string what_goes_wrong(const Mismatch& mismatch, const FilterProblem& problem,
                            const FilterAnswer& observed, const FilterAnswer& expected,
                            double tolerance);

/// In doubles, with P − KHP and explicit inverses.
FilterAnswer textbook_filter(const FilterProblem& problem);

/// Its most fragile form, P − K(PHᵀ)ᵀ. No update damps the asymmetry that rounding leaves in P, and
/// each prediction multiplies it by F on both sides (Verhaegen and Van Dooren, 1986).
FilterAnswer fragile_filter(const FilterProblem& problem);

/// The known fault that gives this answer to the failing case up to the stage that is wrong, and
/// the subject's answers to the others.
std::string known_filter_fault(const Filter& filter, const FilterAnswer& observed, Stage stage,
                               double tolerance, const Inquiry& inquiry);

/// Says which matrices of a fixed model the subject has otherwise, if that explains all its
/// answers. A known fault that the finding has is a simpler cause than two other matrices.
void find_other_model(Finding& finding, const Filter& filter, double tolerance,
                      const Inquiry& inquiry);

/// Unless it is strict, a fixed model may cost the subject as many digits as the textbook filter.
std::function<Outcome(Trial&)> exact_check(const Filter& filter, bool is_fixed, bool strict);

/// ρ = E w²/(E w)² for the weights of a filter that draws from the dynamics and never resamples.
/// Of its N particles, about N/ρ count.
double unevenness(FilterProblem problem);

/// The problem of this name has ρ ≥ 16 after its first step, so that any filter must resample. It
/// counts as large, since it takes many particles to say much.
inline constexpr const char* few_survivors = "a step that under a tenth of the particles survive";

std::unique_ptr<Experiment> particle_experiment(const Filter& filter,
                                                const ParticleDemands& demands, Trial& trial);

}  // namespace judging
}  // namespace bayescheck
