// Adds a *sleep check* to the end of each kind's turn. The check predicts whether the agent's next turns
// would do nothing, and if so, until when. The runtime then skips those turns.
//
// A sleep check is a copy of the turn that leaves no change behind. It gives up wherever the turn would
// change something, or would read something that can change without the agent being woken, such as a board or
// another agent. If the check reaches its end, every turn will be the same until the clock or an input turns
// one of its branches the other way. conditions.cpp adds the code that tells the runtime when that is.
//
// Invariants:
// - Giving up is always safe: the agent just stays awake. So the check gives up on every effect that
//   `is_steady` does not list.
// - The runtime wakes an agent when it gets a message, when its pending action is finished, and when the game
//   changes it. So the check may read the agent's slots, mail, action slots and place.
// - The runtime makes up for the time of the last turn, which the skipped turns would have written. So `dt`
//   keeps an agent awake only where it is read.
// - The check has no loop and spends no budget.
#include <map>
#include <ranges>

#include "compiler/middle/ir/block_writer.h"
#include "compiler/middle/ir/busy_points.h"
#include "compiler/middle/ir/conditions.h"
#include "compiler/middle/ir/undo.h"
#include "vm/bytecode/sleep.h"
#include "vm/support/arithmetic.h"

namespace bhv::ir {
namespace {

using vm::Op;
using vm::Service;

constexpr uint32_t kMostActionSlotsTested = 4;
constexpr size_t kLargestHelper = 64;
constexpr size_t kLargestSpecialized = 2500;
constexpr size_t kMostUndoneSlots = 32;

// Whether an instruction changes nothing that outlasts the turn, and gives the same result until the agent is
// woken. Every effect that is not listed here keeps the agent awake.
bool is_steady(const Instruction& instruction) {
  using enum vm::Effects;
  constexpr vm::Effects kSteady =
      Branches | ReadsSlot | ReadsSelf | ReadsActions | ReadsMail | ReadsOwnPlace | CountsItems;
  return has_only(effects_of(instruction.op, instruction.operands[0]),
                  instruction.is_temporary ? kSteady | WritesSlot : kSteady);
}

// The sleep check of a function returns one more result than the function: the earliest time at which it
// could take another path, or 0 if it gave up.
struct Callee {
  uint32_t function;
  size_t size;
  BusyPoints busy;
};
using Callees = std::map<uint32_t, std::optional<Callee>>;

class SleepCheck : BlockWriter {
 public:
  struct Setting {
    const vm::Module& module;
    const Callees& callees;
    std::optional<uint32_t> last_turn;  // the slot of the field that `dt` counts from, if the kinds have it
  };

  // With `may_write`, the check has the turn's writes and undoes them; see undo.h.
  SleepCheck(const Function& source, const Setting& setting, bool may_write)
      : BlockWriter{function_},
        function_{"sleep check of " + source.name, source.range, source.parameter_count, source.results,
                  source.registers},
        source_(source),
        setting_(setting),
        may_write_(may_write),
        alarm_(add_register(function_, Type::Long)) {
    function_.results.push_back(Type::Long);
  }

  // The first step. Gives false if the check would always give up, or is too large.
  bool copy_turn() {
    add_block(function_, {load_constant(function_, alarm_, vm::kMaxDuration), jump_to(kFirstCopy)});
    function_.blocks.resize(kFirstCopy + source_.blocks.size());
    add_giving_up();
    for (uint32_t block = 0; block < source_.blocks.size(); ++block) {
      current = kFirstCopy + block;
      for (const Instruction& each : source_.blocks[block]) {
        if (copy(each)) continue;
        emit(jump_to(give_up_));
        break;
      }
    }
    return prune() && size_of(function_) + called_size_ <= vm::kLargestLookAhead &&
           written_slots(function_).size() <= kMostUndoneSlots;
  }

  // The second step. It gives nothing in the same cases.
  std::optional<Callee> add_to(Program& program, uint32_t index, const ConditionTables::Kinds& kinds,
                               ConditionTables& tables) {
    add_giving_up();
    add_conditions(function_, {index, kinds, alarm_, give_up_}, tables);
    if (!prune()) return std::nullopt;
    const BusyPoints busy = cut_busy_points(function_, alarm_);
    // The copies make no way through the check longer, so they do not count against its limit.
    const size_t own_size = size_of(function_);
    if (own_size <= kLargestSpecialized) specialize_switch(function_, function_.blocks[0].back());
    const size_t copied_size = size_of(function_) - own_size;
    add_undo(function_);

    const size_t size = size_of(function_) - copied_size + called_size_;
    if (size > vm::kLargestLookAhead) return std::nullopt;
    program.functions.push_back(std::move(function_));
    return Callee{uint32_t(program.functions.size() - 1), size, busy};
  }

