// Writes the code that reads, writes and copies values that lie in memory, wherever that memory is.
#pragma once

#include <optional>

#include "compiler/middle/ir/builder.h"
#include "compiler/middle/lower/tables.h"

namespace bhv::lower {

// Where the bytes of a value lie.
struct Pointer {
  enum class Space : uint8_t {
    Slot,       // `base` is the slot
    Agent,      // `distance` is an address
    Temporary,  // the same
    Input,      // `base` is the input. Only tests write one, and they write the whole value.
    // Only services reach the rest, and `operands` say which value is meant.
    BoardField,
    MapEntry,
    Message,
    List,  // an element of a constant list
    Cells,
  };

  Space space = Space::Slot;
  uint32_t base = 0;
  ir::Value operands;
  std::optional<ir::Reg> distance;  // the part of the offset that is known only at run time
  uint32_t offset = 0;

  static Pointer to_slot(uint32_t slot) { return {.space = Space::Slot, .base = slot}; }
  static Pointer to_temporary(ir::Reg address) { return {.space = Space::Temporary, .distance = address}; }
  static Pointer through(Space space, ir::Value operands) {
    return {.space = space, .operands = std::move(operands)};
  }

  bool is_temporary() const { return space == Space::Temporary; }
  bool has_address() const { return space == Space::Slot || space == Space::Agent || is_temporary(); }

  Pointer operator+(uint32_t bytes) const {
    Pointer further = *this;
    further.offset += bytes;
    return further;
  }
};

class Memory {
 public:
  // The temporaries that are made while this object lives are free again afterwards.
  class Scope {
   public:
    explicit Scope(Memory& memory) : memory_(memory), first_(memory.next_) { ++memory.depth_; }
    ~Scope() {
      memory_.next_ = first_;
      --memory_.depth_;
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Memory& memory_;
    uint32_t first_;
  };

  Memory(ir::Builder& code, Tables& tables) : code_(code), tables_(tables) {}

  Pointer temporary(uint32_t size);
  Pointer advance(Pointer pointer, ir::Reg bytes);
  // The pointer must have one.
  ir::Reg address(const Pointer& pointer);

  // For a direct type.
  ir::Value load(const Pointer& from, const sema::Type& type);
  void store(const Pointer& to, const sema::Type& type, const ir::Value& value);

  // The *head* is the tag of a union, or the length of a bounded list.
  ir::Reg load_head(const Pointer& from, const sema::Type& type);
  void store_head(const Pointer& to, ir::Reg head);

  void store_constant(const Pointer& to, const sema::Type& type, const sema::Constant& constant);
  Pointer constant(const sema::Type& type, const sema::Constant& constant);

  // In these two, the source and the destination may overlap. `most` is the largest that `size` can be.
  void copy(const Pointer& to, const Pointer& from, const sema::Type& type);
  void move_bytes(const Pointer& to, const Pointer& from, ir::Reg size, uint32_t most);

  Pointer copy_to_temporary(const Pointer& from, const sema::Type& type);
  // Copies the value only if it has no address.
  Pointer with_address(const Pointer& from, const sema::Type& type) {
    return from.has_address() ? from : copy_to_temporary(from, type);
  }

  // For the instruction that was written last.
  void note_write(const Pointer& to);

 private:
  ir::Value load_scalars(const Pointer& from, const std::vector<Scalar>& scalars, uint32_t size);
  void store_scalars(const Pointer& to, const std::vector<Scalar>& scalars, const ir::Value& value,
                     uint32_t size);
  Pointer within_reach(const Pointer& pointer, uint32_t size);
  ir::Reg whole_offset(const Pointer& pointer);
  void transfer(vm::Service service, const Pointer& remote, const Pointer& local, ir::Reg size);

  ir::Builder& code_;
  Tables& tables_;
  uint32_t next_ = 0;  // the first free byte among the function's temporaries
  uint32_t depth_ = 0;
};

}  // namespace bhv::lower
