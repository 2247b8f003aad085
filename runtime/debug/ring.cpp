#include "runtime/debug/ring.h"

namespace bhv::recorder {

bool Ring::add(Bytes chunk) {
  const bool is_program = Chunk(chunk[0]) == Chunk::Program;
  if (is_program && (used_ == 0 || !can_take(chunk))) {
    if (!program_.resize(allocator_, chunk.size())) return false;
    std::copy(chunk.begin(), chunk.end(), program_.begin());
    used_ = 0;
    return true;
  }
  const auto size = uint32_t(chunk.size());
  while (size > bytes_.size() - used_) {
    do {
      if (!drop_oldest()) return false;
    } while (used_ > 0 && (Chunk(byte(0)) != Chunk::Frame || (byte(kChunkHeaderSize) & kKeyFrame) == 0));
  }
  const uint32_t end = (first_ + used_) % bytes_.size();
  const uint32_t before_wrap = std::min(size, bytes_.size() - end);
  std::copy_n(chunk.data(), before_wrap, bytes_.begin() + end);
  std::copy_n(chunk.data() + before_wrap, size - before_wrap, bytes_.begin());
  used_ += size;
  since_key_frame_ = is_program || (chunk[kChunkHeaderSize] & kKeyFrame) != 0 ? 0 : since_key_frame_ + size;
  return true;
}

bool Ring::drop_oldest() {
  uint32_t size = kChunkHeaderSize;
  for (uint32_t place = 0; place < 4; ++place) size += uint32_t{byte(kChunkSizeOffset + place)} << place * 8;
  if (Chunk(byte(0)) == Chunk::Program) {
    if (!program_.resize(allocator_, size)) return false;
    for (uint32_t offset = 0; offset < size; ++offset) program_[offset] = byte(offset);
  }
  first_ = (first_ + size) % bytes_.size();
  used_ -= size;
  return true;
}

bool Ring::dump(bhv_write write, void* user) const {
  const auto put = [&](const uint8_t* bytes, size_t size) {
    return size == 0 || write(user, bytes, size) != 0;
  };
  const uint32_t before_wrap = std::min(used_, bytes_.size() - first_);
  return put(program_.begin(), program_.size()) && put(bytes_.begin() + first_, before_wrap) &&
         put(bytes_.begin(), used_ - before_wrap);
}

}  // namespace bhv::recorder
