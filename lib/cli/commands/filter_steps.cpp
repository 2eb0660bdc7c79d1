#include "filter_steps.hpp"

#include <bayescheck/core/text.hpp>
#include <bayescheck/io/json/json.hpp>

#include <fmt/format.h>

#include <ostream>

namespace bayescheck::cli {
namespace {

constexpr Index block_steps = 256;
constexpr std::array prefixes{"", "smoothed_"};

}  // namespace

void Track::add(const Estimates& stretch) {
  const Index end = stretch.first + stretch.means.cols();
  if (backwards_ ? end == steps_ : stretch.first == 0) numbers_.truncate(0);
  if (end <= first_) return;
  states_ = stretch.means.rows();
  entries_ = stretch.covariances.rows();
  outputs_ = stretch.white.rows();
  Matrix all(2 * states_ + entries_ + outputs_, stretch.means.cols());
  all << stretch.means, stretch.sds, stretch.covariances, stretch.white;
  Matrix kept = all.rightCols(end - std::max(first_, stretch.first));
  if (backwards_) kept.rowwise().reverseInPlace();
  numbers_.append({kept.data(), kept.data() + kept.size()});
}

Estimates Track::read(Index first, Index count) const {
  count = std::min(count, steps_ - first);
  const Index stride = 2 * states_ + entries_ + outputs_;
  Matrix all =
      numbers_.read(stride * (backwards_ ? steps_ - first - count : first - first_), stride, count);
  if (backwards_) all.rowwise().reverseInPlace();
  return {first, all.topRows(states_), all.middleRows(states_, states_),
          all.middleRows(2 * states_, entries_), all.bottomRows(outputs_)};
}

void write_rows(std::ostream& out, const Tracks& tracks, Index first, Index states, bool csv) {
  std::string text = csv ? "step" : "    step";
  const auto add = [&](const std::string& cell) {
    text += csv ? "," + cell : fmt::format(" {:>16}", cell);
  };
  for (std::size_t k = 0; k < tracks.size(); ++k) {
    for (Index i = 1; i <= states; ++i) {
      for (const char* name : {"mean", "sd"}) add(fmt::format("{}{}_{}", prefixes.at(k), name, i));
    }
  }
  for (; first < tracks[0].steps(); first += block_steps, text.clear()) {
    std::vector<Estimates> blocks;
    for (const Track& track : tracks) blocks.push_back(track.read(first, block_steps));
    for (Index t = 0; t < blocks[0].means.cols(); ++t) {
      fmt::format_to(std::back_inserter(text), "\n{:>{}}", first + t + 1, csv ? 1 : 8);
      for (const Estimates& block : blocks) {
        for (Index i = 0; i < states; ++i) {
          for (const double x : {block.means(i, t), block.sds(i, t)}) {
            csv ? void(fmt::format_to(std::back_inserter(text), ",{}", x)) : add(to_text(x, 8));
          }
        }
      }
    }
    out << text;
  }
  out << '\n';
}

void write_members(std::ostream& out, const Tracks& tracks) {
  for (std::size_t k = 0; k < tracks.size(); ++k) {
    for (const bool means : {true, false}) {
      out << '"' << prefixes.at(k) << (means ? "means" : "covs") << "\":[";
      for (Index first = 0; first < tracks[k].steps(); first += block_steps) {
        const Estimates block = tracks[k].read(first, block_steps);
        const Index n = block.means.rows();
        for (Index t = 0; t < block.means.cols(); ++t) {
          out << (first + t > 0 ? "," : "")
              << (means ? encode(Vector(block.means.col(t)))
                        : encode(Matrix(block.covariances.col(t).reshaped(n, n))));
        }
      }
      out << "],";
    }
  }
}

}  // namespace bayescheck::cli
