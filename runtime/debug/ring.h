// The latest chunks of a recording in a fixed number of bytes. What it holds always opens: it starts with a
// key frame, and the program of that frame is kept aside.
#pragma once

#include "bhv/bhv.h"
#include "runtime/debug/encoder.h"

namespace bhv::recorder {

class Ring {
 public:
  explicit Ring(const vm::Allocator& allocator) : allocator_(allocator) {}

  // Here and below, false means that memory ran out.
  bool prepare(uint32_t size) { return bytes_.resize(allocator_, size); }
  bool exists() const { return !bytes_.empty(); }

  // With these two limits, making room for a frame never drops the key frame that it depends on.
  bool wants_key_frame() const { return since_key_frame_ >= bytes_.size() / 4; }
  bool can_take(Bytes chunk) const { return chunk.size() <= bytes_.size() / 3; }

  // A key frame must follow a program, and the ring must be able to take a frame.
  bool add(Bytes chunk);

  // Gives false if `write` does.
  bool dump(bhv_write write, void* user) const;

 private:
  uint8_t byte(uint32_t offset) const { return bytes_[(first_ + offset) % bytes_.size()]; }
  bool drop_oldest();

  const vm::Allocator& allocator_;
  vm::Vector<uint8_t> program_;
  vm::Vector<uint8_t> bytes_;
  uint32_t first_ = 0;
  uint32_t used_ = 0;
  uint32_t since_key_frame_ = 0;
};

}  // namespace bhv::recorder
