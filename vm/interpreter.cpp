// The dispatch loop. It checks nothing that the verifier has proved, and trusts no value: every switch has
// a default, and whatever goes to the game is first brought into its type's range.
#include "vm/interpreter.h"

#include <cmath>

#include "vm/arithmetic.h"
#include "vm/values.h"

namespace bhv::vm {
namespace {

// One run of the loop: the turns of some agents, or a single function.
struct Job {
  const Program& program;
  Context& context;
  Edge entry;
  uint8_t* agent;
  uint8_t* frame;
  Lane* lanes;
  uint8_t* end;   // of the agents
  size_t stride;  // between them; 0 for a single function
};

uint64_t draw(uint8_t* stream) {
  const uint64_t state = read<uint64_t>(stream) + kRandomStep;
  write(stream, state);
  return mix(state) >> 32;
}

int32_t draw_between(uint8_t* stream, int32_t low, int32_t high) {
  if (high <= low) return low;
  return add_int(low, int32_t(uint32_t(draw(stream) * uint64_t(int64_t{high} - low) >> 32)));
}

// No limit is 0, which wraps around to the largest.
uint32_t below_limit(uint32_t value, uint32_t limit) { return value & (0 - uint32_t(value <= limit - 1)); }

void copy_arguments(const Step& step, const uint8_t* frame, bhv_value* cells) {
  for (const ArgumentCopy& copy : std::span(step.copies, step.number[2])) {
    const uint8_t* from = frame + copy.from;
    uint8_t* to = reinterpret_cast<uint8_t*>(cells) + copy.to;
    if (copy.size == 4) {
      write(to, below_limit(read<uint32_t>(from), copy.limit));
    } else if (copy.size == 8) {
      write(to, read<uint64_t>(from));
    } else {
      *to = *from != 0 ? 1 : 0;
    }
  }
}

std::span<const uint32_t> items(const uint32_t* list) { return {list + 1, list[0]}; }

void gather(const uint32_t* list, const uint64_t* registers, uint64_t* words) {
  for (const uint32_t reg : items(list)) *words++ = registers[reg];
}

void scatter(const uint32_t* list, const uint64_t* words, uint64_t* registers) {
  for (const uint32_t reg : items(list)) registers[reg] = *words++;
}

bool call_extern(const Program& program, Context& context, const Step& step, uint64_t* registers) {
  const Signature& callee = program.module().externs[step.number[0]];
  const uint32_t* reg = items(step.list[0]).data();
  bhv_value* cell = context.arguments;
  for (const Parameter& parameter : callee.parameters) {
    Words words{};
    for (uint32_t word = 0; word < word_count(program.module().kind_of(parameter.type)); ++word) {
      words[word] = registers[*reg++];
    }
    *cell++ = to_cell(program, parameter.type, words);
  }
  std::memset(&context.result, 0, sizeof context.result);
  context.call.scratch = nullptr;
  const Binding& binding = context.externs[step.number[0]];
  if (binding.call(binding.user, &context.call) == BHV_FAULT) return context.raise(Fault::Game);
  scatter(step.list[1], read_value(program, callee.result, &context.result).data(), registers);
  return true;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#if BHV_COMPUTED_GOTO
#define STEP(name) step_##name:
#define DISPATCH(handler) goto* (handler)
#define TRY(handler, name) if ((handler) == &&step_##name) goto step_##name
#else
#define STEP(name) case StepKind::name:
#define DISPATCH(handler) do { next = (handler); goto dispatch; } while (false)
#define TRY(handler, name) static_cast<void>(handler)
#endif

#define NEXT() do { ++step; DISPATCH(step->handler); } while (false)
#define FOLLOW(edge) do { const Edge& taken = (edge); step = taken.step; DISPATCH(taken.handler); } while (false)

// The same, but with a guess at the next step: a direct jump costs much less than an indirect one.
#define NEXT_LIKELY(name) do { ++step; TRY(step->handler, name); DISPATCH(step->handler); } while (false)
#define FOLLOW_LIKELY(edge, name) \
  do { const Edge& taken = (edge); step = taken.step; TRY(taken.handler, name); DISPATCH(taken.handler); } while (false)

#define BRANCH(condition) do { if (condition) FOLLOW(step->target[0]); FOLLOW(step->target[1]); } while (false)
#define RAISE(what) do { context.fault = Fault::what; goto faulted; } while (false)

#define REG(index) registers[step->reg[index]]
#define SLOT() ((step->is_field ? agent : frame) + step->offset)
#define INPUT() (context.inputs[step->number[0]].base + context.inputs[step->number[0]].stride * context.call.row)

#define UNARY(name, as, operation) STEP(name) { const auto a = as(REG(1)); REG(0) = to_word(operation); NEXT(); }
#define BINARY(name, as, operation) \
  STEP(name) { const auto a = as(REG(1)); const auto b = as(REG(2)); REG(0) = to_word(operation); NEXT(); }
#define DIVISION(name, operation) \
  STEP(name) { \
    if (as_int(REG(2)) == 0) RAISE(DivideByZero); \
    REG(0) = to_word(operation(as_int(REG(1)), as_int(REG(2)))); \
    NEXT(); \
  }
#define COMPARE(name, as, relation) STEP(name) { BRANCH(as(REG(0)) relation as(REG(1))); }
#define SWITCH(value) \
  do { \
    const uint32_t index = (value) - step->number[0]; \
    if (index < step->number[1]) FOLLOW(step->cases[index]); \
    FOLLOW(step->target[0]); \
  } while (false)

// A macro, so that each kind of step has call and jump sites of its own for the processor to predict.
#define ACT(prepare_arguments) \
  do { \
    Lane& lane = lanes[step->number[1]]; \
    const uint32_t action = step->number[0]; \
    context.call.first = 0; \
    if (lane.state != action + 1) { \
      if (lane.state != 0) [[unlikely]] { \
        const bhv_answer settled = settle(context, lane, action); \
        if (settled != kStartAction) FOLLOW(step->target[settled]); \
      } \
      lane = {action + 1, header_of(agent).life_and_starts += AgentHeader::kStartStep, 0}; \
      context.call.first = 1; \
    } \
    prepare_arguments; \
    context.call.scratch = &lane.scratch; \
    const Binding& binding = context.actions[action]; \
    const bhv_answer answer = binding.call(binding.user, &context.call); \
    if (answer == BHV_RUNNING) FOLLOW_LIKELY(step->target[BHV_RUNNING], EndTurn); \
    if (answer == BHV_SUCCESS) { lane.state = 0; FOLLOW(step->target[BHV_SUCCESS]); } \
    if (answer == BHV_FAILURE) { lane.state = 0; FOLLOW(step->target[BHV_FAILURE]); } \
    if (!take_rare_answer(context, lane, answer)) goto faulted; \
    FOLLOW(step->target[BHV_RUNNING]); \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// Without a job it only gives the table of handlers, since a label's address cannot be taken from outside.
bool execute(const Job* job, [[maybe_unused]] const Handler** table) {
#if BHV_COMPUTED_GOTO
  static const Handler kHandlers[] = {
#define BHV_ADDRESS(name, signature) &&step_##name,
      BHV_STEPS(BHV_ADDRESS)
#undef BHV_ADDRESS
  };
  if (job == nullptr) {
    *table = kHandlers;
    return true;
  }
#else
  StepKind next{};
#endif

  Context& context = job->context;
  uint8_t* agent = job->agent;
  uint8_t* frame = job->frame;
  Lane* lanes = job->lanes;
  uint64_t* registers = context.stack;
  int64_t fuel = context.budget;
  const Step* step = nullptr;
  if (job->stride != 0 && header_of(agent).life() != Life::Active) goto next_agent;
  context.set_agent(agent);
  FOLLOW(job->entry);

#if !BHV_COMPUTED_GOTO
dispatch:
  switch (next) {
#endif
    // clang-format off
    STEP(Const32) { REG(0) = step->number[0]; NEXT(); }
    STEP(Const64) { REG(0) = step->number[0] | uint64_t{step->number[1]} << 32; NEXT(); }
    STEP(Move) { REG(0) = REG(1); NEXT(); }

    STEP(Load8) { REG(0) = *SLOT(); NEXT(); }
    STEP(Load16) { REG(0) = read<uint16_t>(SLOT()); NEXT(); }
    STEP(Load32) { REG(0) = read<uint32_t>(SLOT()); NEXT(); }
    STEP(Load64) { REG(0) = read<uint64_t>(SLOT()); NEXT(); }
    STEP(LoadField32) { REG(0) = read<uint32_t>(agent + step->offset); NEXT(); }
    STEP(Store8) { *SLOT() = uint8_t(REG(0)); NEXT(); }
    STEP(Store16) { write(SLOT(), uint16_t(REG(0))); NEXT(); }
    STEP(Store32) { write(SLOT(), uint32_t(REG(0))); NEXT(); }
    STEP(Store64) { write(SLOT(), REG(0)); NEXT(); }
    STEP(StoreFrame32) { write(frame + step->offset, uint32_t(REG(0))); NEXT(); }
    STEP(SetTag) { write(SLOT(), uint16_t(step->number[0])); NEXT_LIKELY(Act); }

    STEP(Input) {
      const uint32_t type = job->program.module().inputs[step->number[0]].type;
      REG(0) = read_word(job->program, type, INPUT(), step->number[1]);
      NEXT();
    }
    STEP(Now) { REG(0) = to_word(context.now); NEXT(); }
    STEP(Self) { REG(0) = context.call.agent; NEXT(); }

    BINARY(AddInt, as_int, add_int(a, b))
    BINARY(SubtractInt, as_int, subtract_int(a, b))
    BINARY(MultiplyInt, as_int, multiply_int(a, b))
    DIVISION(DivideInt, divide_int)
    DIVISION(RemainderInt, remainder_int)
    BINARY(AddFloat, as_float, a + b)
    BINARY(SubtractFloat, as_float, a - b)
    BINARY(MultiplyFloat, as_float, a * b)
    BINARY(DivideFloat, as_float, a / b)
    UNARY(NegateFloat, as_float, -a)
    UNARY(AbsFloat, as_float, std::fabs(a))
    UNARY(Floor, as_float, std::floor(a))
    UNARY(Ceil, as_float, std::ceil(a))
    UNARY(Sqrt, as_float, std::sqrt(a))
    UNARY(IntToFloat, as_int, float(a))
    UNARY(FloatToInt, as_float, float_to_int(a))
    BINARY(AddDuration, as_duration, add_duration(a, b))
    BINARY(SubtractDuration, as_duration, subtract_duration(a, b))
    UNARY(Seconds, as_duration, duration_to_seconds(a))
    UNARY(SetBit, to_word, a | uint64_t{1} << step->number[0] % 64)

    STEP(RandomFloat) { REG(0) = to_word(float(draw(SLOT()) >> 8) * 0x1p-24F); NEXT(); }
    STEP(RandomInt) { REG(0) = to_word(draw_between(SLOT(), as_int(REG(1)), as_int(REG(2)))); NEXT(); }

    STEP(StartTimer) {
      write(SLOT(), add_duration(context.now, std::max<int64_t>(as_duration(REG(0)), 0)));
      NEXT();
    }
    STEP(PauseTimer) {
      const auto timer = read<int64_t>(SLOT());
      if (timer >= 0) write(SLOT(), ~std::max<int64_t>(timer - context.now, 0));
      NEXT();
    }
    STEP(IfTimerDue) {
      if (const auto timer = read<int64_t>(SLOT()); timer < 0) write(SLOT(), add_duration(context.now, ~timer));
      BRANCH(read<int64_t>(SLOT()) <= context.now);
    }

    STEP(Jump) { FOLLOW(step->target[0]); }
    COMPARE(IfSame, to_word, ==)
    COMPARE(IfLessInt, as_int, <)
    COMPARE(IfLessDuration, as_duration, <)
    COMPARE(IfEqualFloat, as_float, ==)
    COMPARE(IfLessFloat, as_float, <)
    COMPARE(IfAtMostFloat, as_float, <=)
    STEP(IfInputInRange) {
      const auto value = read<uint32_t>(INPUT());
      REG(0) = value;
      REG(1) = step->number[1];
      if (!step->range.contains(value)) [[unlikely]] FOLLOW(step->target[1]);
      const Handler following = step->target[0].handler;
      step = step->target[0].step;
      TRY(following, IfInputInRange);
      TRY(following, Act);
      DISPATCH(following);
    }
    STEP(IfBit) { BRANCH((REG(0) >> step->number[0] % 64 & 1) != 0); }
    STEP(Switch) { SWITCH(uint32_t(REG(0))); }
    STEP(SwitchTag) { SWITCH(read<uint16_t>(SLOT())); }
    STEP(ClearAndSwitchTag) { REG(0) = 0; SWITCH(read<uint16_t>(frame + step->offset)); }

    // Copying an argument that is not there costs less than a branch. The lanes lie behind the frame, so
    // those four bytes are the agent's.
    STEP(Act) { ACT(context.arguments[0].as_index = below_limit(read<uint32_t>(frame + step->offset), step->number[2])); }
    STEP(ActWithArguments) { ACT(copy_arguments(*step, frame, context.arguments)); }
    STEP(Cancel) {
      if (Lane& lane = lanes[step->number[0]]; lane.state != 0) cancel(context, lane);
      NEXT();
    }
    STEP(CallExtern) {
      if (!call_extern(job->program, context, *step, registers)) goto faulted;
      NEXT();
    }
    STEP(CallService) {
      gather(step->list[0], registers, context.words);
      if (!context.helpers->services[step->number[0]](context, step->list[0][0])) goto faulted;
      scatter(step->list[1], context.words, registers);
      NEXT();
    }
    STEP(Call) {
      uint64_t* window = registers + step->offset;
      write(window - kCallRecordWords, CallRecord{step, registers, frame, lanes});
      gather(step->list[0], registers, window);
      registers = window;
      frame += step->number[1];
      lanes += step->number[2];
      FOLLOW(step->target[0]);
    }
    STEP(Return) {
      if (registers == context.stack) return true;
      const auto caller = read<CallRecord>(registers - kCallRecordWords);
      const uint32_t* destination = items(caller.call->list[1]).data();
      for (const uint32_t reg : items(step->list[0])) caller.registers[*destination++] = registers[reg];
      step = caller.call;
      registers = caller.registers;
      frame = caller.frame;
      lanes = caller.lanes;
      NEXT();
    }
    STEP(Burn) {
      if (--fuel < 0) RAISE(Budget);
      NEXT_LIKELY(SetTag);
    }
    STEP(Trace) {
      gather(step->list[0], registers, context.words);
      context.helpers->trace(context, step->number[0]);
      NEXT();
    }

    STEP(EndTurn) {
    next_agent:
      do {
        agent += job->stride;
        if (agent == job->end) return true;
        frame += job->stride;
        lanes = reinterpret_cast<Lane*>(reinterpret_cast<uint8_t*>(lanes) + job->stride);
      } while (header_of(agent).life() != Life::Active);
      context.set_agent(agent);
      fuel = context.budget;
      FOLLOW_LIKELY(job->entry, ClearAndSwitchTag);
    }
    // clang-format on
#if !BHV_COMPUTED_GOTO
  }
#endif

faulted:
  context.fault_function = step->function;
  context.fault_instruction = step->instruction;
  return false;
}

}  // namespace

Handler handler_of(StepKind kind) {
#if BHV_COMPUTED_GOTO
  const Handler* table = nullptr;
  execute(nullptr, &table);
  return table[uint8_t(kind)];
#else
  return kind;
#endif
}

bool Interpreter::take_turns(Context& context, uint32_t kind, uint8_t* first, uint8_t* end) const {
  const Kind& layout = program_.module().kinds[kind];
  const Job job{program_,
                context,
                entries_[layout.turn],
                first,
                first + layout.frame_offset,
                lanes_of(first, layout).data(),
                end,
                agent_size(layout)};
  return first == end || execute(&job, nullptr);
}

bool Interpreter::invoke(Context& context, uint32_t function, uint8_t* frame, Lane* lanes) const {
  const Job job{program_, context, entries_[function], context.agent, frame, lanes, nullptr, 0};
  return execute(&job, nullptr);
}

}  // namespace bhv::vm
