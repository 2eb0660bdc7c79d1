#include <bayescheck/io/spool.hpp>

#include <algorithm>

namespace bayescheck {

void Spool::append(std::span<const double> numbers) {
  constexpr std::size_t most_in_memory = 1 << 22;
  if (tail_.size() + numbers.size() > most_in_memory) {
    if (!file_) file_.emplace();
    file_->write(filed_ * sizeof(double), std::as_bytes(std::span(tail_)));
    filed_ = size();
    tail_.clear();
  }
  tail_.insert(tail_.end(), numbers.begin(), numbers.end());
}

void Spool::truncate(Index size) {
  filed_ = std::min(filed_, size);
  tail_.resize(size - filed_);
}

Matrix Spool::read(Index first, Index rows, Index columns) const {
  Matrix result(rows, columns);
  const Index from_file = std::clamp<Index>(filed_ - first, 0, result.size());
  if (from_file > 0) {
    file_->read(first * sizeof(double),
                std::as_writable_bytes(std::span(result.data(), from_file)));
  }
  if (from_file < result.size()) {
    std::copy_n(tail_.begin() + (first + from_file - filed_), result.size() - from_file,
                result.data() + from_file);
  }
  return result;
}

}  // namespace bayescheck
