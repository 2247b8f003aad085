#include "runtime/host/action_events.h"

namespace bhv::runtime {
namespace {

constexpr uint32_t kCellWords = sizeof(bhv_value) / sizeof(uint64_t);

constexpr uint32_t words_for(uint32_t bytes) { return (bytes + 7) / 8; }
constexpr uint64_t key_of(bhv_agent agent, uint32_t run) { return uint64_t{spawn_number(agent)} << 32 | run; }

// Whether each program numbers some of its values in its own way.
BHV_NOINLINE bool is_numbered(const vm::Type& type) {
  using enum vm::TypeKind;
  const vm::TypeKind kind = type.kind;
  if (kind == String || kind == Enum || kind == List || kind == Node || kind == Group || kind == Board)
    return true;
  for (const vm::Part& part : type.parts) {  // NOLINT(readability-use-anyofallof): that would be unrolled
    if (is_numbered(*part.type)) return true;
  }
  return false;
}

}  // namespace

EventQueue::EventQueue(const vm::Allocator& allocator, uint32_t index, const vm::Module& module,
                       const vm::Signature& action)
    : allocator_(allocator), index_(index), parameter_count_(uint32_t(action.parameters.size())) {
  for (uint32_t each = 0; each < parameter_count_; ++each) {
    const vm::Type& type = module.types[action.parameters[each].type];
    if (type.is_by_pointer) pointee_sizes_[each] = uint16_t(type.extent.size);
    has_numbered_arguments_ |= is_numbered(type);
    pointee_words_ += words_for(pointee_sizes_[each]);
  }
  BHV_ASSERT(pointee_words_ <= vm::kMaxValueWords);
}

std::span<const uint64_t> EventQueue::words_of(const bhv_value* cells, uint64_t* room) const {
  const size_t cell_words = size_t{parameter_count_} * kCellWords;
  if (pointee_words_ == 0) return {reinterpret_cast<const uint64_t*>(cells), cell_words};
  std::memcpy(room, cells, cell_words * sizeof(uint64_t));
  uint64_t* next = room + cell_words;
  std::fill_n(next, pointee_words_, 0);
  for (uint32_t each = 0; each < parameter_count_; ++each) {
    if (pointee_sizes_[each] != 0) std::memcpy(next, cells[each].as_pointer, pointee_sizes_[each]);
    next += words_for(pointee_sizes_[each]);
  }
  return {room, next};
}

bool EventQueue::add_start(bhv_agent agent, uint32_t run, std::span<const uint64_t> words) {
  Arrays& to = gathered_;
  if (!to.starts.reserve(allocator_, uint64_t{to.starts.size()} + 1) ||
      !to.cells.reserve(allocator_, uint64_t{to.cells.size()} + parameter_count_) ||
      !to.pointees.append(allocator_, words.last(pointee_words_)))
    return false;
  to.starts.push_reserved({agent, run, 0});
  for (size_t each = 0; each < parameter_count_; ++each)
    to.cells.push_reserved(vm::read<bhv_value>(&words[each * kCellWords]));
  return true;
}

// After a load, the scratch can equal the round by chance. So `take` looks for the start.
void EventQueue::add_cancel(bhv_agent agent, uint32_t run, uint64_t round_of_start) {
  if (!gathered_.cancels.push(allocator_, {agent, run, 0}) ||
      (round_of_start == round_ && withdrawn_.insert(allocator_, key_of(agent, run)) == nullptr))
    note_loss();
}

BHV_NOINLINE void EventQueue::drop_withdrawn_runs() {
  uint32_t kept = 0;
  for (uint32_t index = 0; index < taken_.starts.size(); ++index) {
    const bhv_run start = taken_.starts[index];
    if (withdrawn_.contains(key_of(start.agent, start.run))) {
      *withdrawn_.insert(allocator_, key_of(start.agent, start.run)) = 1;
      continue;
    }
    const auto move = [&](auto* items, size_t count) {
      if (count != 0) std::memmove(items + kept * count, items + index * count, count * sizeof *items);
    };
    move(taken_.cells.data(), parameter_count_);
    move(taken_.pointees.data(), pointee_words_);
    taken_.starts[kept++] = start;
  }
  taken_.starts.truncate(kept);
  kept = 0;
  for (const bhv_run cancel : taken_.cancels) {
    const uint64_t* has_started = withdrawn_.find(key_of(cancel.agent, cancel.run));
    if (has_started == nullptr || *has_started == 0) taken_.cancels[kept++] = cancel;
  }
  taken_.cancels.truncate(kept);
  withdrawn_ = {};
}

void EventQueue::point_to_values() {
  uint64_t* next = taken_.pointees.data();
  for (uint32_t cell = 0; cell < taken_.starts.size() * parameter_count_; ++cell) {
    if (const uint32_t size = pointee_sizes_[cell % parameter_count_]; size != 0)
      taken_.cells[cell].as_pointer = std::exchange(next, next + words_for(size));
  }
}

bool EventQueue::take(Agents& agents, bhv_action_events& events) {
  ++round_;
  std::swap(taken_, gathered_);
  if (gathered_.usage.should_free(gathered_.starts.size() + gathered_.cancels.size())) gathered_ = {};
  gathered_.cancels.truncate(0);
  gathered_.starts.truncate(0);
  gathered_.cells.truncate(0);
  gathered_.pointees.truncate(0);
  if (withdrawn_.size() != 0) drop_withdrawn_runs();
  if (pointee_words_ != 0) point_to_values();
  for (vm::Vector<bhv_run>* runs : {&taken_.cancels, &taken_.starts}) {
    for (bhv_run& run : *runs) {
      const AgentRef agent = agents.find(run.agent);
      run.row = agent ? agent.header().row : BHV_NO_ROW;
    }
  }
  events = {taken_.cancels.data(), taken_.starts.data(), taken_.cells.data(), taken_.cancels.size(),
            taken_.starts.size()};
  const bool is_whole = !has_lost_event_.load(std::memory_order_relaxed);
  has_lost_event_.store(false, std::memory_order_relaxed);
  return is_whole;
}

EventQueues::~EventQueues() {
  for (EventQueue* queue : queues_) vm::destroy(allocator_, queue);
}

EventQueue* EventQueues::find(bhv_id id) const {
  const uint64_t* index = indices_.find(id);
  return index != nullptr ? queues_[size_t(*index)] : nullptr;
}

bhv_id EventQueues::first_needing_program() const {
  bhv_id found = 0;
  indices_.for_each_key([&](bhv_id id) {
    if (found == 0 && find(id)->needs_program()) found = id;
  });
  return found;
}

EventQueue* EventQueues::obtain(bhv_id id, const vm::Module& module, const vm::Signature& action) {
  if (EventQueue* known = find(id)) return known;
  if (!indices_.reserve(allocator_, 1) || !queues_.reserve(allocator_, uint64_t{queues_.size()} + 1))
    return nullptr;
  auto* queue = vm::create<EventQueue>(allocator_, allocator_, queues_.size(), module, action);
  if (queue == nullptr) return nullptr;
  *indices_.insert(allocator_, id) = queues_.size();
  queues_.push_reserved(queue);
  return queue;
}

}  // namespace bhv::runtime
