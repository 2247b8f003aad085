// Writes numbers, names and values into a save, or mixes them into the state's hash.
#pragma once

#include "runtime/save/format.h"
#include "runtime/state/state.h"
#include "vm/bytecode/format.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime::save {

// A NaN's sign and payload depend on the processor that made it.
inline uint64_t float_bits(uint64_t word) {
  return (word & 0x7FFFFFFF) > 0x7F800000 ? 0x7FC00000 : uint32_t(word);
}

// One walk over a State serves both, so that the hash covers what a save holds.
class Output {
 public:
  virtual void number(uint64_t value) = 0;
  virtual void word(vm::Text text) = 0;

  // `owner` is a BoardField's board, and otherwise 0.
  virtual void name(Space space, uint32_t index, uint32_t owner) = 0;
  virtual void value(uint32_t type, vm::Value words) = 0;
  virtual void end(Section section) = 0;

 protected:
  ~Output() = default;
};

// Hashes are only compared for one program. So the hash uses a declaration's index, and leaves out types.
class Hasher final : public Output {
 public:
  explicit Hasher(const bhv_program& program) : program_(program) {}

  void number(uint64_t value) override {
    hash_ = (hash_ ^ value) * vm::kMixFirst + vm::kRandomStep;
    hash_ ^= hash_ >> 32;
  }
  void word(vm::Text text) override {
    number(vm::checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()}));
  }
  void name(Space, uint32_t index, uint32_t) override { number(index); }
  void value(uint32_t type, vm::Value words) override;
  void end(Section) override {}

  uint64_t so_far() const { return hash_; }
  uint64_t finish() const { return vm::mix(hash_); }

 private:
  void content(const vm::Scalar& scalar, uint64_t word);
  uint64_t bits(const vm::Scalar& scalar, uint64_t word);

  const bhv_program& program_;
  uint64_t hash_ = 0;
};

// After memory has run out it does nothing, and `finish` reports that.
class Encoder final : public Output {
 public:
  Encoder(const bhv_program& program, const vm::Allocator& allocator)
      : program_(program), module_(program.module()), allocator_(allocator) {}

  void number(uint64_t value) override { put(section_, value); }
  void word(vm::Text text) override { number(word_number(text)); }
  void name(Space space, uint32_t index, uint32_t owner) override {
    number(name_number(space, index, owner));
  }
  void value(uint32_t type, vm::Value words) override { put_value(section_, type, words); }

  void end(Section section) override { put_section(body_, section, section_); }

  bool finish(std::span<const uint8_t> code, vm::Vector<uint8_t>& bytes);

 private:
  using Bytes = vm::Vector<uint8_t>;

  void put(Bytes& bytes, uint64_t value);
  void put_bytes(Bytes& bytes, std::span<const uint8_t> more);
  void put_section(Bytes& bytes, Section section, Bytes& content);
  void put_value(Bytes& bytes, uint32_t type, vm::Value words);
  void put_image(Bytes& bytes, const vm::Type& type, const uint8_t* image);
  void put_fields(Bytes& bytes, const vm::Type& record, const uint8_t* image);
  void put_scalar(Bytes& bytes, const vm::Type& type, uint64_t word);
  void put_handle(Bytes& bytes, Space space, uint64_t handle, size_t declared);

  // Each adds an entry to its section the first time.
  uint64_t word_number(vm::Text text);
  uint64_t name_number(Space space, uint32_t index, uint32_t owner = 0);
  uint64_t list_number(uint32_t element, uint32_t list);
  uint64_t remember(OrderedMap& known, uint64_t key);
  void put_name(Space space, uint64_t owner, vm::Text text, uint32_t key, bool is_unique);

  const bhv_program& program_;
  const vm::Module& module_;
  const vm::Allocator& allocator_;
  Bytes section_;
  Bytes body_;
  Bytes names_;
  Bytes lists_;
  OrderedMap known_names_;
  OrderedMap known_lists_;
  bool failed_ = false;
};

}  // namespace bhv::runtime::save
