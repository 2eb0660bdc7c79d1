#include <bayescheck/check/engine/layout.hpp>
#include <bayescheck/check/engine/tilt.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck::judging {
namespace {

using Array = Eigen::ArrayXd;

constexpr std::size_t most_candidates = 16;
constexpr double aim = 0.03;         // for the relative error of a coefficient
constexpr double acceptable = 0.05;  // when the draws run out

const Term* find(const Terms& terms, const std::string& name) {
  const auto term = std::ranges::find(terms, name, &Term::name);
  return term == terms.end() ? nullptr : &*term;
}

// The probability that each pair would have come the other way round.
Array reversal_of(const Array& tilt, const Terms& terms) {
  const Term* known = find(terms, known_log_odds);
  return (1 + (known != nullptr ? Array(tilt - known->after + known->before) : tilt).exp())
      .inverse();
}

// Newton's method for Σ log σ(c·Δt), whose steps rise to the maximum from 0. They are tiny until
// the wildest change has lost its weight, so only their relative size tells when to stop.
void regress(Tilt& tilt, const std::vector<Terms>& samples) {
  tilt.coefficient = 0;
  for (int round = 0; round < 200; ++round) {
    double slope = 0;
    double information = 0;
    for (const Terms& terms : samples) {
      const Term* term = find(terms, tilt.term);
      if (term == nullptr) continue;
      const Array change = term->after - term->before;
      const Array reversal = reversal_of(tilt.coefficient * change, terms);
      slope += (change * reversal).sum();
      information += (change.square() * reversal * (1 - reversal)).sum();
    }
    tilt.error = 1 / std::sqrt(information);
    tilt.coefficient += slope / information;
    if (!(std::abs(slope / information) > 1e-3 * std::abs(tilt.coefficient))) return;
  }
}

// Scores of Σ w·Δf, where each Δf² adds its `variances` to the square of the error.
struct Balance {
  Array own;  // the change of the term
  Array weights, variances;

  [[nodiscard]] double score(const Array& change) const {
    const double variance = (variances * change.square()).sum();
    return variance == 0 ? 0 : std::abs((weights * change).sum()) / std::sqrt(variance);
  }

  // Of what a change adds to the term's own.
  [[nodiscard]] double further_score(const Array& change) const {
    const double size = (variances * own.square()).sum();
    const Array rest = change - (size > 0 ? (variances * change * own).sum() / size : 0) * own;
    return (variances * (rest.square() - 1e-12 * change.square())).sum() > 0 ? score(rest) : 0;
  }

  [[nodiscard]] double misfit(const Terms& terms) const {
    double worst = score(own);
    for (const Term& f : terms) worst = std::max(worst, further_score(f.after - f.before));
    return worst;
  }

