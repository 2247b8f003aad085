// Turns a kind's terms into the steps of a scan, for the inputs as the game has bound them now.
#pragma once

#include <optional>

#include "runtime/host/bindings.h"
#include "runtime/tick/lane_kernels.h"

namespace bhv::runtime {

// Comes before the steps, in place of the one that would gather an input that lies in chunks.
struct ChunkRead {
  const Chunks* chunks;
  uint32_t offset;  // within the input
  ScanStep gather;  // without an address
};

class ScanPlan {
 public:
  // Returns false if memory ran out, or if the kind's agents cannot be scanned.
  bool prepare(const vm::Allocator& allocator, const Bindings& bindings, uint32_t kind,
               const LaneKernels& kernels);
  // Writes the steps, also again after the game has bound an input. `captures` are those of the first word.
  void write(const Bindings& bindings, const uint32_t* captures);

  // If the rows of a word follow each other, a column of numbers is read where it lies.
  std::span<const ScanStep> steps(bool are_rows_consecutive) const {
    const vm::Vector<ScanStep>& steps = steps_[are_rows_consecutive ? kConsecutive : kScattered];
    return {steps.begin(), steps.end()};
  }
  // Whether those steps read all their operands where they lie.
  bool only_tests() const { return !reads_chunks() && steps_[kConsecutive].size() == conditions_.size(); }
  bool reads_chunks() const { return !chunk_reads_.empty(); }
  std::span<const ChunkRead> chunk_reads() const { return {chunk_reads_.begin(), chunk_reads_.end()}; }
  // For a word with consecutive rows: if they lie in one chunk of each input, steps that need no ChunkRead.
  // Otherwise none.
  std::span<const ScanStep> steps_within_chunks(uint32_t first_row) {
    if (first_row < first_row_ || first_row > last_row_) move_to(first_row);
    if (!is_linked_ || last_row_ - first_row < kLanes - 1) return {};
    return {steps_[kWithinChunks].begin(), steps_[kWithinChunks].end()};
  }

 private:
  enum Variant : uint8_t { kScattered, kConsecutive, kWithinChunks };

  // An address in the steps of kWithinChunks, which moves from chunk to chunk.
  struct Link {
    const ChunkRead* read;
    const uint8_t** address;
    size_t* stride;  // null if the step reads the column where it lies
  };

  struct Operand {
    uint64_t conditions;  // that need it
    const uint8_t* lanes;
    ScanBase base;
  };

  using Differences = std::array<const vm::Term*, 3>;

  uint8_t* column_of(uint32_t term) const { return columns_ + size_t{term} * kLanes * sizeof(uint32_t); }
  const vm::Scalar& scalar_of(const vm::Term& input) const { return module_->types[input.c].scalars[0]; }
  bool is_plain(const vm::Term& input) const;
  std::optional<Differences> differences_under(const vm::Term& root) const;
  bool begins_three(uint32_t term) const;
  void write_steps(const Bindings& bindings, Variant variant);
  void link_chunks();
  void move_to(uint32_t row);
  uint32_t write_input(const Bindings& bindings, uint32_t index, Variant variant);
  ScanStep step_for(ScanOp op, uint32_t a, uint32_t b) const;

  const vm::Module* module_ = nullptr;
  vm::Table<vm::Term> terms_;
  vm::Table<uint32_t> conditions_;
  uint32_t kind_ = 0;
  const LaneKernels* kernels_ = nullptr;
  vm::Vector<Operand> operands_;  // by term, and then one of zeros
  vm::Vector<ScanStep> steps_[3];
  vm::Vector<ChunkRead> chunk_reads_;
  vm::Vector<Link> links_;
  bool can_link_ = false;  // there is room for kWithinChunks
  // The rows of the chunks that the links were last moved to, and whether the steps can read those.
  uint32_t first_row_ = 0;
  uint32_t last_row_ = 0;
  bool is_linked_ = false;
  vm::Vector<uint32_t> memory_;
  uint8_t* columns_ = nullptr;  // in that memory, at the start of a cache line
};

}  // namespace bhv::runtime
