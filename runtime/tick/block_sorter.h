// Lists the agents of one block that are awake, grouped by where they wait. Each worker has one sorter, which
// keeps its memory from tick to tick.
#pragma once

#include "runtime/host/environment.h"

namespace bhv::runtime {

// A range of one kind's agents, by their indices.
struct Block {
  uint32_t kind;
  uint32_t first;
  uint32_t end;
};

class BlockSorter {
 public:
  explicit BlockSorter(const Environment& environment) : environment_(environment) {}

  // Must come before the blocks of the kind are sorted. Returns false if memory ran out.
  bool prepare(uint32_t kind);

  // The block has at most Agents::kBlockSize agents. The result has room for one more item, and is valid
  // until the next call.
  std::span<uint8_t*> sort(const Block& block);

 private:
  const Environment& environment_;
  vm::Vector<uint8_t*> awake_;
  vm::Vector<uint8_t*> sorted_;
  vm::Vector<uint8_t> keys_;
};

}  // namespace bhv::runtime