  // A reversible kernel has the same tilt in the moves that change some f much as in the others.
  [[nodiscard]] double unevenness(const Terms& terms) const {
    double worst = 0;
    for (const Term& f : terms) {
      const Array size = (f.after - f.before).abs().sqrt();
      const double usual = size.sum() / static_cast<double>((size > 0).count());
      worst = std::max(worst, further_score((size > usual).select(own, 0)));
    }
    return worst;
  }
};

// w·Δf has the mean 0 for w = σ(−Δr) if the kernel is reversible for π·e^r. Then w/2 has the mean
// of w², and is far less skewed. If the kernel only keeps that law, w = e^r(start) will do, but
// says little where a few weights dominate.
bool explains(const Tilt& tilt, const Terms& terms, bool reversible) {
  const Term* term = find(terms, tilt.term);
  if (term == nullptr) return true;
  const double scores = std::max(1.0, static_cast<double>(terms.size()) / 16);
  const double limit = std::sqrt(square(fitting_score) + 2 * std::log(scores));  // of their largest
  const Array change = term->after - term->before;
  const Array reversal = reversal_of(tilt.coefficient * change, terms);
  const Balance detailed{change, reversal, reversal / 2};
  if (detailed.misfit(terms) < limit && detailed.unevenness(terms) < limit) return true;
  const Array r = tilt.coefficient * term->before;
  const Array weights = (r - r.maxCoeff()).exp();
  return !reversible && square(weights.mean()) > weights.square().mean() / 2 &&
         Balance{change, weights, weights.square()}.misfit(terms) < limit;
}

// The terms that drift most.
std::vector<Tilt> candidates_in(const Terms& terms) {
  std::vector<std::pair<double, std::string>> drifts;
  for (const Term& term : terms) {
    if (!term.prefix.empty()) {
      drifts.emplace_back(-drift_score(term.after - term.before), term.name);
    }
  }
  std::ranges::sort(drifts);
  drifts.resize(std::min(drifts.size(), most_candidates));
  std::vector<Tilt> candidates;
  for (const auto& [drift, name] : drifts) candidates.push_back({name, 0, 0});
  return candidates;
}

// Whether nearly all changes are in one proportion. A few wild ones must not decide that.
bool are_twins(const Array& a, const Array& b) {
  const double factor = a.abs().sqrt().sum() / b.abs().sqrt().sum();
  const Array gap = (a.abs() - square(factor) * b.abs()).abs();
  return 10 * (a != 0 && gap <= a.abs() / 1000).count() > 9 * (a != 0 || b != 0).count();
}

double relative_error(const Tilt& tilt) {
  return tilt.error / std::abs(tilt.coefficient);
}

void report(Finding& finding, const Tilt& tilt, const Term& term) {
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(tilt.error))));
  finding.tilt = tilt;
  add_sentence(finding,
               fmt::format("{0}{1:.{4}f}{2} (± {3:.{4}f}).", term.opening + term.prefix,
                           term.offset + tilt.coefficient, term.suffix, tilt.error, decimals));
  for (const auto& [coefficient, fault] : term.faults) {
    if (std::abs(tilt.coefficient - coefficient) < 3 * tilt.error) finding.fault = fault;
  }
  // A right kernel for a reported t keeps e^t, which is π·e^(c·t) if the true term is (1 − c)·t.
  if (!term.is_reported || tilt.coefficient > 1 - 3 * tilt.error) return;
  const std::string fault = std::exchange(finding.fault, "");
  add_sentence(
      finding,
      fmt::format("Either the kernel is wrong{}. Or it is right for your {}, which is then "
                  "{} times the one that the simulator follows. `check density` tells which.",
                  fault.empty() ? "" : ": " + fault, term.name,
                  to_text(1 / (1 - tilt.coefficient), 2)));
}

}  // namespace

double drift_score(const Array& changes) {
  const double norm = changes.matrix().norm();
  return norm == 0 ? 0 : std::abs(changes.sum()) / norm;
}

Term likelihood_term(Array before, Array after) {
  return {"loglik",
          std::move(before),
          std::move(after),
          "prior × likelihood^",
          1,
          "",
          {{1, "the likelihood counts twice, as when the potential lacks its factor 1/2"},
           {-0.5, "the log-likelihood is halved"},
           {-1, "the likelihood is ignored, as when every proposal is accepted"},
           {-2, "the likelihood ratio is upside down"}},
          false,
          "Here it samples "};
}

Term prior_term(Array before, Array after) {
  return {"logprior",
          std::move(before),
          std::move(after),
          "prior^",
          1,
          " × likelihood",
          {{1, "the prior counts twice"}, {-1, "the prior is left out"}},
          false,
          "Here it samples "};
}

