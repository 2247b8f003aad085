#include "runtime/save/block_hasher.h"

#include "runtime/save/encoder.h"
#include "runtime/state/scopes.h"
#include "vm/abi/values.h"

namespace bhv::runtime {
namespace {

constexpr uint32_t kMostItems = 1 << 16;
constexpr uint64_t kIsPlan = uint64_t{1} << 63;

// The first node is the kind. The others are numbered behind all kinds.
uint64_t edge_of(uint64_t node, uint16_t tag) { return node << 16 | tag; }

}  // namespace

struct BlockHasher::Sums {
  Sums(const bhv_program& loaded, const uint8_t* bytes)
      : program(loaded), block(bytes), scalars(loaded), runs(loaded), values(loaded) {}

  void tag(uint32_t /*offset*/) {}
  void add(const Scalar& scalar) {
    const uint64_t bits = vm::read<uint64_t>(block + scalar.end - sizeof bits) >> scalar.unused_bits;
    scalars.number(scalar.is_float ? save::float_bits(bits) : bits);
  }
  void add(const Run& run) {
    const auto state = vm::read<uint32_t>(block + run.offset);
    runs.number((state & 0xFFFF) == run.action + 1 ? state : 0);
  }
  void add(const Value& value) {
    vm::ValueBuffer buffer;
    values.value(value.type, buffer.read(program.module().types[value.type], block + value.offset));
  }

  uint64_t total() {
    scalars.number(scopes);
    scalars.number(runs.so_far());
    scalars.number(values.so_far());
    return scalars.so_far();
  }

  const bhv_program& program;
  const uint8_t* block;
  uint64_t scopes = 0;
  save::Hasher scalars;
  save::Hasher runs;
  save::Hasher values;
};

struct BlockHasher::Recorder {
  void tag(uint32_t offset) {
    if (!seen.contains(offset)) has_memory &= seen.add(*owner.allocator_, offset);
  }
  void add(const Scalar& scalar) { has_memory &= owner.scalars_.push(*owner.allocator_, scalar); }
  void add(const Run& run) { has_memory &= owner.runs_.push(*owner.allocator_, run); }
  void add(const Value& value) { has_memory &= owner.values_.push(*owner.allocator_, value); }

  BlockHasher& owner;
  OrderedSet seen;  // in the order of the walk
  uint64_t scopes = 0;
  bool has_memory = true;
};

template <class Visitor>
void BlockHasher::walk(AgentRef agent, Visitor& visitor) const {
  const vm::Module& module = program_->module();
  const auto add_value = [&](uint32_t offset, uint32_t index) {
    const vm::Type& type = module.types[index];
    if (type.is_indirect || std::any_of(type.scalars.begin(), type.scalars.end(),
                                        [](const vm::Scalar& each) { return each.can_be_kept(); }))
      return visitor.add(Value{offset, index});
    for (const vm::Scalar& each : type.scalars)
      visitor.add(Scalar{offset + each.offset + each.size, uint8_t(64 - 8 * each.size),
                         each.kind == vm::TypeKind::Float});
  };
  for (const uint32_t index : module.kinds[agent.kind].fields) {
    const vm::Field& field = module.fields[index];
    if (field.role == vm::FieldRole::Descriptor) {
      visitor.add(Scalar{field.offset + 2, 48, false});
    } else {
      add_value(field.offset, field.type);
    }
  }
  save::Hasher scopes(*program_);
  for_each_live_scope(module, agent, [&](const Cursor& at, Surroundings) {
    const vm::Scope& scope = *at.scope;
    const auto frame = uint32_t(at.frame - agent.block);
    scopes.number(uint64_t{at.key} << 8 | uint8_t(scope.kind));
    scopes.word(scope.name);
    scopes.word(scope.variant);
    for (const vm::Slot& slot : scope.slots) add_value(frame + slot.offset, slot.type);
    if (scope.kind == vm::ScopeKind::Action && !at.is_suspended)
      visitor.add(Run{uint32_t(reinterpret_cast<uint8_t*>(at.action_slots + scope.action_slot) - agent.block),
                      scope.id});
    for (const vm::Scope* part = &scope + 1; part != scope.next(); part = part->next())
      visitor.tag(frame + part->tag);
  });
  visitor.scopes = scopes.so_far();
}

const BlockHasher::Plan* BlockHasher::find_plan(AgentRef agent) const {
  const uint64_t* next = edges_.find(edge_of(agent.kind, 0));
  while (next != nullptr && (*next & kIsPlan) == 0)
    next = edges_.find(edge_of(*next >> 32, vm::read<uint16_t>(agent.block + uint32_t(*next))));
  return next != nullptr ? &plans_[uint32_t(*next)] : nullptr;
}

// Two agents whose first tags are equal have the same next tag, so their paths through the tree agree.
void BlockHasher::add_plan(AgentRef agent) {
  Plan plan{0, {scalars_.size()}, {runs_.size()}, {values_.size()}};
  Recorder recorder{*this};
  walk(agent, recorder);
  plan.scopes = recorder.scopes;
  plan.scalars.end = scalars_.size();
  plan.runs.end = runs_.size();
  plan.values.end = values_.size();
  is_full_ =
      !recorder.has_memory || edges_.size() + scalars_.size() + runs_.size() + values_.size() > kMostItems ||
      !plans_.push(*allocator_, plan) || !edges_.reserve(*allocator_, uint64_t{recorder.seen.size()} + 1);
  if (is_full_) return;
  uint64_t edge = edge_of(agent.kind, 0);
  recorder.seen.for_each_key([&](uint64_t offset) {
    if (!edges_.contains(edge)) {
      const uint64_t node = vm::kMaxKinds + edges_.size();
      *edges_.insert(*allocator_, edge) = node << 32 | offset;
    }
    edge = edge_of(*edges_.find(edge) >> 32, vm::read<uint16_t>(agent.block + offset));
  });
  *edges_.insert(*allocator_, edge) = kIsPlan | (plans_.size() - 1);
}

uint64_t BlockHasher::hash(AgentRef agent) {
  BHV_ASSERT(agent.is_going());
  Sums sums(*program_, agent.block);
  const Plan* plan = find_plan(agent);
  if (plan == nullptr) {
    if (!is_full_) add_plan(agent);
    walk(agent, sums);
    return sums.total();
  }
  sums.scopes = plan->scopes;
  for (uint32_t index = plan->scalars.first; index < plan->scalars.end; ++index) sums.add(scalars_[index]);
  for (uint32_t index = plan->runs.first; index < plan->runs.end; ++index) sums.add(runs_[index]);
  for (uint32_t index = plan->values.first; index < plan->values.end; ++index) sums.add(values_[index]);
  return sums.total();
}

}  // namespace bhv::runtime
