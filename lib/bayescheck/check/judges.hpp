#pragma once

// The list of judges; docs/checking.md is the guide. Each line brings a judge's functions, and
// gives the program its `check` command.

#include <bayescheck/check/calibration/judge.hpp>
#include <bayescheck/check/density/judge.hpp>
#include <bayescheck/check/distance/judge.hpp>
#include <bayescheck/check/draws/judge.hpp>
#include <bayescheck/check/ensemble/judge.hpp>
#include <bayescheck/check/filter/judge.hpp>
#include <bayescheck/check/kernel/judge.hpp>
#include <bayescheck/check/model/judge.hpp>
#include <bayescheck/check/resampler/judge.hpp>
#include <bayescheck/check/sampler/judge.hpp>
