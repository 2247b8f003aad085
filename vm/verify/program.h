// A module that has been read and verified, with what the verifier learned about it. Immutable.
#pragma once

#include <span>

#include "vm/bytecode/error.h"
#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::vm {

// The resources that a function needs and the effects that it has, including all functions that it calls.
struct Needs {
  uint32_t field_bytes = 0;  // counted from the agent's start
  uint32_t frame_bytes = 0;
  uint32_t action_slots = 0;
  uint32_t stack_words = 0;
  uint32_t call_depth = 0;
  uint32_t unmetered_path = 0;
  bool adds_targets = false;
  bool changes_shared_state = false;
  uint32_t changing_function = 0;  // where it first does so
  uint32_t changing_instruction = 0;
  bool is_called = false;  // by another function, in which case it cannot be run from outside
  bool is_turn = false;    // some kind's turn, which only the loop over agents may run
};

class Program {
 public:
  explicit Program(const Allocator& allocator) : arena_(allocator) {}

  // Copies what it needs from `bytes`. After a failure the program can only be destroyed.
  bool load(std::span<const uint8_t> bytes, LoadError& error);

  const Module& module() const { return module_; }
  const Allocator& allocator() const { return arena_.allocator(); }
  const Needs& needs(uint32_t function) const { return needs_[function]; }

  // Whether the runtime may run the function as an agent of this kind, outside its turn.
  bool can_invoke(uint32_t function, const Kind& kind) const;

  // The same for a function that a load runs, in the frame that begins at this offset of the kind's frame.
  bool can_invoke_for_patch(uint32_t function, const Kind& kind, uint32_t frame) const;

  // The file that it was loaded from.
  std::span<const uint8_t> bytes() const { return bytes_; }

  uint32_t node_count() const { return uint32_t(nodes_.size()); }
  struct NodeEntry {
    const Node* node;
    uint32_t network;
    uint32_t index;
    uint32_t first_link;  // links are numbered through all nodes in order
  };
  // Null for `none` and for what is no node.
  const NodeEntry* node(uint64_t value) const {
    return value - 1 < nodes_.size() ? &nodes_[value - 1] : nullptr;
  }
  uint32_t link_count() const { return link_count_; }
  uint32_t first_node(uint32_t network) const { return first_nodes_[network]; }

  Location location(uint32_t function, uint32_t instruction) const;

 private:
  bool index_nodes();

  Arena arena_;
  Module module_;
  std::span<uint8_t> bytes_;
  std::span<Needs> needs_;
  std::span<NodeEntry> nodes_;
  std::span<uint32_t> first_nodes_;
  uint32_t link_count_ = 0;
};

}  // namespace bhv::vm
