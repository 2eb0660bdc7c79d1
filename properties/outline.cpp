// The text of the report: what it shows first, each subject's notation, and the map of the sources.

#include <bayescheck/suite/declaration.hpp>

namespace bayescheck {
namespace {

const char* const abstract =
    "This report checks the theory of Bayesian computation by running it. Each claim is a theorem "
    "or a counterexample, worked through a small numerical library and compared with an answer "
    "that is known by another route. The theory of stability is from a paper by L. Cao, and the "
    "last section lists the sources.";

const std::vector<Outline::Headline> headlines{
    {"Darcy.TwoPointPriorsAreSquareRoot", "How far a posterior moves depends on the kind of prior",
     "A pressure is measured in a rock of two layers, and the prior for their permeabilities is "
     "moved by a Wasserstein distance W. If the prior is Gaussian, the posterior moves by a "
     "distance W' in proportion to W, as Cao's theorem promises. If it has two points, W' falls "
     "only like √W: a prior that is a million times better gives a posterior that is only a "
     "thousand times better."},
    {"Pcn.InvariantInLaw", "The pCN sampler keeps its posterior at every step size",
     "The prior N(0, 1) and one observation of 0 with unit noise give the posterior N(0, 1/2). "
     "Chains of the preconditioned Crank–Nicolson sampler that start from this law still have it "
     "after one step and after many."},
    {"Kalman.GainTendsToOneOverT", "The Kalman gain for a fixed state falls like 1/t",
     "A constant is measured again and again, with the noise variance R and the prior variance P₀. "
     "The filter gives measurement t the weight K_t = 1/(t + R/P₀), so its estimate tends to the "
     "mean of the data."}};

const std::vector<Outline::Rung> ladder{
    {"1. Continuity",
     "W' → 0 as ν tends to one fixed μ",
     {"Stability.Continuity"},
     {{"the likelihood is continuous,", {"Stability.NeedsAContinuousLikelihood"}},
      {"and bounded.", {"Uniform.NeedsBoundedLikelihood"}}}},
    {"2. Uniform continuity",
     "W' → 0 with W, for a whole class of priors at once",
     {"Stability.UniformModulus"},
     {{"the likelihood is also uniformly continuous on balls,", {"Uniform.NeedsUniformContinuity"}},
      {"the priors' p-th moments have uniformly small tails,",
       {"Uniform.NeedsUniformIntegrability"}},
      {"and their evidence is at least ζ > 0.", {"Uniform.NeedsEvidenceBound"}}}},
    {"3. Hölder",
     "W' ≲ W^α, with α = min(β/p, 1 − p/q)",
     {"Stability.HolderBound", "Stability.HolderRate"},
     {{"the likelihood is also β-Hölder,", {"Holder.RegularityExponentIsSharp"}},
      {"with one constant for all of space,", {"Holder.LocalLipschitzIsNotEnough"}},
      {"and the priors have bounded moments of an order q > p.", {"Holder.TailExponentIsSharp"}}}},
    {"4. Lipschitz",
     "W' ≤ C_stab·W, for p > 1",
     {"Stability.LipschitzBound", "Stability.LipschitzRate"},
     {{"the potential is K-Lipschitz,", {"Lipschitz.NeedsALipschitzPotential"}},
      {"it varies by at most M under each prior,", {"Lipschitz.NeedsBoundedOscillation"}},
      {"and, in place of moments, the priors have a Poincaré constant C.",
       {"Lipschitz.FailsWithoutPoincare", "Lipschitz.NeedsThePoincareTerm",
        "Lipschitz.MomentsDoNotGivePoincare"}}}}};

const std::vector<Outline::Subject> subjects{
    {"Stability of the posterior",
     {"Stability"},
     "A prior is often only an approximation: it is discretised, estimated or learned. How much of "
     "its error reaches the posterior? Two priors μ and ν meet the same likelihood L = e^(−Φ), "
     "where Φ is called the potential. Each has the evidence Z = ∫L dμ, and the posterior L·μ/Z. B "
     "is the largest value of L, and ζ is a lower bound on both evidences.\n"
     "Errors are measured by the Wasserstein distance of an order p ≥ 1: the p-th root of the "
     "least mean p-th power of the distance that mass must travel to turn one law into the other. "
     "W is that distance between the priors, and W' between their posteriors; W₁ and W₂ name the "
     "order. A prior has the Poincaré constant C if no function deviates from its mean by more "
     "than C times the norm of its gradient. A Gaussian has one, but a prior in separate parts has "
     "none.\n"
     "The hypotheses and exponents are Cao's. The constants, such as C_stab and γ_p = 2^(|1 − "
     "2/p|), and the instances are this project's own. An almost flat likelihood attains the first "
     "term of each bound, whatever the rest may be. So a search looks for the case that uses the "
     "largest share of each term. A share above 0 shows that the bound is false without that term, "
     "and one above 1 would break the bound. A search is evidence, and no proof. “Darcy” "
     "is the flow problem of the third section.",
     ladder},
    {"Why each hypothesis is needed",
     {"Uniform", "Holder", "Lipschitz"},
     "Each counterexample drops one hypothesis of the ladder above, and shows the predicted "
     "failure. W is the Wasserstein distance of order p between two priors, and W' that between "
     "their posteriors. Most priors here are two atoms, one of them light or far away, and n is "
     "the index of a sequence of them. A slope is that of a log–log plot, so the slope 1/2 is a "
     "square root."},
    {"An example: flow through two layers",
     {"Darcy"},
     "Water flows through two layers with the permeabilities κ(x₁) and κ(x₂), where κ(s) = 3/2 + "
     "tanh(s)/2. The pressure between them, G(x), is observed as 0.55 with Gaussian noise of the "
     "sd σ, which is 0.15 unless stated. The unknown is x, and the prediction is Q = κ(x₁).\n"
     "The Gaussian prior is the law of Z·(e + h·n), for a standard normal Z and the unit vectors e "
     "and n along (1, −1) and (1, 1). It lies on a line that turns with h, and its distance W₂ "
     "from the prior at h = 0 is h. The two-point prior has equal atoms at h·e and e. W' is the "
     "distance W₂ between posteriors, and C_stab the constant of the Lipschitz bound. Cao's paper "
     "gives six figures for this problem; the set-up was inferred from them."},
    {"Distances between laws",
     {"Transport", "Divergences"},
     "All of the above rests on computing W_p. On a line, the optimal plan pairs quantiles in "
     "order. Between point clouds it solves a linear programme, whose dual solution is a "
     "certificate that no plan is cheaper. Between Gaussians there is a formula.\n"
     "Total variation TV, the Hellinger distance H and the Kullback–Leibler divergence KL compare "
     "masses point by point, and ignore how far apart the points are."},
    {"Sampling in function space",
     {"Pcn", "RandomWalk"},
     "The posterior is a Gaussian prior N(m, C) times e^(−Φ), where the potential Φ is the "
     "negative log-likelihood. From the state u, with a step size β and a draw ξ from N(0, C), the "
     "random walk proposes v = u + βξ. The preconditioned Crank–Nicolson sampler, pCN, proposes v "
     "= m + √(1 − β²)·(u − m) + βξ. That keeps the prior, so it accepts with the probability "
     "min(1, e^(Φ(u)−Φ(v))) in any dimension.\n"
     "The scalar problem has the prior N(0, 1) and Φ = u²/2, so its posterior is N(0, 1/2). In "
     "function space, mode j of the prior has the variance 2⁻ʲ. The flow is the joint law of u and "
     "v, and its statistic over n modes is fₙ = (1/n)·Σ 2ʲ(vⱼ² − uⱼ²)."},
    {"Least squares and the Kalman filter",
     {"LeastSquares", "Kalman"},
     "A state moves as x' = F·x + N(0, Q), and is observed as y = H·x + N(0, R). The Kalman filter "
     "carries its mean m and covariance P through time. The innovation ν = y − H·m has the "
     "covariance S = HPHᵀ + R, and moves the mean by K·ν, where K = PHᵀS⁻¹ is the gain. A smoother "
     "also uses later data. Recursive least squares is the case of a state that stands still."},
    {"Nonlinear filters",
     {"Grid", "Extended", "Variational", "Ensemble"},
     "When the dynamics or the observation h(x) are not linear, the posterior is not Gaussian. In "
     "one dimension the Bayesian recursion can be followed on a grid, and is the reference here. "
     "The extended filter applies the Kalman filter to tangents. The variational smoother searches "
     "for the most probable trajectory.\n"
     "An ensemble filter carries N members through the dynamics, and updates them with the gain K "
     "of their own sample covariance. The stochastic form adds noise to the datum for each member, "
     "and the square-root form adds none. A twin experiment simulates a truth and its data, and "
     "scores the filter by its root mean square error, the RMSE."},
    {"The tests themselves",
     {"ExactTests", "Betting", "Calibration", "Density"},
     "The statistical claims above, and the checks of your own code, rest on tests that hold at "
     "any sample size. A test's level α bounds its probability of failing right code. The betting "
     "test stakes a wealth of 1 against scores whose mean should be 0, and rejects when that "
     "wealth reaches 1/α. A method is calibrated if a true parameter from the prior looks like one "
     "more draw from its posterior."}};

const Outline::Source paper{
    "L. Cao, On Prior-to-Posterior Stability in the Wasserstein Metric for Bayesian Inverse "
    "Problems, arXiv:2609.07197",
    {{"§1, §1.1",
      "Approximate priors; W_p bounds the errors in a mean and an sd for p ≥ 2",
      {"Stability.ApproximatePriors", "Stability.QuantityOfInterest",
       "Stability.SpreadNeedsOrderTwo"}},
     {"§1.2",
      "Earlier bounds: from W₂ of the priors to W₁ of the posteriors, and in other metrics",
      {"Stability.MixedMetrics", "Stability.TotalVariation", "Stability.InTheData"}},
     {"§2.1", "Kinds of continuity, and which implies which", {"Stability.KindsOfContinuity"}},
     {"§2.2",
      "Continuity; a Lipschitz bound in a bounded metric, which does not extend",
      {"Stability.Continuity", "Stability.NeedsAContinuousLikelihood", "Stability.BoundedMetric",
       "Uniform.BoundedMetricHidesTails"}},
     {"§3.1, A",
      "A coupling of the posteriors from one of the priors",
      {"Stability.ReweightedPlanIsNoCoupling", "Stability.CouplingEstimate"}},
     {"§3.2", "Uniform stability", {"Stability.UniformModulus"}},
     {"§3.3",
      "Each of its four hypotheses is needed",
      {"Uniform.NeedsUniformContinuity", "Uniform.NeedsBoundedLikelihood",
       "Uniform.NeedsUniformIntegrability", "Uniform.NeedsEvidenceBound"}},
     {"§4",
      "Hölder stability; no Lipschitz bound follows for p > 1",
      {"Stability.HolderBound", "Stability.HolderRate", "Lipschitz.FailsWithoutPoincare"}},
     {"§4.1",
      "Both branches of the exponent are sharp; local regularity is not enough",
      {"Holder.TailExponentIsSharp", "Holder.RegularityExponentIsSharp",
       "Holder.LocalLipschitzIsNotEnough"}},
     {"§5.1",
      "Poincaré constants, against moments",
      {"Stability.PoincareConstants", "Lipschitz.MomentsDoNotGivePoincare"}},
     {"§5.2",
      "The oscillation of the potential; Laplace noise",
      {"Stability.OscillationBoundsTheUpdate", "Stability.LaplaceOscillation"}},
     {"§5.3",
      "Lipschitz stability; generated priors",
      {"Stability.LipschitzBound", "Stability.LipschitzRate", "Lipschitz.NeedsALipschitzPotential",
       "Lipschitz.NeedsThePoincareTerm", "Stability.Pushforward"}},
     {"§5.4",
      "Gaussian priors and noise, also when the priors are mutually singular",
      {"Stability.GaussianNoise", "Stability.SingularGaussians"}},
     {"§6.1", "The Darcy problem", {"Darcy.MeetsTheHypotheses", "Pcn.DarcyPosterior"}},
     {"§6.2",
      "Its linear rate for Gaussian priors, and the errors in a prediction",
      {"Darcy.PublishedFigures", "Darcy.GaussianPriorsAreLinear", "Darcy.QuantityErrors"}},
     {"§6.3, C.3",
      "Its square-root rate for two-point priors",
      {"Darcy.TwoPointPriorsAreSquareRoot", "Stability.SamplesFollowASquareRoot"}},
     {"§7",
      "Unbounded potentials are not covered; the condition numbers here go beyond the paper",
      {"Lipschitz.NeedsBoundedOscillation", "Stability.ConditionNumber",
       "Stability.QuantityCondition"}},
     {"B",
      "Centring, the dual criterion of Lemma B.2, and the curve of tilted posteriors",
      {"Stability.Centering", "Stability.DualCriterion", "Stability.TiltedCurve"}},
     {"C.1", "The constant can be far too large", {"Darcy.BoundIsConservative"}},
     {"C.2",
      "How the posterior distance is computed",
      {"Darcy.MonotoneCouplingIsOptimal", "Darcy.GridRefinement"}}}};

const Outline::Source pcn_examples{
    "Function-space pCN and invariant posterior kernels: Examples and Counterexamples",
    {{"First proof",
      "A Gaussian series with the eigenvalues 2⁻ʲ converges",
      {"Pcn.PriorSeriesConverges"}},
     {"", "The sets and kernels are measurable, which no computation can check"},
     {"",
      "The random walk's flow and its reverse are mutually singular",
      {"RandomWalk.FlowsAreSingular", "RandomWalk.AcceptanceCollapses"}},
     {"", "The flow of pCN equals its reverse", {"Pcn.ProposalFlowIsSymmetric"}},
     {"Second proof", "The scalar problem has the posterior N(0, 1/2)", {"Pcn.ConjugatePosterior"}},
     {"", "The acceptance rule of pCN", {"Pcn.DetailedBalance", "Pcn.AcceptanceRate"}},
     {"",
      "That posterior is invariant for every β in [0, 1]",
      {"Pcn.InvariantByQuadrature", "Pcn.InvariantInLaw"}}}};

const Outline::Source lecture{
    "R. L. Nowack, Recursive Least Squares, Kalman Filtering and Data Assimilation, Purdue EAS "
    "657, Lecture 10A",
    {{"(1) to (3)", "Weighted least squares, and its covariance", {"LeastSquares.Longley"}},
     {"(4), (5), (6)",
      "Independent new data update an estimate, without the old data",
      {"LeastSquares.RecursiveEqualsBatch", "Kalman.NeedsIndependentData"}},
     {"(5b), (5c)", "The gain and the innovation", {"LeastSquares.GainTimesInnovation"}},
     {"Tomography", "An earlier result acts as a prior", {"LeastSquares.OldResultActsAsPrior"}},
     {"The car", "GPS and dead reckoning are better together", {"Kalman.TracksACar"}},
     {"The filter",
      "Dynamics and data form one least-squares system",
      {"Kalman.MatchesStackedLeastSquares"}},
     {"Its flavours",
      "Tangents, and sample covariances",
      {"Extended.ReducesToKalman", "Ensemble.SquareRootIsExact"}},
     {"Weather",
      "Chaos limits a forecast, and assimilation tracks the truth",
      {"Ensemble.ChaosLimitsForecasts", "Ensemble.Lorenz96"}}}};

const Outline::Source slides{
    "Lecture slides on sequential estimation and the ensemble Kalman filter",
    {{"3",
      "Variational methods need derivatives, and find only a mode",
      {"Variational.MissesAThreshold", "Variational.FindsOneMode"}},
     {"4 to 6", "The Bayesian recursion of propagation and update", {"Grid.MatchesKalman"}},
     {"7, 8",
      "For linear Gaussian models it is the Kalman filter",
      {"Kalman.MatchesBatchConditioning", "Kalman.InnovationsAreWhite"}},
     {"9, 10",
      "For a fixed state the gain nears 1/t, and the estimate the sample mean",
      {"Kalman.GainTendsToOneOverT", "Kalman.EstimateTendsToSampleMean",
       "Kalman.ProcessNoiseStopsTheDecay"}},
     {"11",
      "The extended filter suits weak nonlinearity, but can be unstable",
      {"Extended.ReducesToKalman", "Extended.Diverges"}},
     {"12", "Members carry any law through the dynamics", {"Ensemble.PropagatesAnyLaw"}},
     {"13",
      "Their update assumes a Gaussian",
      {"Ensemble.ConvergesAtRootN", "Ensemble.PlateausWhenNotGaussian"}},
     {"14, 15", "An ensemble spreads until each update", {"Ensemble.SpreadsThenContracts"}},
     {"2, 16 to 23",
      "The soil-moisture study, here on synthetic data; the filter underestimates its error",
      {"Ensemble.SoilMoisture", "Ensemble.UnderestimatesItsError"}},
     {"1, 24", "The outline, and a summary of the above"}}};

const Registration outline(Outline{
    abstract, headlines, subjects, {paper, pcn_examples, lecture, slides}});

}  // namespace
}  // namespace bayescheck
