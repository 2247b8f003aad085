// The look ahead is a copy of the turn that changes nothing. Where the turn would change something, or read
// what can change unnoticed (an input, the clock, a board, another agent), it gives up. If it gets to the
// end, every turn will be the same until a timer that it has passed is due, or until the runtime wakes the
// agent for a letter, a finished action or a change by the game.
#include <map>

#include "compiler/ir/passes.h"
#include "vm/arithmetic.h"
#include "vm/services.h"

namespace bhv::ir {
namespace {

using vm::Op;
using vm::Service;

constexpr size_t kLargestLookAhead = 10'000;  // with all that it calls
constexpr uint32_t kMostLanesTested = 4;

// It cannot fault, and gives the same answer until the agent is woken.
bool is_steady(Service service) {
  using enum Service;
  return service <= DurationTimesFloat || service == ListLength || service == ListContains ||
         service == Here || service == FindLetter || service == LetterWord || service == CountLetters;
}

// A callee's look ahead has one more result: its earliest timer, or 0 if it gave up.
struct Callee {
  uint32_t function;
  size_t size;
};
using Callees = std::map<uint32_t, std::optional<Callee>>;

class LookAhead {
 public:
  // Appends the copy to `function`, which has the registers of `source`.
  LookAhead(Function& function, const Function& source, const Callees& callees, bool is_turn)
      : function_(function),
        source_(source),
        callees_(callees),
        is_turn_(is_turn),
        first_block_(uint32_t(function.blocks.size())),
        alarm_(add_register(function, Type::Long)) {}

  // Gives its first block, unless it always gives up.
  std::optional<uint32_t> write() {
    function_.blocks.resize(first_block_ + source_.blocks.size());
    give_up_ = add_block(function_, {});
    current_ = give_up_;
    std::vector<uint32_t> results;
    for (const Type type : function_.results) results.push_back(constant(type, 0));
    emit({.op = Op::Return, .operands = {add_list(function_, results)}});
    for (uint32_t index = 0; index < source_.blocks.size(); ++index) {
      current_ = first_block_ + index;
      for (const Instruction& each : source_.blocks[index]) {
        // A callee's own Burn stands at its start. Any other is in a loop or a transition.
        if (each.op == Op::Burn && &each == source_.blocks[0].data()) continue;
        if (copy(each)) continue;
        emit(jump_to(give_up_));
        break;
      }
    }
    if (!prune() || size_ > kLargestLookAhead) return std::nullopt;
    return add_block(function_, {load_constant(function_, alarm_, vm::kMaxDuration), jump_to(first_block_)});
  }

  size_t size() const { return size_; }

 private:
  void emit(const Instruction& instruction) {
    function_.blocks[current_].push_back(instruction);
    ++size_;
  }

  uint32_t compute(Op op, Type type, uint32_t operand = 0) {
    const uint32_t reg = add_register(function_, type);
    emit({.op = op, .operands = {reg, operand}});
    return reg;
  }

  uint32_t constant(Type type, uint64_t bits) {
    const uint32_t reg = add_register(function_, type);
    emit(load_constant(function_, reg, bits));
    return reg;
  }

  // Goes on in a new block if the comparison holds.
  void require(Op op, uint32_t left, uint32_t right, uint32_t otherwise) {
    const uint32_t holds = add_block(function_, {});
    emit({.op = op, .operands = {left, right, holds, otherwise}});
    current_ = holds;
  }

  void note_alarm(uint32_t time) {
    const uint32_t done = add_block(function_, {});
    require(Op::IfLessDuration, time, alarm_, done);
    emit({.op = Op::Move, .operands = {alarm_, time}});
    emit(jump_to(done));
    current_ = done;
  }

  // These give false to give up.
  bool copy(const Instruction& each) {
    const auto& operands = each.operands;
    switch (each.op) {
      case Op::Trace: return true;
      case Op::SetTag: return keeps(Op::Load16, operands[0], constant(Type::Int, operands[1]));
      case Op::Store8: return keeps(Op::Load8, operands[1], operands[0]);
      case Op::Store32: return keeps(Op::Load32, operands[1], operands[0]);
      case Op::Store64: return keeps(Op::Load64, operands[1], operands[0]);
      case Op::IfTimerDue: return timer(each);
      case Op::Act:
        emit({.op = Op::IfPending,
              .operands = {operands[0], operands[1], first_block_ + operands[3], give_up_}});
        return true;
      case Op::Call: return call(each);
      case Op::CallService: return service(each);
      case Op::Return: return end(each);
      default: break;
    }
    if (vm::falls_through(each.op) && !is_pure(each.op) && each.op > Op::Load64 && each.op != Op::Self)
      return false;
    return copy_as_it_is(each);
  }

  bool copy_as_it_is(const Instruction& original) {
    Instruction each = copy_into(function_, source_, original);
    if (each.hint == Hint::Resumption) each.hint = Hint::None;
    for_each_operand(function_, each, [&](char letter, uint32_t& target) {
      if (vm::is_target(letter)) target += first_block_;
    });
    emit(each);
    return true;
  }

  bool keeps(Op load, uint32_t slot, uint32_t value) {
    const Type type = function_.registers[value];
    require(type == Type::Int ? Op::IfEqualInt : Op::IfSame, compute(load, type, slot), value, give_up_);
    return true;
  }

