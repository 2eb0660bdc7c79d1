#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bayescheck {

/// Bad usage or input. The message names the cause and the place.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

/// Creates the folders above the file. The file appears whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace bayescheck
