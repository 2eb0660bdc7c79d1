#pragma once

// This library in the form in which the judges take anyone's code.

#include <bayescheck/check/judges.hpp>
#include <bayescheck/filter/kalman.hpp>

namespace bayescheck::subjects {

StateSpace<LinearModel> linear_model(const FilterProblem& problem);
StateSpace<Model> model(const FilterProblem& problem);
TimeSeries data(const FilterProblem& problem);

FilterAnswer answer(const kalman::Filtered& filtered, const std::vector<Gaussian>& smoothed = {});

FilterAnswer kalman_filter(const FilterProblem& problem);
FilterAnswer extended_filter(const FilterProblem& problem);

Matrix pcn(const SamplerProblem& problem);
Matrix random_walk(const SamplerProblem& problem);
Matrix stochastic_ensemble(const AnalysisProblem& problem);
Matrix square_root_ensemble(const AnalysisProblem& problem);
double distance(const DistanceProblem& problem);

}  // namespace bayescheck::subjects