  // A timer that is due stays so, unless it is paused.
  bool timer(const Instruction& each) {
    const uint32_t time = compute(Op::Load64, Type::Long, each.operands[0]);
    const uint32_t past = add_block(function_, {});
    require(Op::IfLessDuration, compute(Op::Now, Type::Long), time, past);
    note_alarm(time);
    emit(jump_to(first_block_ + each.operands[2]));
    current_ = past;
    const uint32_t zero = constant(Type::Long, 0);
    emit({.op = Op::IfLessDuration, .operands = {time, zero, give_up_, first_block_ + each.operands[1]}});
    return true;
  }

  bool call(const Instruction& original) {
    const std::optional<Callee>& callee = callees_.at(original.operands[0]);
    if (!callee) return false;
    Instruction each = copy_into(function_, source_, original);
    std::vector<uint32_t> results = list_items(function_, each.operands[4]);
    results.push_back(add_register(function_, Type::Long));
    each.operands[0] = callee->function;
    each.operands[4] = add_list(function_, results);
    emit(each);
    size_ += callee->size;
    require(Op::IfLessDuration, constant(Type::Long, 0), results.back(), give_up_);
    note_alarm(results.back());
    return true;
  }

  // The runtime lets no agent sleep whose letters are still to arrive or to expire.
  bool service(const Instruction& each) {
    const auto service = Service(each.operands[0]);
    if (service == Service::NextArrival) {
      for (const uint32_t reg : list_items(source_, each.operands[2]))
        emit(load_constant(function_, reg, UINT32_MAX));
    }
    return service == Service::NextArrival || service == Service::ExpireLetters ||
           (is_steady(service) && copy_as_it_is(each));
  }

  bool end(const Instruction& each) {
    std::vector<uint32_t> results = list_items(source_, each.operands[0]);
    if (is_turn_) {
      emit({.op = Op::Sleep, .operands = {alarm_}});
    } else {
      results.push_back(alarm_);
    }
    emit({.op = Op::Return, .operands = {add_list(function_, results)}});
    ends_.push_back(current_);
    return true;
  }

  // Gives up at once wherever the end cannot be reached. Gives whether it can from the start.
  bool prune() {
    std::vector<std::vector<uint32_t>> predecessors(function_.blocks.size());
    for (uint32_t index = first_block_; index < function_.blocks.size(); ++index)
      for_each_target(function_, function_.blocks[index],
                      [&](uint32_t to) { predecessors[to].push_back(index); });
    std::vector<bool> can_end(function_.blocks.size());
    for (std::vector<uint32_t> work = ends_; !work.empty();) {
      const uint32_t index = work.back();
      work.pop_back();
      if (can_end[index]) continue;
      can_end[index] = true;
      work.insert(work.end(), predecessors[index].begin(), predecessors[index].end());
    }
    for (uint32_t index = first_block_; index < function_.blocks.size(); ++index) {
      if (can_end[index] || index == give_up_) continue;
      size_ -= function_.blocks[index].size() - 1;
      function_.blocks[index] = {jump_to(give_up_)};
    }
    return can_end[first_block_];
  }

  Function& function_;
  const Function& source_;
  const Callees& callees_;
  bool is_turn_;
  uint32_t first_block_;
  uint32_t alarm_;
  uint32_t give_up_ = 0;
  uint32_t current_ = 0;
  size_t size_ = 0;
  std::vector<uint32_t> ends_;
};

std::optional<Callee> add_callee(Program& program, uint32_t index, const Callees& callees) {
  const Function& source = program.functions[index];
  if (source.results.size() == vm::kMaxValueWords) return std::nullopt;
  Function function{"look ahead in " + source.name, source.range, source.parameter_count, source.results,
                    source.registers};
  function.results.push_back(Type::Long);
  add_block(function, {});
  LookAhead look_ahead(function, source, callees, false);
  const std::optional<uint32_t> start = look_ahead.write();
  if (!start) return std::nullopt;
  function.blocks[0] = {jump_to(*start)};
  simplify(function);
  const size_t size = look_ahead.size();
  program.functions.push_back(std::move(function));
  return Callee{uint32_t(program.functions.size() - 1), size};
}

void add_to_turn(Function& turn, const vm::Kind& kind, const Callees& callees) {
  Function function = turn;
  std::optional<uint32_t> start = LookAhead(function, turn, callees, true).write();
  if (!start) return;
  // Most agents that stay awake do so for an action, and these tests spare them the rest.
  const uint32_t awake = add_block(function, {{.op = Op::Return, .operands = {add_list(function, {})}}});
  for (uint32_t lane = std::min(kind.lane_count, kMostLanesTested); lane-- > 0;)
    start = add_block(function, {{.op = Op::IfPolled, .operands = {lane, awake, *start}}});
  for (size_t index = 0; index < turn.blocks.size(); ++index) {
    Instruction& last = function.blocks[index].back();
    if (last.op == Op::Return) last = jump_to(*start);
  }
  turn = std::move(function);
}

}  // namespace

void add_sleep(Program& program) {
  Callees callees;
  const std::vector<uint32_t> call_counts = count_calls(program);
  for (const uint32_t index : callees_first(program)) {
    if (call_counts[index] > 0) callees[index] = add_callee(program, index, callees);
  }
  for (const vm::Kind& kind : program.module.kinds) add_to_turn(program.functions[kind.turn], kind, callees);
}

}  // namespace bhv::ir
