#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/protocol/protocol.hpp>
#include <bayescheck/io/spool.hpp>

#include <map>

namespace bayescheck::protocol {
namespace {

using namespace judging;

// A file may have been sorted by anything. The order of the seeds was fixed before the fits, so the
// bets may take them in that order as if they were live.
class SavedReplies {
 public:
  SavedReplies(const std::vector<std::string>& patterns, Index count) {
    for (const std::string& pattern : patterns) {
      for (const std::string& name : matching_files(pattern)) {
        InputFile file(name, SIZE_MAX, most_reply_bytes);
        for (std::string line; file.append_line(line); line.clear()) {
          if (line.find_first_not_of(" \t\xEF\xBB\xBF") == std::string::npos) continue;
          if (std::ssize(lines_) == count) {
            refuse(file.at(file.lines()), "is reply {}, but --draws says that there are {}",
                   count + 1, count);
          }
          keep(line, file.at(file.lines()));
        }
      }
    }
    if (std::ssize(lines_) == count) return;
    refuse("--replies",
           "there are {} replies, but --draws says that there must be {}. Fits that crashed may "
           "be the hard ones, so make the missing ones again, with their own seeds",
           lines_.size(), count);
  }

  void read(const Fields& reply) {
    const Line line = std::move(lines_.extract(lines_.begin()).mapped());
    std::string text(line.size, ' ');
    copy_.read(line.offset, std::as_writable_bytes(std::span(text)));
    place_ = line.place;
    read_reply(parse_reply(text, place_), {}, reply);
  }

  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  struct Line {
    std::string place;
    std::size_t offset, size;
  };

  void keep(const std::string& text, const std::string& place) {
    const JsonValue json = parse_reply(text, place);
    const Json seed = json.unboxed("seed").tree();
    json["seed"].demand(seed.is_number(), "a number");
    if (const auto [first, is_new] = lines_.try_emplace(seed, Line{place, bytes_, text.size()});
        !is_new) {
      json.fail(fmt::format("repeats the seed {} of {}", seed.dump(), first->second.place));
    }
    copy_.write(std::exchange(bytes_, bytes_ + text.size()), std::as_bytes(std::span(text)));
  }

  Scratch copy_;
  std::size_t bytes_ = 0;
  std::map<Json, Line> lines_;  // by seed
  std::string place_;
};

}  // namespace

Program saved(const std::vector<std::string>& files, Index count) {
  const auto replies = std::make_shared<SavedReplies>(files, count);
  const auto read = [=](const Fields& reply) {
    try {
      replies->read(reply);
    } catch (const InputError& error) {
      throw BrokenSubject(error.what());
    }
  };
  return {.send = [=](const Fields& /*request*/) { return read; },
          .saved_at = [=] { return replies->place(); }};
}

}  // namespace bayescheck::protocol
