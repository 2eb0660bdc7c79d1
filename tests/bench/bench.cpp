// Our side of one workload. compare.py writes the inputs as .npy files in the current folder, and
// reads the time and the answer from Google Benchmark's JSON.

#include <bayescheck/core/dense.hpp>
#include <bayescheck/filter/ensemble.hpp>
#include <bayescheck/filter/kalman.hpp>
#include <bayescheck/io/table/roles.hpp>
#include <bayescheck/mcmc/pcn.hpp>
#include <bayescheck/transport/wasserstein.hpp>

#include <benchmark/benchmark.h>

namespace bayescheck {
namespace {

// With one column for each row of the array.
Matrix load(const std::string& name) {
  return table::Roles(table::read(name + ".npy", {.wide = true}), {}).points();
}

void transport(benchmark::State& state) {
  const DiscreteMeasure a(load("x"), load("a").transpose());
  const DiscreteMeasure b(load("y"), load("b").transpose());
  const double p = load("p")(0, 0);
  while (state.KeepRunning()) state.counters["answer"] = wasserstein(a, b, p);
}

// It keeps the mean and the factor of the covariance at every step.
void filter(benchmark::State& state) {
  const LinearModel dynamics(load("F").transpose(), load("Q"));
  const LinearModel observation(load("H").transpose(), load("R"));
  const Matrix values = load("data");
  const TimeSeries data(values.colwise().begin(), values.colwise().end());
  const Index n = dynamics.matrix().rows();
  while (state.KeepRunning()) {
    Matrix history(n, (n + 1) * values.cols());
    kalman::Recursion recursion(Gaussian::standard(n));
    double log_likelihood = 0;
    for (Index t = 0; t < values.cols(); ++t) {
      recursion.predict(dynamics);
      log_likelihood += recursion.update(observation, data[t]);
      history.col((n + 1) * t) = recursion.mean();
      history.middleCols((n + 1) * t + 1, n) = recursion.factor();
    }
    benchmark::DoNotOptimize(history.data());
    state.counters["answer"] = log_likelihood;
  }
}

// Every hundredth state is observed.
void analysis(benchmark::State& state) {
  const Matrix forecast = load("members").transpose();
  const Index data = forecast.rows() / 100;
  const Model observation([=](const Vector& x) -> Vector { return x(Eigen::seqN(0, data, 100)); },
                          Gaussian::standard(data));
  Matrix members;
  while (state.KeepRunning()) {
    state.PauseTiming();
    members = forecast;
    state.ResumeTiming();
    members = ensemble::square_root_update(std::move(members), observation, Vector::Ones(data));
  }
  state.counters["answer"] = members.norm();
}

void chain(benchmark::State& state) {
  const Vector variances = load("variances").transpose();
  const auto steps = static_cast<Index>(load("steps")(0, 0));
  const Gaussian prior = Gaussian::from_spectrum(Vector::Zero(variances.size()), variances);
  const Pcn pcn(prior, [](const Vector& u) { return square(u[0]) / 2; }, 0.5);
  Random random(1);
  Vector u = prior.mean();
  while (state.KeepRunning()) u = pcn.advance(u, random, steps);
  state.counters["answer"] = prior.whiten(u).array().square().mean();
}

BENCHMARK(transport);
BENCHMARK(filter);
BENCHMARK(analysis);
BENCHMARK(chain);

}  // namespace
}  // namespace bayescheck

BENCHMARK_MAIN();
