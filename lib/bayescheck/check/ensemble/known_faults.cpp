#include "detail.hpp"
#include <bayescheck/core/dense.hpp>

namespace bayescheck::judging {
namespace {

// What an update is made from, which a fault may change.
struct Parts {
  const AnalysisProblem& problem;
  double n = static_cast<double>(problem.members.cols());
  Vector mean = problem.members.rowwise().mean();
  Matrix p = scatter(problem.members, mean);
  Matrix r = problem.R;
  Matrix noise = problem.R;  // the covariance of the perturbations

  [[nodiscard]] Matrix gain() const {
    const Matrix cross = product(p, Matrix(problem.H.transpose()));
    return product(cross, inverse(product(problem.H, cross) + r));
  }

  // The covariance of the members, if the anomalies get this share of the gain.
  [[nodiscard]] Matrix damped(double share) const {
    const Matrix moves = product(product(gain(), problem.H), problem.members);
    return statistics(problem.members - share * moves).cov;
  }
};

struct Fault {
  const char* name;
  void (*change)(Parts&) = nullptr;
  Matrix (*covariance)(const Parts&) = nullptr;  // of a square-root update

  [[nodiscard]] Parts parts(const AnalysisProblem& problem) const {
    Parts result{problem};
    if (change != nullptr) change(result);
    return result;
  }
};

std::vector<Fault> gain_faults() {
  return {
      {"the sample covariance is divided by N in place of N − 1",
       [](Parts& x) { x.p *= (x.n - 1) / x.n; }},
      {"the sample covariance is not divided by N − 1", [](Parts& x) { x.p *= x.n - 1; }},
      {"the anomalies are taken about a stale mean, here 0",
       [](Parts& x) { x.p = scatter(x.problem.members, 0 * x.mean); }},
      {"the gain leaves out R", [](Parts& x) { x.r.setZero(); }},
      {"R is taken for a standard deviation", [](Parts& x) { x.r = x.noise = product(x.r, x.r); }},
      {"only the diagonal of R is used",
       [](Parts& x) { x.r = x.noise = Matrix(x.r.diagonal().asDiagonal()); }},
      {"the rows of R are divided by the variances, in place of both sides by the standard "
       "deviations",
       [](Parts& x) {
         const Vector sd = x.r.diagonal().cwiseSqrt();
         x.r = sd.cwiseInverse().asDiagonal() * x.problem.R * sd.asDiagonal();
       }},
      {"the covariances between states are left out (if that is localisation, use check "
       "calibration)",
       [](Parts& x) { x.p = Matrix(x.p.diagonal().asDiagonal()); }}};
}

std::vector<Fault> spread_faults() {
  return {{"the anomalies are not updated", nullptr, [](const Parts& x) { return x.p; }},
          {"the anomalies are updated with the full gain, and the observations are not perturbed",
           nullptr, [](const Parts& x) { return x.damped(1); }},
          {"the anomalies are updated with half the gain, which only approximates a square root "
           "(if that is meant, use check calibration)",
           nullptr, [](const Parts& x) { return x.damped(0.5); }},
          {"the anomalies are scaled by √N in place of √(N − 1)", nullptr,
           [](const Parts& x) -> Matrix {
             return (x.p - product(product(x.gain(), x.problem.H), x.p)) * x.n / (x.n - 1);
           }}};
}

// The failing case must be answered, and then the witnesses whose numbers are of a usual size.
template <typename Ask>
std::string sole_fit(std::vector<Fault> faults, const Inquiry& inquiry, const Ask& ask) {
  std::erase_if(faults, std::not_fn(ask(inquiry.which)));
  std::vector<Case> witnesses = inquiry.ordinary_witnesses();
  std::erase_if(witnesses, [](const Case& witness) { return has_tag(witness.tags, tag::units); });
  return confirm(faults, witnesses, inquiry.budget, ask);
}

}  // namespace

std::string known_square_root_fault(const Analysis& analysis, bool mean_is_right, double tolerance,
                                    Inquiry& inquiry) {
  return sole_fit(mean_is_right ? spread_faults() : gain_faults(), inquiry, [&](const Case& which) {
    const auto problem = problem_of<AnalysisProblem>(which);
    return [=, observed = statistics(ask(analysis, problem, inquiry.random))](const Fault& fault) {
      const Parts x = fault.parts(problem);
      if (fault.covariance != nullptr) {
        const Matrix cov = fault.covariance(x);
        return !compare("", observed.cov, cov, covariance_scales(cov), tolerance);
      }
      const Vector move = product(x.gain(), problem.y - product(problem.H, x.mean));
      return !compare("", observed.mean, x.mean + move, mean_scales(x.mean, x.p) + move.cwiseAbs(),
                      tolerance);
    };
  });
}

// A fault fits if the updates pass the bets against an update that has it.
std::string known_stochastic_fault(const Analysis& analysis, double tolerance, Inquiry& inquiry) {
  std::vector<Fault> faults = gain_faults();
  faults.push_back({"the perturbations are multiplied by R, in place of its square root",
                    [](Parts& x) { x.noise = product(x.r, x.r); }});
  faults.push_back(
      {"the perturbations are not scaled by R", [](Parts& x) { x.noise.setIdentity(); }});
  faults.push_back({"the perturbations have only the diagonal of R",
                    [](Parts& x) { x.noise = Matrix(x.r.diagonal().asDiagonal()); }});
  faults.push_back({""});  // a fault too small to tell from none gets no name
  return sole_fit(faults, inquiry, [&](const Case& which) {
    const auto problem = problem_of<AnalysisProblem>(which);
    const Index size = problem.members.cols();
    Cost cost = cost_of(problem);
    std::vector<Matrix> updates;
    inquiry.budget.spend(16 + 2000 / size, cost, [&](Index /*one*/) {
      updates.push_back(ask(analysis, problem, inquiry.random));
    });
    return [=](const Fault& fault) {
      const Parts x = fault.parts(problem);
      const Matrix gain = x.gain();
      if (!gain.allFinite()) return false;
      Perturbations perturbations({problem.members, problem.H, x.noise, problem.y}, gain,
                                  tolerance);
      return perturbations.fit(updates);
    };
  });
}

}  // namespace bayescheck::judging
