#include <bayescheck/io/spool.hpp>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <unistd.h>

namespace bayescheck {
namespace {

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "a temporary file");
}

}  // namespace

Scratch::Scratch(std::string_view text) : file_(std::tmpfile(), &std::fclose) {
  check(file_ != nullptr);
  write(0, std::as_bytes(std::span(text)));
}

std::string Scratch::text() const {
  std::string result(lseek(descriptor(), 0, SEEK_END), '\0');
  read(0, std::as_writable_bytes(std::span(result)));
  return result;
}

void Scratch::read(std::size_t offset, std::span<std::byte> bytes) const {
  check(pread(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
        std::ssize(bytes));
}

void Scratch::write(std::size_t offset, std::span<const std::byte> bytes) {
  errno = ENOSPC;  // the cause of a short write, which sets none
  check(pwrite(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
        std::ssize(bytes));
}

void Spool::append(std::span<const double> numbers) {
  constexpr std::size_t most_in_memory = 1 << 22;
  // Pages that are never written take no memory, but a small table need not even map them.
  if (tail_.size() > 1000) tail_.reserve(most_in_memory);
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
