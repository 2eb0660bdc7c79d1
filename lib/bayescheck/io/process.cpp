#include <bayescheck/io/process.hpp>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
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

std::optional<ProgramOutput> run_program(std::vector<std::string> command, std::string_view input) {
  const std::array streams{Scratch(input), Scratch(), Scratch()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) {
    posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  }
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::nullopt;
  int status = 0;
  const bool succeeded = waitpid(child, &status, 0) == child && status == 0;
  return ProgramOutput{succeeded, streams[1].text(), streams[2].text()};
}

}  // namespace bayescheck