 private:
  static constexpr uint32_t kFirstCopy = 1;

  void add_giving_up() {
    current = give_up_ = add_block(function_, {});
    std::vector<uint32_t> results;
    results.reserve(function_.results.size());
    for (const Type type : function_.results) results.push_back(constant(type, 0));
    emit({.op = Op::Return, .operands = {add_list(function_, results)}});
  }

  // Copies one instruction into the check. This and the functions below give false if the check must give up.
  bool copy(const Instruction& each) {
    const auto& operands = each.operands;
    if (each.op == Op::Store64 && operands[1] == setting_.last_turn) return true;
    if (may_write_ && writes_named_slot(each.op)) return copy_as_it_is(each);
    switch (each.op) {
      case Op::Trace: return true;
      case Op::IfTracing: emit(jump_to(kFirstCopy + operands[1])); return true;
      case Op::SetTag: return require_tag(operands[0], operands[1]);
      case Op::Store8: return require_unchanged(Op::Load8, operands[1], operands[0]);
      case Op::Store32: return require_unchanged(Op::Load32, operands[1], operands[0]);
      case Op::Load64: return operands[1] != setting_.last_turn && is_steady(each) && copy_as_it_is(each);
      case Op::Store64: return require_unchanged(Op::Load64, operands[1], operands[0]);
      case Op::IfTimerDue: return timer(each);
      case Op::Act:
        emit({.op = Op::IfPending,
              .operands = {operands[0], operands[1], kFirstCopy + operands[3], give_up_}});
        return true;
      case Op::Now:
      case Op::Input:
      case Op::InputAt: return copy_as_it_is(each);
      case Op::CopyInput: return copy_empty_list(each);
      case Op::Index: return check_index(each);
      case Op::DivideInt:
      case Op::RemainderInt: return check_divisor(each);
      case Op::Call:
      case Op::Try: return call_check(each);
      case Op::CallService: return service(each);
      case Op::Return: return end(each);
      default: return is_steady(each) && copy_as_it_is(each);
    }
  }

  bool copy_as_it_is(const Instruction& original) {
    Instruction each = copy_into(function_, source_, original);
    if (each.hint == Hint::Resumption) each.hint = Hint::None;
    for_each_operand(function_, each, [&](char letter, uint32_t& target) {
      if (vm::is_target(letter)) target += kFirstCopy;
    });
    emit(each);
    return true;
  }

  bool require_unchanged(Op load, uint32_t slot, uint32_t value) {
    const Type type = function_.registers[value];
    require(type == Type::Int ? Op::IfEqualInt : Op::IfSame, compute(load, type, slot), value, give_up_);
    return true;
  }

  bool require_tag(uint32_t slot, uint32_t value) {
    const uint32_t next = add_block(function_, {});
    emit({.op = Op::SwitchTag, .operands = {slot, value, add_list(function_, {&next, 1}), give_up_}});
    current = next;
    return true;
  }

  // A list such as that of the enemies in sight is empty for most agents, and then only its length matters.
  bool copy_empty_list(const Instruction& each) {
    const auto& operands = each.operands;
    if (!each.is_temporary || setting_.module.kind_of(operands[3]) != vm::TypeKind::BoundedList) return false;
    const uint32_t length = add_register(function_, Type::Int);
    emit({.op = Op::InputAt, .operands = {length, operands[1], operands[2], operands[3]}});
    const uint32_t zero = constant(Type::Int, 0);
    require(Op::IfEqualInt, length, zero, give_up_);
    emit({.op = Op::StoreAt32, .operands = {zero, operands[0], 0}, .is_temporary = true});
    return true;
  }

  // The turn would fault if the index were out of range.
  bool check_index(const Instruction& each) {
    require(Op::IfLessInt, constant(Type::Int, UINT32_MAX), each.operands[1], give_up_);
    require(Op::IfLessInt, each.operands[1], each.operands[2], give_up_);
    return copy_as_it_is(each);
  }

