#include <bayescheck/transport/wasserstein.hpp>

#include <cstdio>

int main() {
  using bayescheck::Gaussian;
  std::printf("%g\n", bayescheck::wasserstein(Gaussian(0, 1), Gaussian(3, 25), 2));
}
