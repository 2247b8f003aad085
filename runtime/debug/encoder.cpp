#include "runtime/debug/encoder.h"

#include "runtime/state/value_text.h"
#include "vm/bytecode/format.h"
#include "vm/support/leb128.h"

namespace bhv::recorder {
namespace {

Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

}  // namespace

void print(runtime::State& state, const Value& value, runtime::TextBuffer& text) {
  if (value.kind == vm::TypeKind::Void) {
    text << value.text;
  } else if (value.kind == vm::TypeKind::Entity) {
    runtime::print_agent(state, value.words[0], text);
  } else if (value.kind == vm::TypeKind::Node) {
    const auto* entry = state.program.verified.node(uint32_t(value.words[0]));
    text << (entry != nullptr ? entry->node->name : "none");
  } else {
    runtime::print_value(state, value.type, value.words, text);
  }
}

void Encoder::number(uint64_t value) {
  uint8_t digits[vm::kMaxLeb128Size];
  size_t count = 0;
  vm::write_leb128(value, [&](uint8_t byte) { digits[count++] = byte; });
  raw({digits, count});
}

void Encoder::text(std::string_view text) {
  number(text.size());
  raw(bytes_of(text));
}

void Encoder::text_value(std::string_view text) {
  number(text.size() + kTextValue);
  raw(bytes_of(text));
}

// Floats change the most and are slow to print, so that is left to the viewer.
void Encoder::value(runtime::State& state, const Value& value, runtime::TextBuffer& scratch) {
  if (value.kind == vm::TypeKind::Float || value.kind == vm::TypeKind::Vec3) {
    number(value.kind == vm::TypeKind::Float ? kFloatValue : kVectorValue);
    for (uint32_t word = 0; word < vm::word_count(value.kind); ++word)
      raw({reinterpret_cast<const uint8_t*>(&value.words[word]), sizeof(float)});
    return;
  }
  scratch.clear();
  print(state, value, scratch);
  text_value(scratch.c_str());
}

void Encoder::begin_chunk(Chunk type) {
  const uint8_t header[kChunkHeaderSize] = {uint8_t(type)};
  clear();
  raw(header);
}

void Encoder::end_chunk() {
  if (failed_) return;
  const Bytes content = bytes().subspan(kChunkHeaderSize);
  vm::write(&bytes_[kChunkSizeOffset], uint32_t(content.size()));
  vm::write(&bytes_[kChunkChecksumOffset], vm::checksum(content));
}

}  // namespace bhv::recorder
