#include "compiler/middle/lower/place_finder.h"

#include <algorithm>
#include <functional>

namespace bhv::lower {
namespace {

namespace act = sema::activity;
using ir::Type;

class PlaceFinder {
 public:
  PlaceFinder(Code& code, const Node& loop)
      : code_(code),
        list_type_(*loop.source<act::For>().source->type),
        item_(loop.slot()),
        list_(vm::frame_slot(ForLayout(loop).source)),
        index_(vm::frame_slot(ForLayout(loop).position)) {}

  void write() {
    // Other items are not the same bit for bit after every load.
    const sema::Type& element = *list_type_.element;
    if (is_indirect(element) || std::ranges::any_of(scalars_of(element), [](const Scalar& each) {
          return each.source->kind == sema::TypeKind::List;
        }))
      return;
    const Label done = code_.label();
    const Label is_inside = code_.label();
    const Label has_moved = code_.label();
    const Reg index = code_.load_int(index_);
    const Reg length = code_.length_at(list_, list_type_);
    code_.branch_if_less(index, length, is_inside, has_moved);
    code_.place(is_inside);
    require_item_at(index, has_moved);
    code_.jump(done);

    code_.place(has_moved);
    code_.hint(ir::Hint::Rare);
    guess_by_length(index, length);
    if (element.kind == sema::TypeKind::Node) guess_by_order(length);
    for_each_index(length, [&](Reg each, Label next) {
      require_item_at(each, next);
      code_.emit(Op::Store32, {each, index_});
      code_.branch_if_less(each, index, next, done);
    });
    code_.place(done);
  }

 private:
  void require_item_at(Reg index, Label otherwise) {
    const Value there = code_.element_at(list_, list_type_, index);
    const Value item = code_.load(item_, *list_type_.element);
    for (size_t word = 0; word < item.size(); ++word) {
      const Label same = code_.label();
      code_.emit(Op::IfSame, {there[word], item[word], same, otherwise});
      code_.place(same);
    }
  }

  void for_each_index(Reg length, const std::function<void(Reg, Label)>& visit) {
    const Reg each = code_.integer(0);
    const Label test = code_.label();
    const Label round = code_.label();
    const Label next = code_.label();
    const Label done = code_.label();
    code_.place(test);
    code_.branch_if_less(each, length, round, done);
    code_.place(round);
    code_.emit(Op::Burn, {});
    visit(each, next);
    code_.place(next);
    code_.increment(each);
    code_.jump(test);
    code_.place(done);
  }

  // If the list is shorter the item was removed, and otherwise it was tuned.
  void guess_by_length(Reg index, Reg length) {
    const Label is_shorter = code_.label();
    const Label done = code_.label();
    code_.branch_if_less(length, code_.load_int(slot_plus(index_, sizeof(int32_t))), is_shorter, done);
    code_.place(is_shorter);
    code_.emit(Op::Store32, {code_.compute(Op::SubtractInt, Type::Int, {index, code_.integer(1)}), index_});
    code_.place(done);
  }

  // The nodes of a level ascend with their keys, so the last that is lower tells exactly where the item was.
  void guess_by_order(Reg length) {
    const auto as_signed = [&](Reg node) {
      return code_.compute(Op::XorInt, Type::Int, {node, code_.integer(1U << 31)});
    };
    const Label is_node = code_.label();
    const Label done = code_.label();
    const Reg item = as_signed(code_.load_int(item_));
    const Reg previous = as_signed(code_.integer(0));
    const Reg last_lower = code_.integer(UINT32_MAX);
    code_.branch_if_less(previous, item, is_node, done);
    code_.place(is_node);
    for_each_index(length, [&](Reg each, Label next) {
      const Reg node = as_signed(code_.element_at(list_, list_type_, each)[0]);
      const Label ascends = code_.label();
      const Label is_lower = code_.label();
      code_.branch_if_less(previous, node, ascends, done);
      code_.place(ascends);
      code_.move(previous, node);
      code_.branch_if_less(node, item, is_lower, next);
      code_.place(is_lower);
      code_.move(last_lower, each);
    });
    code_.emit(Op::Store32, {last_lower, index_});
    code_.place(done);
  }

  Code& code_;
  const sema::Type& list_type_;
  uint32_t item_;  // these three are slots
  uint32_t list_;
  uint32_t index_;
};

}  // namespace

void find_place_in_list(Code& code, const Node& loop) { PlaceFinder(code, loop).write(); }

}  // namespace bhv::lower
