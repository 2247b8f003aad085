#include "compiler/middle/lower/memory.h"

#include <cassert>
#include <stdexcept>

#include "compiler/middle/lower/fields.h"

namespace bhv::lower {
namespace {

using ir::Reg;
using ir::Type;
using ir::Value;
using vm::Op;
using vm::Service;
using Space = Pointer::Space;

// Up to this size, copying the unused places of a list costs less than leaving them out.
constexpr uint32_t kLargestWholeCopy = 256;

Op by_size(const Scalar& scalar, Op byte, Op four_bytes, Op eight_bytes) {
  return scalar.size == 4 ? four_bytes : (scalar.size == 8 ? eight_bytes : byte);
}

Service reader_of(Space space) {
  switch (space) {
    case Space::BoardField: return Service::ReadField;
    case Space::MapEntry: return Service::ReadEntry;
    case Space::Message: return Service::ReadMessage;
    case Space::List: return Service::ReadList;
    case Space::Cells: return Service::TestRead;
    default: throw std::logic_error("no service reads this memory");
  }
}

Service writer_of(Space space) {
  switch (space) {
    case Space::BoardField: return Service::WriteField;
    case Space::MapEntry: return Service::WriteEntry;
    case Space::Cells: return Service::TestWrite;
    default: throw std::logic_error("no service writes this memory");
  }
}

}  // namespace

// ---- Pointers

// The code of an activity can jump back to any statement that was written before. So a temporary outside all
// statements gets bytes that none of those has used.
Pointer Memory::temporary(uint32_t size) {
  if (depth_ == 0) next_ = code_.function().temporary_size;
  const uint32_t padded = (size + 7) / 8 * 8;
  return Pointer::to_temporary(code_.temporary_address(std::exchange(next_, next_ + padded), padded));
}

Pointer Memory::advance(Pointer pointer, Reg bytes) {
  if (pointer.space == Space::Slot) {
    pointer.space = Space::Agent;
    pointer.distance = code_.compute(Op::Address, Type::Int, {pointer.base, bytes});
  } else {
    pointer.distance =
        pointer.distance ? code_.compute(Op::AddInt, Type::Int, {*pointer.distance, bytes}) : bytes;
  }
  return pointer;
}

Reg Memory::whole_offset(const Pointer& pointer) {
  if (!pointer.distance) return code_.integer(pointer.offset);
  if (pointer.offset == 0) return *pointer.distance;
  return code_.compute(Op::AddInt, Type::Int, {*pointer.distance, code_.integer(pointer.offset)});
}

Reg Memory::address(const Pointer& pointer) {
  assert(pointer.has_address());
  const Reg offset = whole_offset(pointer);
  return pointer.space == Space::Slot ? code_.compute(Op::Address, Type::Int, {pointer.base, offset})
                                      : offset;
}

// A slot operand can name only the first bytes of a field.
Pointer Memory::within_reach(const Pointer& pointer, uint32_t size) {
  const bool is_too_far =
      pointer.space == Space::Slot && vm::is_field(pointer.base) && pointer.offset + size > Fields::kSpan;
  return is_too_far ? advance(pointer, code_.integer(0)) : pointer;
}

void Memory::note_write(const Pointer& to) {
  if (to.is_temporary()) code_.mark_temporary();
}

// ---- Scalars

Value Memory::load_scalars(const Pointer& from, const std::vector<Scalar>& scalars, uint32_t size) {
  if (!from.has_address() && from.space != Space::Input) {
    const Pointer copy = temporary(size);
    move_bytes(copy, from, code_.integer(size), size);
    return load_scalars(copy, scalars, size);
  }
  const Pointer near = within_reach(from, size);
  Value words;
  for (const Scalar& scalar : scalars) {
    const Pointer at = near + scalar.offset;
    if (at.space == Space::Input) {
      words.push_back(
          code_.compute(Op::InputAt, scalar.type, {at.base, whole_offset(at), tables_.type(*scalar.source)}));
    } else if (at.space == Space::Slot) {
      const Op op = by_size(scalar, Op::Load8, Op::Load32, Op::Load64);
      words.push_back(code_.compute(op, scalar.type, {slot_plus(at.base, at.offset)}));
    } else {
      const Op op = by_size(scalar, Op::LoadAt8, Op::LoadAt32, Op::LoadAt64);
      words.push_back(code_.compute(op, scalar.type, {at.distance.value(), at.offset}));
    }
  }
  return words;
}

void Memory::store_scalars(const Pointer& to, const std::vector<Scalar>& scalars, const Value& value,
                           uint32_t size) {
  if (!to.has_address()) {
    const Pointer copy = temporary(size);
    store_scalars(copy, scalars, value, size);
    return move_bytes(to, copy, code_.integer(size), size);
  }
  const Pointer near = within_reach(to, size);
  auto word = value.begin();
  for (const Scalar& scalar : scalars) {
    const Pointer at = near + scalar.offset;
    if (at.space == Space::Slot) {
      code_.emit(by_size(scalar, Op::Store8, Op::Store32, Op::Store64),
                 {*word++, slot_plus(at.base, at.offset)});
    } else {
      code_.emit(by_size(scalar, Op::StoreAt8, Op::StoreAt32, Op::StoreAt64),
                 {*word++, at.distance.value(), at.offset});
      note_write(at);
    }
  }
}

Value Memory::load(const Pointer& from, const sema::Type& type) {
  assert(!is_indirect(type));
  return load_scalars(from, scalars_of(type), size_of(type));
}

void Memory::store(const Pointer& to, const sema::Type& type, const Value& value) {
  assert(!is_indirect(type));
  store_scalars(to, scalars_of(type), value, size_of(type));
}

Reg Memory::load_head(const Pointer& from, const sema::Type& type) {
  return load_scalars(from, {{Type::Int, kHeadSize, 0, &type}}, kHeadSize)[0];
}

void Memory::store_head(const Pointer& to, Reg head) {
  store_scalars(to, {{Type::Int, kHeadSize, 0, nullptr}}, {head}, kHeadSize);
}

// ---- Constants

Pointer Memory::constant(const sema::Type& type, const sema::Constant& constant) {
  return Pointer::through(Space::List,
                          {code_.integer(tables_.list_of_one(constant, type)), code_.integer(0)});
}

void Memory::store_constant(const Pointer& to, const sema::Type& type, const sema::Constant& constant) {
  const Tables::Scalars used = tables_.used_scalars(constant, type);
  if (used.scalars.size() > vm::kMaxDirectScalars) return copy(to, this->constant(type, constant), type);
  Value words;
  for (const Scalar& scalar : used.scalars)
    words.push_back(code_.constant(scalar.type, used.words[words.size()]));
  store_scalars(to, used.scalars, words, used.scalars.back().offset + used.scalars.back().size);
}

// ---- Copies

void Memory::transfer(Service service, const Pointer& remote, const Pointer& local, Reg size) {
  Value operands = remote.operands;
  operands.insert(operands.end(), {whole_offset(remote), address(local), size});
  code_.service(service, operands);
}

void Memory::move_bytes(const Pointer& to, const Pointer& from, Reg size, uint32_t most) {
  if (!to.has_address() && !from.has_address()) {
    const Pointer between = temporary(most);
    move_bytes(between, from, size, most);
    return move_bytes(to, between, size, most);
  }
  if (!to.has_address()) return transfer(writer_of(to.space), to, from, size);
  if (from.has_address()) {
    code_.service(Service::MoveBytes, {address(to), address(from), size});
  } else {
    transfer(reader_of(from.space), from, to, size);
  }
  note_write(to);
}

void Memory::copy(const Pointer& to, const Pointer& from, const sema::Type& type) {
  if (!is_indirect(type)) return store(to, type, load(from, type));
  if (from.space == Space::Input) {
    if (!to.has_address()) return copy(to, copy_to_temporary(from, type), type);
    code_.emit(Op::CopyInput, {address(to), from.base, whole_offset(from), tables_.type(type)});
    return note_write(to);
  }
  const uint32_t size = size_of(type);
  if (to.has_address() && from.has_address() && size <= vm::kMaxCopySize) {
    code_.emit(Op::Copy, {address(to), address(from), size});
    return note_write(to);
  }
  if (type.kind != sema::TypeKind::BoundedList || size <= kLargestWholeCopy)
    return move_bytes(to, from, code_.integer(size), size);
  const Reg items = code_.compute(Op::MultiplyInt, Type::Int,
                                  {load_head(from, type), code_.integer(size_of(*type.element))});
  move_bytes(to, from, code_.compute(Op::AddInt, Type::Int, {items, code_.integer(offset_behind_head(type))}),
             size);
}

Pointer Memory::copy_to_temporary(const Pointer& from, const sema::Type& type) {
  Pointer result = temporary(size_of(type));
  copy(result, from, type);
  return result;
}

}  // namespace bhv::lower
