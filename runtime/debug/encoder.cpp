#include "runtime/debug/encoder.h"

#include "runtime/state/value_text.h"
#include "vm/bytecode/format.h"
#include "vm/support/leb128.h"

namespace bhv::recorder {
namespace {

Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

// Whether it is a vec3.
bool is_vector(const vm::Module& module, const Value& value) {
  if (value.record.size() != 3) return false;
  if (value.type == Value::kPosition) return true;
  if (module.types[value.type].is_by_pointer) return false;
  const vm::Table<vm::Scalar> scalars = module.types[value.type].scalars;
  return std::all_of(scalars.begin(), scalars.end(),
                     [](const vm::Scalar& each) { return each.kind == vm::TypeKind::Float; });
}

}  // namespace

void print(runtime::State& state, const Value& value, runtime::TextBuffer& text) {
  if (value.kind == vm::TypeKind::Void) {
    text << value.text;
  } else if (value.kind == vm::TypeKind::Entity) {
    runtime::print_agent(state, value.word, text);
  } else if (value.kind == vm::TypeKind::Node) {
    runtime::print_node(state, value.word, text);
  } else {
    runtime::print_value(state, state.module().types[value.type], value.words(), text);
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
  if (value.kind == vm::TypeKind::Float || is_vector(state.module(), value)) {
    number(value.kind == vm::TypeKind::Float ? kFloatValue : kVectorValue);
    for (const uint64_t& word : value.words()) raw({reinterpret_cast<const uint8_t*>(&word), sizeof(float)});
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
