#include "runtime/save/decoder.h"
#include "runtime/save/encoder.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

bool translate(const TypedValue& from, const TypedValue& to, const vm::Allocator& allocator) {
  const vm::TypeKind kind = from.program.module().kind_of(from.type);
  if ((&from.program == &to.program && from.type == to.type) ||
      (kind <= vm::TypeKind::Duration && kind == to.program.module().kind_of(to.type))) {
    std::copy(from.words.begin(), from.words.end(), to.words.begin());
    return true;
  }
  save::Encoder encoder(from.program, allocator);
  encoder.value(from.type, from.words);
  encoder.end(save::Section::Clock);
  vm::Vector<uint8_t> bytes;
  if (!encoder.finish({}, bytes)) return false;

  LoadReport report(allocator);
  report.old_program = &from.program;
  bhv_error ignored;
  save::Decoder decoder({bytes.data(), bytes.size()}, to.program, report, ignored);
  decoder.open();
  decoder.begin(save::Section::Clock);
  return decoder.fit(decoder.value(), to.type, to.words) && decoder.ok();
}

bool translate_bytes(TypedValue from, const void* bytes, TypedValue to, void* result,
                     const vm::Allocator& allocator) {
  vm::ValueBuffer given;
  vm::ValueBuffer converted;
  given.read(from.program.module().types[from.type], bytes);
  from.words = given.words_for(from.program.module().types[from.type]);
  to.words = converted.words_for(to.program.module().types[to.type]);
  if (!translate(from, to, allocator)) return false;
  vm::write_value(to.program.module().types[to.type], to.words, result);
  return true;
}

}  // namespace bhv::runtime
