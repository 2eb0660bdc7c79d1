#include <bayescheck/core/random.hpp>

#include <boost/random/normal_distribution.hpp>

#include <vector>

namespace bayescheck {
namespace {

std::mt19937_64 seeded_engine(std::uint64_t seed, std::string_view name) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                   static_cast<std::uint32_t>(seed >> 32)};
  for (const char letter : name) words.push_back(static_cast<unsigned char>(letter));
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view name) : engine_(seeded_engine(seed, name)) {}

double Random::uniform() {
  return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52;
}

double Random::normal() {
  // std::normal_distribution draws differently under each standard library.
  return boost::random::normal_distribution<double>()(engine_);
}

Vector Random::normal(Index size) {
  Vector draws(size);
  for (double& draw : draws) draw = normal();
  return draws;
}

}  // namespace bayescheck
