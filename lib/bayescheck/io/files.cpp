#include <bayescheck/io/files.hpp>

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace bayescheck {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
  return {errno, std::generic_category()};
}

std::error_code write_in_place(const fs::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return file ? std::error_code() : last_error();
}

std::error_code write_and_rename(const fs::path& path, std::string_view text) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);  // through any link
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return error;
  const fs::path draft =
      target.parent_path() / fmt::format(".bayescheck-{:x}", std::random_device()());
  // A private file stays private, also while its replacement is written.
  std::error_code missing;
  if (const fs::file_status old = fs::status(target, missing); fs::is_regular_file(old)) {
    error = write_in_place(draft, "");
    if (!error) fs::permissions(draft, old.permissions() | fs::perms::owner_write, error);
  }
  if (!error) error = write_in_place(draft, text);
  if (!error) fs::rename(draft, target, error);
  std::error_code ignored;
  fs::remove(draft, ignored);
  return error;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::error_code unknown;  // as for a pipe
  const auto size = fs::file_size(path, unknown);
  if (!unknown && size <= most_bytes) text.reserve(size);
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    text.append(block.data(), file.gcount());
    if (text.size() > most_bytes || (!unknown && size > most_bytes)) {
      throw InputError(
          fmt::format("{}: is larger than the limit of {} MiB", path.string(), most_bytes >> 20));
    }
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), last_error().message()));
  }
  return text;
}

void write_file(const fs::path& path, std::string_view text) {
  // A device or a pipe, such as /dev/stdout, must not be replaced.
  std::error_code missing;
  const auto error =
      fs::is_other(path, missing) ? write_in_place(path, text) : write_and_rename(path, text);
  if (error) {
    throw InputError(fmt::format("{}: cannot be written: {}", path.string(), error.message()));
  }
}

}  // namespace bayescheck
