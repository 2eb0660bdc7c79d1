#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/protocol/protocol.hpp>

#include <map>

namespace bayescheck::protocol {
namespace {

using namespace judging;

class SavedReplies {
 public:
  SavedReplies(const std::vector<std::string>& patterns, Index count) : count_(count) {
    for (const std::string& pattern : patterns) {
      std::ranges::move(matching_files(pattern), std::back_inserter(names_));
    }
  }

  void read(const Fields& reply) {
    const std::optional<std::string> line = next_line();
    if (!line) {
      refuse("--replies",
             "there are {} replies, but --draws says that there must be {}. Fits that crashed may "
             "be the hard ones, so make the missing ones again, with their own seeds",
             places_.size(), count_);
    }
    const JsonValue json = parse_reply(*line, place_);
    const Json seed = json.unboxed("seed").tree();
    json["seed"].demand(seed.is_number(), "a number");
    if (const auto [first, is_new] = places_.try_emplace(seed, place_); !is_new) {
      json.fail(fmt::format("repeats the seed {} of {}", seed.dump(), first->second));
    }
    read_reply(json, {}, reply);
    if (std::ssize(places_) == count_ && next_line()) {
      refuse(place_, "is reply {}, but --draws says that there are {}", count_ + 1, count_);
    }
  }

  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  std::optional<std::string> next_line() {
    while (file_ || !names_.empty()) {
      if (!file_) {
        file_.emplace(names_.front(), SIZE_MAX, most_reply_bytes);
        names_.pop_front();
      }
      for (std::string line; file_->append_line(line); line.clear()) {
        if (line.find_first_not_of(" \t\xEF\xBB\xBF") == std::string::npos) continue;
        place_ = file_->at(file_->lines());
        return line;
      }
      file_.reset();
    }
    return std::nullopt;
  }

  Index count_;
  std::deque<std::string> names_;
  std::optional<InputFile> file_;
  std::string place_;
  std::map<Json, std::string> places_;  // by seed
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
