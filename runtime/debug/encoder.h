// Writes numbers, texts, values and chunks as a recording holds them.
#pragma once

#include "runtime/debug/format.h"
#include "runtime/state/state.h"
#include "runtime/support/text_buffer.h"

namespace bhv::recorder {

using Bytes = std::span<const uint8_t>;

// An entity, a node, a float and a position need no `type`, which the program may lack. A Void stands for
// `text`.
struct Value {
  static constexpr uint32_t kPosition = UINT32_MAX;  // as the `type` of a record

  vm::TypeKind kind = vm::TypeKind::Void;
  uint32_t type = 0;
  uint64_t word = 0;  // of a single scalar
  vm::Value record;   // of anything else
  std::string_view text;

  static Value of(const vm::Module& module, uint32_t type, vm::Value words) {
    const vm::TypeKind kind = module.kind_of(type);
    if (!module.types[type].parts.empty()) return {.kind = kind, .type = type, .record = words};
    return {kind, type, words.empty() ? 0 : words[0]};
  }

  vm::Value words() const { return record.empty() ? vm::Value(&word, 1) : record; }

  bool operator==(const Value& other) const {
    return kind == other.kind && type == other.type && word == other.word && text == other.text &&
           std::equal(record.begin(), record.end(), other.record.begin(), other.record.end());
  }
};

void print(runtime::State& state, const Value& value, runtime::TextBuffer& text);

// What does not fit in memory is left out, and `failed` tells from then on.
class Encoder {
 public:
  explicit Encoder(const vm::Allocator& allocator) : allocator_(&allocator) {}

  void raw(Bytes bytes) { failed_ = !bytes_.append(*allocator_, bytes) || failed_; }
  void number(uint64_t value);
  void text(std::string_view text);
  void text_value(std::string_view text);
  void location(const vm::Location& location) {
    for (const uint32_t part : {location.file, location.line, location.column}) number(part);
  }

  // It prints into `scratch`.
  void value(runtime::State& state, const Value& value, runtime::TextBuffer& scratch);

  // One chunk at a time, which replaces what was there.
  void begin_chunk(Chunk type);
  void end_chunk();

  Bytes bytes() const { return {bytes_.begin(), bytes_.size()}; }
  bool failed() const { return failed_; }
  void clear() { bytes_.truncate(0); }

 private:
  const vm::Allocator* allocator_;
  vm::Vector<uint8_t> bytes_;
  bool failed_ = false;
};

}  // namespace bhv::recorder
