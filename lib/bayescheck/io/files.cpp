#include <bayescheck/io/files.hpp>
#include <bayescheck/io/process/cleanup.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <fstream>
#include <glob.h>
#include <iostream>
#include <optional>
#include <random>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace bayescheck {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
  return {errno, std::generic_category()};
}

// Unlike fs::equivalent, this knows pipes and sockets too.
std::optional<int> descriptor_writing_to(const fs::path& path) {
  struct stat wanted{};
  if (stat(path.c_str(), &wanted) != 0) return std::nullopt;
  for (const int descriptor : open_descriptors()) {
    struct stat found{};
    if (fstat(descriptor, &found) == 0 && found.st_dev == wanted.st_dev &&
        found.st_ino == wanted.st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return descriptor;
    }
  }
  return std::nullopt;
}

std::error_code append(const fs::path& path, const Writer& write) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  if (file) write(file);
  file.close();
  return file ? std::error_code() : last_error();
}

std::error_code write_to_stream(const fs::path& path, const Writer& write) {
  const std::optional<int> descriptor = descriptor_writing_to(path);
  if (descriptor == STDOUT_FILENO) {
    write(std::cout);
    return std::cout.flush() ? std::error_code() : last_error();
  }
  const std::error_code error = append(path, write);
  if (descriptor) lseek(*descriptor, 0, SEEK_END);  // so its own next write comes after this
  return error;
}

std::error_code write_and_rename(const fs::path& path, const Writer& write) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);  // through any link
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return error;
  const fs::path draft =
      target.parent_path() / fmt::format(".bayescheck-{:x}", std::random_device()());
  const Cleanup cleanup([&] { unlink(draft.c_str()); });
  // A private file stays private, also while its replacement is written.
  std::error_code missing;
  if (const fs::file_status old = fs::status(target, missing); fs::is_regular_file(old)) {
    error = append(draft, [](std::ostream& /*file*/) {});
    if (!error) fs::permissions(draft, old.permissions() | fs::perms::owner_write, error);
  }
  if (!error) error = append(draft, write);
  if (!error) fs::rename(draft, target, error);
  return error;
}

}  // namespace

std::vector<std::string> matching_files(const std::string& name) {
  std::error_code unknown;
  if (fs::exists(name, unknown)) return {name};
  glob_t found{};
  glob(name.c_str(), GLOB_NOCHECK, nullptr, &found);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return files;
}

InputFile::InputFile(std::string name, std::size_t most_bytes, std::size_t longest_line)
    : name_(std::move(name)), most_bytes_(most_bytes), longest_line_(longest_line) {
  std::error_code unknown;  // as for a pipe
  const auto size = fs::file_size(name_, unknown);
  file_.reset(name_ == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(name_.c_str(), "rb"));
  check(file_ != nullptr, unknown ? 0 : size);
}

InputFile InputFile::from_text(std::string name, std::string text) {
  InputFile file;
  file.name_ = std::move(name);
  file.buffer_ = std::move(text);
  return file;
}

std::string InputFile::at(std::size_t line) const {
  return fmt::format("{}, line {}", name_, line);
}

std::string_view InputFile::peek(std::size_t bytes) {
  while (file_ && buffer_.size() - at_ < bytes && std::feof(file_.get()) == 0) {
    buffer_.erase(0, std::exchange(at_, 0));
    std::array<char, 1 << 16> block;
    const std::size_t count = std::fread(block.data(), 1, block.size(), file_.get());
    check(std::ferror(file_.get()) == 0, bytes_ += count);
    buffer_.append(block.data(), count);
  }
  return std::string_view(buffer_).substr(at_, bytes);
}

std::string_view InputFile::take(std::size_t bytes) {
  const std::string_view taken = peek(bytes);
  if (taken.size() < bytes) refuse(name_, "ends before its data do");
  at_ += bytes;
  return taken;
}

bool InputFile::append_line(std::string& text) {
  if (peek(1).empty()) return false;
  ++lines_;
  for (std::string_view piece; !(piece = peek(256)).empty();) {
    const auto* end =
        std::ranges::find_if(piece, [](char c) { return c == '\n' || c == '\r' || c == 0; });
    text += take(end - piece.begin());
    if (text.size() > longest_line_) {
      refuse(at(lines_), "is longer than the limit of {} MiB", longest_line_ >> 20);
    }
    if (end != piece.end()) break;
  }
  const std::string_view ending = peek(3);
  if (ending.starts_with('\0')) {
    refuse(name_, "is neither UTF-8 text nor a .npy array. If it is a spreadsheet, an archive or "
                  "UTF-16, save it as CSV in UTF-8");
  }
  take(ending == "\r\r\n" ? 3 : ending.starts_with("\r\n") ? 2 : ending.empty() ? 0 : 1);
  return true;
}

void InputFile::check(bool succeeded, std::size_t bytes) const {
  if (!succeeded) refuse(name_, "cannot be read: {}", last_error().message());
  if (bytes > most_bytes_) refuse(name_, "is larger than the limit of {} MiB", most_bytes_ >> 20);
}

std::string read_file(const fs::path& name, std::size_t most_bytes) {
  return std::string(InputFile(name, most_bytes).peek(std::string::npos));
}

std::vector<int> open_descriptors() {
  std::vector<int> descriptors;
  std::error_code unknown;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd", unknown)) {
    descriptors.push_back(std::stoi(entry.path().filename()));
  }
  return descriptors;
}

bool is_stream(const fs::path& path) {
  std::error_code missing;
  return fs::is_other(path, missing) || descriptor_writing_to(path);
}

void write_file(const fs::path& path, const Writer& write) {
  std::cout.flush();
  const auto error = is_stream(path) ? write_to_stream(path, write) : write_and_rename(path, write);
  if (error) refuse(path.string(), "cannot be written: {}", error.message());
}

void write_file(const fs::path& path, std::string_view text) {
  write_file(path, [&](std::ostream& file) { file << text; });
}

}  // namespace bayescheck
