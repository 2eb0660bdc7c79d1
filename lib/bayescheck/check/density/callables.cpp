// C++ functions in place of a program.

#include "detail/subject.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bayescheck::judging::density {
namespace {

// The numbers of all quantities, counted through.
double& number_at(Quantities& quantities, Index index) {
  auto quantity = quantities.begin();
  for (; index >= quantity->values.size(); ++quantity) index -= quantity->values.size();
  return quantity->values(index);
}

struct Callables {
  LogPosterior logp;
  Simulator simulator;
  DensityParts parts;
  std::vector<JointDraw> kept{};
  std::vector<std::pair<std::size_t, Index>> varying{};  // a quantity of the data, and its entry

  Simulated simulate(std::uint32_t seed, Index count) {
    Random random(seed);
    kept.clear();
    std::vector<Quantities> params(count);
    for (Quantities& each : params) each = kept.emplace_back(simulator(random)).params;
    return {join_draws(params)};
  }

  Evaluated evaluate(Function function, const Points& points) {
    Evaluated reply{Vector::Constant(std::ssize(points.replicates), not_a_number)};
    auto edit = points.edits.begin();
    auto swap = points.swaps.begin();
    Quantities params;
    Quantities swapped;
    for (Index k = 0; k < reply.values.size(); ++k) {
      const JointDraw& from = kept[points.replicates[k]];
      const bool is_edited = edit != points.edits.end() && edit->point == k;
      const bool is_swapped = swap != points.swaps.end() && swap->point == k;
      params = from.params;
      for (; edit != points.edits.end() && edit->point == k; ++edit) {
        number_at(params, edit->row) = edit->value;
      }
      if (is_swapped) {
        const auto [q, i] = varying[swap++->datum];
        swapped = from.data;
        swapped[q].values(i) = other_value(q, i, points.replicates[k]).value_or(not_a_number);
      }
      try {
        reply.values[k] = function == Function::logprior
                              ? parts.logprior(params)
                              : logp(params, is_swapped ? swapped : from.data);
      } catch (const std::logic_error& error) {
        if (!is_edited) reply.complaint = error.what();
      }
      if (is_edited || is_swapped || std::isfinite(reply.values[k])) continue;
      for (const auto& [name, values] : from.data) {
        if (!(values.array().abs() > 1e150).any()) continue;
        throw Malformed("the simulator's " + name + " overflows. Use a narrower prior");
      }
    }
    return reply;
  }

  [[nodiscard]] Quantities gradients() const {
    std::vector<Quantities> all;
    for (const auto& [params, data] : kept) all.push_back(parts.gradient(params, data));
    return join_draws(all);
  }

  // From the next replicate in which it differs.
  [[nodiscard]] std::optional<double> other_value(std::size_t q, Index i, std::size_t from) const {
    for (std::size_t k = 1; k < kept.size(); ++k) {
      const double value = kept[(from + k) % kept.size()].data[q].values(i);
      if (std::abs(value - kept[from].data[q].values(i)) > 0) return value;
    }
    return std::nullopt;
  }

  Names varying_data() {
    Names names;
    varying.clear();
    for (std::size_t q = 0; q < kept[0].data.size(); ++q) {
      const Quantity& first = kept[0].data[q];
      const auto is_alike = [&](const JointDraw& other) {
        return q < other.data.size() && other.data[q].values.size() == first.values.size();
      };
      if (!std::ranges::all_of(kept, is_alike)) continue;
      for (Index i = 0; i < first.values.size(); ++i) {
        if (!other_value(q, i, 0)) continue;
        varying.emplace_back(q, i);
        names.push_back(first.values.size() == 1 ? first.name
                                                 : fmt::format("{}[{}]", first.name, i + 1));
      }
    }
    return names;
  }
};

}  // namespace

Requests local_requests(const LogPosterior& logp, const Simulator& simulate,
                        const DensityParts& parts) {
  const auto own = std::make_shared<Callables>(Callables{logp, simulate, parts});
  return {std::bind_front(&Callables::simulate, own), std::bind_front(&Callables::evaluate, own),
          std::bind_front(&Callables::gradients, own),
          std::bind_front(&Callables::varying_data, own)};
}

}  // namespace bayescheck::judging::density
