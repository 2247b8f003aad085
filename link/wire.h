// The messages of the debug link. Each is its size in 32 bits, its type in a byte, and fields. A field is its
// size in 32 bits and its bytes. Sizes are little-endian, and numbers in fields are decimal. An agent is
// given by its spawn number.
//
// The game answers each request with one Reply, in order. The other messages of the game can come at any
// time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bhv::link {

inline constexpr std::string_view kProtocol = "bhv link 1";
inline constexpr uint32_t kTicksBetweenKeyFrames = 600;

// Beside a request stand its fields, and after the arrow those of its reply.
enum class Type : uint8_t {
  Hello,           // kProtocol, the token
  ListAgents,      // what to search for -> how many match; then number, kind, name and activity for some
  Watch,           // agents -> the name of each
  SetBreakpoints,  // kind, subject, agent or 0, and condition for each -> what is wrong with each, or ""
  Pause,
  Resume,
  Step,
  Change,  // kind, agent, name, key, value; see changes.h
  Reload,  // bytecode -> the resets
  Survey,  // 1 or 0 -> section, label and number for each row; see survey.h

  Reply,      // what went wrong or "", and then the results
  Recording,  // the next bytes of a .bhvr file with the watched agents
  Stopped,    // the agent at a breakpoint or 0, and the breakpoint's index
  Running,
  Selected,  // an agent
};
inline constexpr Type kLastType = Type::Selected;

struct Message {
  Type type = Type::Hello;
  std::vector<std::string> fields;

  // These give "" and 0 for a field that is missing or is no number.
  std::string_view text(size_t index) const {
    return index < fields.size() ? fields[index] : std::string_view();
  }
  uint32_t number(size_t index) const;
};

void append(const Message& message, std::string& bytes);

// Cuts messages out of a stream that need not be trusted.
class MessageReader {
 public:
  static constexpr size_t kLargestMessage = size_t{64} << 20;

  void add(std::string_view bytes) { bytes_ += bytes; }
  // Nothing if the next message has not arrived in full, or if the stream is broken.
  std::optional<Message> take(size_t largest = kLargestMessage);
  bool is_broken() const { return is_broken_; }

 private:
  std::string bytes_;
  size_t taken_ = 0;
  bool is_broken_ = false;
};

}  // namespace bhv::link
