#include "runtime/program/spelling.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace bhv::runtime {
namespace {

// An id vouches for the types of the values that a game passes, and a program is not trusted. So it must be
// hard to find a second declaration with the same id. This is SipHash-2-4 by Aumasson and Bernstein, with a
// key of zeros.
class SipHash {
 public:
  void add(uint8_t byte) {
    word_ |= uint64_t{byte} << size_ % 8 * 8;
    if (++size_ % 8 == 0) absorb();
  }

  uint64_t finish() {
    word_ |= size_ << 56;
    absorb();
    v_[2] ^= 0xFF;
    mix(4);
    return v_[0] ^ v_[1] ^ v_[2] ^ v_[3];
  }

 private:
  void absorb() {
    v_[3] ^= word_;
    mix(2);
    v_[0] ^= word_;
    word_ = 0;
  }

  void mix(int rounds) {
    for (; rounds > 0; --rounds) {
      v_[0] += v_[1];
      v_[2] += v_[3];
      v_[1] = std::rotl(v_[1], 13) ^ v_[0];
      v_[3] = std::rotl(v_[3], 16) ^ v_[2];
      v_[0] = std::rotl(v_[0], 32) + v_[3];
      v_[2] += v_[1];
      v_[1] = std::rotl(v_[1], 17) ^ v_[2];
      v_[3] = std::rotl(v_[3], 21) ^ v_[0];
      v_[2] = std::rotl(v_[2], 32);
    }
  }

  uint64_t v_[4] = {0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573};
  uint64_t word_ = 0;
  uint64_t size_ = 0;
};

bool is_at_end(const char* text) {
  if (*text != '(') return *text == '\0';
  text = skip_spaces(text + 1);
  return *text == ')' && *skip_spaces(text + 1) == '\0';
}

}  // namespace

const char* skip_spaces(const char* text) {
  while (*text == ' ' || *text == '\t') ++text;
  return text;
}

bool is_spelled_like(const char* a, const char* b) {
  if (std::strcmp(a, b) == 0) return true;
  for (;; ++a, ++b) {
    a = skip_spaces(a);
    b = skip_spaces(b);
    if (*a != *b || *a == '\0') return is_at_end(a) && is_at_end(b);
  }
}

bhv_id id_of(const char* declaration) {
  SipHash hash;
  for (const char* next = skip_spaces(declaration); !is_at_end(next); next = skip_spaces(next + 1))
    hash.add(uint8_t(*next));
  const uint64_t id = hash.finish();
  return id != 0 ? id : 1;
}

}  // namespace bhv::runtime