  bool check_divisor(const Instruction& each) {
    const uint32_t zero = constant(Type::Int, 0);
    const uint32_t next = add_block(function_, {});
    emit({.op = Op::IfEqualInt, .operands = {each.operands[2], zero, give_up_, next}});
    current = next;
    return copy_as_it_is(each);
  }

  // A timer that is due stays so, unless it is paused.
  bool timer(const Instruction& each) {
    const uint32_t time = compute(Op::Load64, Type::Long, each.operands[0]);
    const uint32_t past = add_block(function_, {});
    require(Op::IfLessDuration, compute(Op::Now, Type::Long), time, past);
    emit(jump_to(kFirstCopy + each.operands[2]));
    current = past;
    const uint32_t zero = constant(Type::Long, 0);
    emit({.op = Op::IfLessDuration, .operands = {time, zero, give_up_, kFirstCopy + each.operands[1]}});
    return true;
  }

  bool call_check(const Instruction& original) {
    const std::optional<Callee>& callee = setting_.callees.at(original.operands[0]);
    if (!callee) return false;
    Instruction each = copy_into(function_, source_, original);
    std::vector<uint32_t> results = list_items(function_, each.operands[4]);
    results.push_back(add_register(function_, Type::Long));
    each.op = Op::Call;  // the check gives up where the turn would fault
    each.operands[0] = callee->function;
    each.operands[4] = add_list(function_, results);
    emit(each);
    called_size_ += callee->size;
    require(Op::IfLessDuration, constant(Type::Long, 0), results.back(), give_up_);
    keep_earlier(alarm_, results.back());
    return true;
  }

  // The runtime does not let an agent sleep while it has messages that are still to arrive or to expire. So
  // the check can assume that there are none.
  bool service(const Instruction& each) {
    const auto service = Service(each.operands[0]);
    const bool is_arrival = service == Service::NextArrival;
    if (!is_arrival && service != Service::TakeArrival && service != Service::ExpireMessages &&
        !has_any(effects_of(service), vm::Effects::OnlyForEvents))
      return is_steady(each) && copy_as_it_is(each);
    for (const uint32_t reg : list_items(source_, each.operands[2]))
      emit(load_constant(function_, reg, is_arrival ? UINT32_MAX : 0));
    return true;
  }

  bool end(const Instruction& each) {
    std::vector<uint32_t> results = list_items(source_, each.operands[0]);
    results.push_back(alarm_);
    emit({.op = Op::Return, .operands = {add_list(function_, results)}});
    return true;
  }

  // Makes each block give up at once if it cannot reach the end. Gives whether the entry can reach it.
  bool prune() {
    clean_up(function_);

    std::vector<std::vector<uint32_t>> predecessors(function_.blocks.size());
    std::vector<uint32_t> work;
    for (uint32_t index = 0; index < function_.blocks.size(); ++index) {
      const Block& block = function_.blocks[index];
      for_each_target(function_, block, [&](uint32_t to) { predecessors[to].push_back(index); });
      if (succeeds(function_, block, alarm_)) work.push_back(index);
    }
    std::vector<bool> can_end(function_.blocks.size());
    while (!work.empty()) {
      const uint32_t index = work.back();
      work.pop_back();
      if (can_end[index]) continue;
      can_end[index] = true;
      work.insert(work.end(), predecessors[index].begin(), predecessors[index].end());
    }
    add_giving_up();
    for (uint32_t index = 0; index < can_end.size(); ++index) {
      if (!can_end[index]) function_.blocks[index] = {jump_to(give_up_)};
    }
    clean_up(function_);
    return can_end[0];
  }

  Function function_;
  const Function& source_;
  const Setting& setting_;
  bool may_write_;
  uint32_t alarm_;
  uint32_t give_up_ = 0;

