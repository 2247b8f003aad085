// The questions that an agent can ask about another.
#include "compiler/middle/lower/code.h"

namespace bhv::lower {

namespace expr = sema::expr;

// The targets of the ranges are set here.
Value Code::is_among(Reg number, std::vector<Case> ranges) {
  const Reg result = integer(0);
  const Label yes = label();
  const Label done = label();
  for (Case& range : ranges) range.target = yes;
  dispatch(Op::Switch, number.id, ranges, done);
  place(yes);
  move(result, integer(1));
  place(done);
  return {result};
}

Value Code::is_of_kind(const expr::IsKind& test) {
  std::vector<Case> kinds;
  kinds.reserve(test.kinds.size());
  for (const sema::AgentKind* kind : test.kinds) kinds.push_back({kind->index + 1, kind->index + 2});
  return is_among(service(Service::KindOf, value(*test.agent))[0], kinds);
}

Value Code::has_descriptor(const expr::AgentIs& test) {
  const sema::Descriptor& descriptor = *test.value.descriptor;
  const Reg agent = scalar(*test.agent);
  const Reg held =
      service(Service::DescriptorOf, {agent, integer(lowering.fields.table_index(descriptor))})[0];
  return is_among(held, {{test.value.index + 1, descriptor.values[test.value.index].end + 1}});
}

void Code::read_input_of(const expr::AgentInput& input, const Pointer& to) {
  const Reg agent = scalar(*input.agent);
  service(Service::InputOf, {agent, integer(lowering.tables.input(*input.input)), memory_.address(to)});
  memory_.note_write(to);
}

}  // namespace bhv::lower
