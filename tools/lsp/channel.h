// Messages over the standard input and output, each after a header that gives its length.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bhv::lsp {

class Channel {
 public:
  // Waits for the next message, and gives nothing at the end of the input. After a header without a usable
  // length it throws Refusal, and the next call goes on at the next header.
  std::optional<std::string> receive();
  // Whether the client has sent something that is still to be received.
  bool has_input() const;

  void send(std::string_view message);

 private:
  bool read_more();
  // Drops the input up to the end of the mark, and gives what stood before it.
  std::optional<std::string> take_through(std::string_view mark);

  std::string input_;
  bool is_closed_ = false;
};

// Puts U+FFFD in place of each invalid byte and each escaped half of a surrogate pair. An editor's buffer can
// hold those, and a JSON parser would refuse the whole message.
std::string with_valid_unicode(std::string_view json);

// For the editor's log.
void log(std::string_view message);

}  // namespace bhv::lsp
