// What an instruction or a service does, besides reading and writing registers. Every row of the opcode
// table and of the service table has this column, and there is no default.
//
// Code that skips, moves or repeats an instruction should list the effects that it can handle, and test them
// with `has_only`. It then refuses any effect that is added later.
#pragma once

#include <cstdint>

namespace bhv::vm {

enum class Effects : uint32_t {
  Pure = 0,  // the results depend only on the operands and on the program's constants

  // The agent's own state.
  ReadsSlot = 1U << 0,  // the slot or the address that an operand names; for Act, its arguments
  WritesSlot = 1U << 1,
  ReadsSelf = 1U << 2,     // the agent's id
  ReadsActions = 1U << 3,  // the action slots
  WritesActions = 1U << 4,
  ReadsMail = 1U << 5,
  WritesMail = 1U << 6,
  ReadsTargets = 1U << 7,
  WritesTargets = 1U << 8,
  AddsTargets = 1U << 9,  // the agent may need memory for its targets
  ReadsOwnPlace = 1U << 10,

  // State that lasts at most for one turn: the copies that loops run over, the log line and the answer.
  ReadsScratch = 1U << 11,
  WritesScratch = 1U << 12,

  // The world. All of this can change while the agent sleeps.
  ReadsInputs = 1U << 13,
  ReadsClock = 1U << 14,
  ReadsLives = 1U << 15,   // whether other agents exist and are alive
  ReadsPlaces = 1U << 16,  // where other agents are, and the nodes and links of networks
  ReadsShared = 1U << 17,  // boards and groups
  WritesShared = 1U << 18,
  Sends = 1U << 19,  // the message arrives in a later tick, so no turn of this tick can see it

  // Control.
  Branches = 1U << 20,
  Returns = 1U << 21,
  Faults = 1U << 22,        // on a bad operand, for lack of memory, or because the game says so
  SpendsBudget = 1U << 23,  // faults only when the turn's budget is used up
  CountsItems = 1U << 24,   // faults only when the turn has gone through too many items
  CallsGame = 1U << 25,     // the game may then change its inputs and the agent's fields, but not the frame
  Traces = 1U << 26,        // it matters only while someone listens to traces
  Sleeps = 1U << 27,
  // It concerns only the turn's events. In a turn without any, it does nothing and its results are zero.
  OnlyForEvents = 1U << 28,
  ForTests = 1U << 29,  // only the runner of a program's tests provides it

  // For a call whose callee is not known here: all of the above but the four that are left out.
  Anything = (ForTests - 1) & ~(Branches | Returns | OnlyForEvents),
};

constexpr Effects operator|(Effects a, Effects b) { return Effects(uint32_t(a) | uint32_t(b)); }

constexpr bool has_any(Effects effects, Effects wanted) {
  return (uint32_t(effects) & uint32_t(wanted)) != 0;
}
constexpr bool has_only(Effects effects, Effects allowed) {
  return (uint32_t(effects) & ~uint32_t(allowed)) == 0;
}

constexpr bool can_fault(Effects effects) {
  return has_any(effects, Effects::Faults | Effects::SpendsBudget | Effects::CountsItems);
}

}  // namespace bhv::vm
