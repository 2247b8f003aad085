#include "vm/verify/program.h"

#include "vm/bytecode/reader.h"
#include "vm/verify/type_verifier.h"
#include "vm/verify/verifier.h"

namespace bhv::vm {

bool Program::load(std::span<const uint8_t> bytes, LoadError& error) {
  if (!read_module(bytes, arena_, module_, error)) return false;
  needs_ = arena_.make<Needs>(module_.functions.size());
  bytes_ = arena_.make<uint8_t>(bytes.size());
  if (arena_.failed() || !index_nodes()) return error.out_of_memory();
  std::copy(bytes.begin(), bytes.end(), bytes_.begin());
  if (!verify_types(module_, arena_, error) || !verify(module_, allocator(), needs_, error)) return false;
  plan_exchange(module_);
  const auto is_watched = [](const auto& each) { return each.is_watched; };
  module_.has_watched = std::any_of(module_.inputs.begin(), module_.inputs.end(), is_watched) ||
                        std::any_of(module_.fields.begin(), module_.fields.end(), is_watched);
  return true;
}

bool Program::index_nodes() {
  size_t count = 0;
  for (const Network& network : module_.networks) count += network.nodes.size();
  nodes_ = arena_.make<NodeEntry>(count);
  first_nodes_ = arena_.make<uint32_t>(module_.networks.size());
  if (arena_.failed()) return false;
  uint32_t next = 0;
  for (uint32_t network = 0; network < module_.networks.size(); ++network) {
    first_nodes_[network] = next + 1;
    uint32_t index = 0;
    for (const Node& node : module_.networks[network].nodes) {
      nodes_[next++] = {&node, network, index++, link_count_};
      link_count_ += uint32_t(node.links.size());
    }
  }
  return true;
}

bool Program::can_invoke(uint32_t function, const Kind& kind) const {
  return function < needs_.size() && !needs_[function].is_turn &&
         is_entry_for(module_.functions[function], needs_[function], kind);
}

bool Program::can_invoke_for_patch(uint32_t function, const Kind& kind, uint32_t frame) const {
  if (function >= needs_.size()) return false;
  const Needs& needs = needs_[function];
  const Function& code = module_.functions[function];
  return !needs.is_turn && !needs.is_called && code.parameter_count == 0 && code.result_count == 0 &&
         needs.action_slots == 0 && needs.field_bytes <= kind.frame_offset &&
         uint64_t{kind.frame_offset} + frame + needs.frame_bytes <= kind.action_slots_offset;
}

Location Program::location(uint32_t function, uint32_t instruction) const {
  for (const Origin& origin : module_.functions[function].origins) {
    if (origin.instruction == instruction) return origin.location;
  }
  return {};
}

}  // namespace bhv::vm