  size_t called_size_ = 0;
};

void add_to_turn(Function& turn, const vm::Kind& kind, const Callee& sleep_check) {
  const size_t own_blocks = turn.blocks.size();
  const uint32_t alarm = add_register(turn, Type::Long);
  const uint32_t zero = add_register(turn, Type::Long);
  const uint32_t end = add_block(turn, {{.op = Op::Return, .operands = {add_list(turn, {})}}});
  const uint32_t sleep = add_block(turn, {{.op = Op::Sleep, .operands = {alarm}}, jump_to(end)});
  const uint32_t no_arguments = add_list(turn, {});
  uint32_t start = add_block(
      turn,
      {{.op = Op::Call, .operands = {sleep_check.function, 0, 0, no_arguments, add_list(turn, {&alarm, 1})}},
       load_constant(turn, zero, 0),
       {.op = Op::IfLessDuration, .operands = {zero, alarm, sleep, end}}});
  // Most agents that stay awake do so because they poll an action. These cheap tests spare them the full
  // check.
  for (uint32_t action_slot = std::min(kind.action_slot_count, kMostActionSlotsTested); action_slot-- > 0;)
    start = add_block(turn, {{.op = Op::IfPolled, .operands = {action_slot, end, start}}});
  for (Block& block : std::span(turn.blocks).first(own_blocks)) {
    if (block.back().op == Op::Jump && turn.blocks[block.back().operands[0]][0].op == Op::Return &&
        sleep_check.busy.is_reached_by(block))
      block.back() = jump_to(end);
  }
  for (Block& block : std::span(turn.blocks).first(own_blocks)) {
    if (block.back().op == Op::Return)
      block.back() = jump_to(sleep_check.busy.is_reached_by(block) ? end : start);
  }
}

// Other kinds may keep another field there. But a function uses only fields that all its kinds have.
std::optional<uint32_t> find_last_turn(const vm::Module& module, const ConditionTables::Kinds& kinds) {
  for (const uint32_t field : module.kinds[*kinds.begin()].fields) {
    if (module.fields[field].role == vm::FieldRole::LastTurn)
      return vm::field_slot(module.fields[field].offset);
  }
  return std::nullopt;
}

// What a check is made from. Small functions are inlined, so that a term can be followed through them.
Function expand(Function function, const std::map<uint32_t, Function>& helpers) {
  // The Burn at the start of a callee can be left out, since it fits the budget of any world that sleeps. Any
  // other Burn is in a loop or a transition, and makes the check give up.
  if (function.blocks[0][0].op == Op::Burn) function.blocks[0].erase(function.blocks[0].begin());
  size_t size = size_of(function);
  inline_calls(function, [&](const Instruction& call) -> const Function* {
    const auto found = helpers.find(call.operands[0]);
    if (found == helpers.end() || size > vm::kLargestLookAhead) return nullptr;
    size += size_of(found->second);
    return &found->second;
  });
  return function;
}

}  // namespace

void add_sleep(Program& program, const vm::Module& verified) {
  std::vector<ConditionTables::Kinds> kinds_of(program.functions.size());
  for (uint32_t kind = 0; kind < program.module.kinds.size(); ++kind)
    kinds_of[program.module.kinds[kind].turn].insert(kind);
  const std::vector<uint32_t> order = callees_first(program);
  std::vector<bool> is_retried(program.functions.size());
  for (const uint32_t index : std::views::reverse(order)) {
    if (program.functions[index].retries) is_retried[index] = true;
    for_each_operand(program.functions[index], [&](char letter, uint32_t callee) {
      if (letter != 'c') return;
      kinds_of[callee].insert(kinds_of[index].begin(), kinds_of[index].end());
      if (is_retried[index]) is_retried[callee] = true;
    });
  }
  ConditionTables tables(verified);
  Callees callees;
  std::map<uint32_t, Function> helpers;
  for (const uint32_t index : order) {
    callees[index] = std::nullopt;
    if (kinds_of[index].empty() || program.functions[index].results.size() >= vm::kMaxPassedRegisters)
      continue;
    Function source = expand(program.functions[index], helpers);
    if (size_of(source) <= kLargestHelper && !is_unit(source) && !source.results.empty())
      helpers[index] = source;
    const SleepCheck::Setting setting{verified, callees, find_last_turn(verified, kinds_of[index])};
    for (const bool may_write : {true, false}) {
      if (may_write && !is_retried[index]) continue;
      SleepCheck check(source, setting, may_write);
      if (!check.copy_turn()) continue;
      callees[index] = check.add_to(program, index, kinds_of[index], tables);
      break;
    }
  }
  for (const vm::Kind& kind : program.module.kinds) {
    if (const auto& sleep_check = callees[kind.turn])
      add_to_turn(program.functions[kind.turn], kind, *sleep_check);
  }
  tables.store(program);
}

}  // namespace bhv::ir
