#include "vm/interpreter/polling.h"

#include "vm/interpreter/step_work.h"

namespace bhv::vm {

// Only an independent kind is grouped, so no callback can change a binding meanwhile.
PollResult poll(Context& context, const Step& step, uint32_t tag_offset, uint32_t tag,
                uint8_t* const* agents) {
  struct Range {
    InputBinding input;
    uint32_t first;
    uint32_t span;

    bool holds(size_t row) const { return read<uint32_t>(input.base + input.stride * row) - first <= span; }
  };
  const auto range_of = [&](const InputTest& test) {
    return Range{work::item_at(context.inputs, test.binding), test.first, test.span};
  };
  static_assert(kFastPathTests == 3);
  const Range ranges[] = {range_of(step.tests[0]), range_of(step.tests[1]), range_of(step.tests[2])};
  const Binding binding = work::item_at(context.actions, step.number[1]);
  const size_t slot_offset = step.in[0].offset;
  const size_t argument_offset = step.in[1].offset;
  const uint32_t polled = step.number[0];
  const uint32_t highest = step.number[2];
  context.call.first = 0;
  for (;; ++agents) {
    uint8_t* const agent = *agents;
    if (agent == nullptr || read<uint16_t>(agent + tag_offset) != tag) break;
    const AgentHeader& header = header_of(agent);
    auto& slot = *reinterpret_cast<ActionSlot*>(agent + slot_offset);
    const uint32_t row = header.row;
    const auto argument = read<uint32_t>(agent + argument_offset);
    if (header.life() != Life::Active || slot.state != polled || argument > highest ||
        !ranges[0].holds(row) || !ranges[1].holds(row) || !ranges[2].holds(row))
      break;
    context.agent = agent;
    context.call.agent = header.id;
    context.call.row = row;
    context.call.scratch = &slot.scratch;
    context.arguments[0].as_index = argument;
    if (const bhv_answer answer = binding.call(binding.user, &context.call); answer != BHV_RUNNING)
      return {agents + 1, answer};
  }
  return {agents, BHV_RUNNING};
}

}  // namespace bhv::vm
