// Lists of both kinds: the program's constant lists, and bounded ones.
#include "compiler/middle/lower/code.h"

namespace bhv::lower {

using ir::Type;
using vm::Fault;

// ---- Reading

Reg Code::distance_to(Reg index, Reg end, const sema::Type& list, Fault fault) {
  return compute(Op::Index, Type::Int, {index, end, size_of(*list.element), uint32_t(fault)});
}

Reg Code::length_of(const Source& list) {
  return list.pointer ? memory_.load_head(*list.pointer, *list.type)
                      : service(Service::ListLength, list.registers)[0];
}

Value Code::element_of(const Source& list, Reg index) {
  const sema::Type& element = *list.type->element;
  if (list.pointer) {
    const Reg distance = distance_to(index, length_of(list), *list.type, Fault::OutOfRange);
    return read_at(memory_.advance(*list.pointer, distance) + offset_behind_head(*list.type), element);
  }
  if (is_indirect(element))
    return read_at(Pointer::through(Pointer::Space::List, {list.registers[0], index}), element);
  return for_each_word(element, [&](uint32_t word, const Scalar& scalar) {
    return service(Service::ListElement, {list.registers[0], index, integer(word)}, scalar.type)[0];
  });
}

Code::Source Code::source_at(uint32_t slot, const sema::Type& type) {
  return is_indirect(type) ? Source{&type, {}, Pointer::to_slot(slot)} : Source{&type, load(slot, type)};
}

void Code::for_each_item(const sema::stmt::ForEach& loop) {
  Source list = source_of(*loop.source);
  // The body may change the list, and so may the game if the list is an input.
  if (list.pointer) {
    list.pointer = memory_.copy_to_temporary(*list.pointer, *list.type);
  } else {
    list.registers = {copy(list.registers[0])};
  }
  const Reg index = integer(0);
  const auto item = [&] { return element_of(list, index); };
  count_loop(index, length_of(list), std::nullopt, *loop.variable, item, loop.body);
}

Reg Code::has_item(const sema::Expr& list, const Value& item) {
  const Pointer items = memory_.with_address(locate(list), *list.type);
  Value operands{integer(lowering.tables.type(*list.type)), memory_.address(items)};
  operands.insert(operands.end(), item.begin(), item.end());
  return service(Service::Contains, operands)[0];
}

// The words are the list and the position.
Value Code::nearest_of(const sema::Type& list, const Value& words) {
  const Pointer nodes = Pointer::to_temporary(words[0]);
  return service(Service::NearestOf, {memory_.address(nodes + offset_behind_head(list)),
                                      memory_.load_head(nodes, list), words[1], words[2], words[3]});
}

// ---- Making

void Code::make_list(const sema::Arguments& elements, const sema::Type& type, const Pointer& to) {
  const uint32_t stride = size_of(*type.element);
  Pointer next = to + offset_behind_head(type);
  for (const sema::ExprPtr& element : elements) build(*element, std::exchange(next, next + stride));
  memory_.store_head(to, integer(uint32_t(elements.size())));
}

// Bounded lists of one element differ only in where they end.
void Code::convert_list(const Source& from, const sema::Type& type, const Pointer& to) {
  if (!from.pointer) {
    service(Service::FillList, {integer(lowering.tables.type(type)), memory_.address(to), from.registers[0]});
    return memory_.note_write(to);
  }
  if (from.type->capacity <= type.capacity) return put(to, from);
  distance_to(length_of(from), integer(type.capacity + 1), type, Fault::Full);
  memory_.copy(to, *from.pointer, type);
}

// ---- Changing

void Code::insert(const sema::stmt::Insert& statement) {
  const sema::Type& type = *statement.list->type;
  const Path path = path_of(*statement.list);
  const bool is_index_first = statement.index && statement.index->rank <= statement.value->rank;
  Reg index = is_index_first ? scalar(*statement.index) : Reg();
  Source item = source_of(*statement.value);
  // The item may be one of those that are about to move.
  if (statement.index && item.pointer) item.pointer = memory_.copy_to_temporary(*item.pointer, *item.type);
  if (statement.index && !is_index_first) index = scalar(*statement.index);

  change(path, [&](const Pointer& list) {
    const Reg length = memory_.load_head(list, type);
    const Reg longer = compute(Op::AddInt, Type::Int, {length, integer(1)});
    const Reg start = statement.index ? distance_to(index, longer, type, Fault::OutOfRange) : Reg();
    const Reg end = distance_to(length, integer(type.capacity), type, Fault::Full);
    const Pointer at = memory_.advance(list + offset_behind_head(type), statement.index ? start : end);
    if (statement.index) {
      const Reg size = compute(Op::SubtractInt, Type::Int, {end, start});
      memory_.move_bytes(at + size_of(*type.element), at, size, size_of(type));
    }
    put(at, item);
    memory_.store_head(list, longer);
  });
}

void Code::remove_item(const sema::expr::ListElement& item) {
  const sema::Type& type = *item.list->type;
  const uint32_t stride = size_of(*type.element);
  const Path path = path_of(*item.list);
  const Reg index = scalar(*item.index);
  change(path, [&](const Pointer& list) {
    const Reg length = memory_.load_head(list, type);
    const Reg start = distance_to(index, length, type, Fault::OutOfRange);
    const Reg shorter = compute(Op::SubtractInt, Type::Int, {length, integer(1)});
    const Reg end = compute(Op::MultiplyInt, Type::Int, {shorter, integer(stride)});
    const Pointer at = memory_.advance(list + offset_behind_head(type), start);
    memory_.move_bytes(at, at + stride, compute(Op::SubtractInt, Type::Int, {end, start}), size_of(type));
    memory_.store_head(list, shorter);
  });
}

void Code::clear(const sema::Expr& list) {
  change(path_of(list), [&](const Pointer& at) { memory_.store_head(at, integer(0)); });
}

}  // namespace bhv::lower
