#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bayescheck {

/// Bad usage or input. The message names the cause and the place.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws an InputError that reads "place: message".
template <typename... Values>
[[noreturn]] void refuse(std::string_view place, fmt::format_string<Values...> message,
                         Values&&... values) {
  throw InputError(
      fmt::format("{}: {}", place, fmt::format(message, std::forward<Values>(values)...)));
}

/// The file of this name, or if there is none, those that match it as a shell's pattern.
std::vector<std::string> matching_files(const std::string& name);

/// Reads a file as it goes, and refuses one that is larger than the limit. Views last until the
/// next call.
class InputFile {
 public:
  /// The name "-" stands for standard input.
  InputFile(std::string name, std::size_t most_bytes, std::size_t longest_line = 1 << 20);
  static InputFile from_text(std::string name, std::string text);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t lines() const { return lines_; }  ///< read so far
  [[nodiscard]] std::string at(std::size_t line) const;

  std::string_view peek(std::size_t bytes);  ///< fewer at the end of the file
  std::string_view take(std::size_t bytes);  ///< exactly so many

  /// A line of text, without its LF, CRLF or CR. Returns false at the end.
  bool append_line(std::string& text);

 private:
  InputFile() = default;
  void check(bool succeeded, std::size_t bytes) const;

  std::string name_;
  std::size_t most_bytes_ = 0;
  std::size_t longest_line_ = 1 << 20;
  std::size_t bytes_ = 0;
  std::size_t lines_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
  std::string buffer_;
  std::size_t at_ = 0;
};

std::string read_file(const std::filesystem::path& name, std::size_t most_bytes);

using Writer = std::function<void(std::ostream&)>;

std::vector<int> open_descriptors();

/// A device, a pipe, or a file that this process was given open, such as /dev/stdout.
bool is_stream(const std::filesystem::path& path);

/// A stream is appended to. Any other file appears whole or not at all, with the folders above it.
void write_file(const std::filesystem::path& path, const Writer& write);
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace bayescheck