void add_terms(Terms& terms, const std::string& name, const Transitions& rows, bool is_list) {
  using Table = Eigen::ArrayXXd;
  const Table x = rows.starts;
  const Table y = rows.ends;
  const auto add = [&](const std::string& term, const Table& before, const Table& after,
                       const std::string& prefix, const std::string& suffix) -> Term& {
    return terms.emplace_back(
        Term{term, before.colwise().sum(), after.colwise().sum(), prefix, 0, suffix});
  };
  const auto add_jacobian = [&](const char* scale, const std::string& of, const Table& before,
                                const Table& after) {
    if (!(before.min(after).minCoeff() > 0)) return;
    add("log " + of, before.log(), after.log(), (is_list ? "Π " : "") + of + "^", "").faults = {
        {-1,
         fmt::format("a factor {0} is missing, as when a walk in {1} {2} lacks the Jacobian, or a "
                     "normalising constant that depends on {2} is wrong",
                     of, scale, name)}};
  };
  const std::string factor = (is_list ? "·Σ " : "·") + name;
  add_jacobian("log", name, x, y);
  add_jacobian("logit", fmt::format("({0}·(1 − {0}))", name), x * (1 - x), y * (1 - y));
  add(name, x, y, "exp(", factor + ")");
  add(name + "^2", x.square(), y.square(), "exp(", factor + "²)");
}

void drop_twins(Terms& terms) {
  std::vector<Array> kept;
  for (Term& term : terms) {
    const Array own = (term.after - term.before).head(std::min<Index>(term.after.size(), 1000));
    if (std::ranges::any_of(kept, [&](const Array& other) { return are_twins(own, other); })) {
      term.prefix.clear();
    } else {
      kept.push_back(own);
    }
  }
}

Terms component_terms(const Transitions& transitions, Index components) {
  const Names names = component_names(components);
  Terms terms;
  for (Index i = 0; i < components; ++i) {
    const Array x = transitions.starts.row(i);
    const Array y = transitions.ends.row(i);
    add_terms(terms, names[i], {transitions.starts.row(i), transitions.ends.row(i)});

    const double mean = x.mean();
    const double sd = std::sqrt((x - mean).square().mean());
    if (sd == 0) continue;
    const auto add_test = [&](const auto& f) {
      terms.push_back({"", f((x - mean) / sd), f((y - mean) / sd)});
    };
    add_test([](const Array& z) -> Array { return (2 * z).max(-1).min(1); });
    add_test([](const Array& z) -> Array { return z.abs().min(1); });
    if (i > 0) {
      const auto paired = [&](const Array& own, const Matrix& all) -> Array {
        return (own - mean) *
               (all.row(i - 1).transpose().array() - transitions.starts.row(i - 1).mean());
      };
      terms.push_back({"", paired(x, transitions.starts), paired(y, transitions.ends)});
    }
  }
  return terms;
}

bool measure_tilt(Finding& finding, Index most,
                  const std::function<std::vector<Terms>(Index)>& grow, bool reversible) {
  constexpr Index least = 2048;
  std::vector<Terms> samples = grow(least);
  std::vector<Tilt> candidates = candidates_in(samples[0]);
  const auto is_known_to = [&](double error) {
    return candidates.size() == 1 && relative_error(candidates[0]) <= error;
  };
  for (Index n = least;; n *= 2) {
    for (Tilt& tilt : candidates) regress(tilt, samples);
    std::erase_if(candidates, [&](const Tilt& tilt) {
      return find(samples[0], tilt.term) == nullptr || !std::isfinite(tilt.coefficient) ||
             !std::ranges::all_of(
                 samples, [&](const Terms& terms) { return explains(tilt, terms, reversible); });
    });
    // Errors fall as 1/√n, and the coefficient may be two errors larger than it seems.
    const bool within_reach = std::ranges::any_of(candidates, [&](const Tilt& tilt) {
      return (1 / relative_error(tilt) + 2) *
                 std::sqrt(static_cast<double>(most) / static_cast<double>(n)) >
             1 / acceptable;
    });
    if (is_known_to(aim) || !within_reach || 2 * n > most) break;
    try {
      samples = grow(2 * n);
    } catch (const OutOfBudget&) {
      if (!is_known_to(acceptable)) throw;
      break;
    }
  }
  if (is_known_to(acceptable)) {
    report(finding, candidates[0], *find(samples[0], candidates[0].term));
  }
  return !candidates.empty() && !finding.tilt;
}

}  // namespace bayescheck::judging
