// The secret by which a game, or the editor's server, knows its clients.
#pragma once

#include <random>
#include <string>

namespace bhv::link {

inline std::string random_token() {
  std::random_device random;
  std::string token;
  while (token.size() < 32) token += "0123456789abcdef"[random() % 16];
  return token;
}

// Its time does not tell how much of the token was right. `token` is not empty.
inline bool is_token(std::string_view given, std::string_view token) {
  size_t difference = given.size() ^ token.size();
  for (size_t index = 0; index < given.size(); ++index)
    difference |= uint8_t(given[index] ^ token[index % token.size()]);
  return difference == 0;
}

}  // namespace bhv::link
