// The starts and cancels of the actions that the game takes as events. A queue belongs to the world and not
// to its program, so the game can still take the cancels of an action that a reload has removed.
#pragma once

#include "bhv/batches.h"
#include "runtime/state/agents.h"
#include "runtime/support/ordered_map.h"
#include "runtime/support/usage_watch.h"

namespace bhv::runtime {

class EventQueue {
 public:
  // The most words that `add_start` takes.
  static constexpr uint32_t kMostWords = vm::kMaxValueWords + 2 * vm::kMaxParameters;

  EventQueue(const vm::Allocator& allocator, uint32_t index, const vm::Module& module,
             const vm::Signature& action);

  // ---- A worker may call these.

  uint32_t index() const { return index_; }
  // A run keeps this in its scratch. It changes whenever the game takes the events.
  uint64_t round() const { return round_; }
  // The cells, and then what they point to. `room` has kMostWords, and is not always used.
  std::span<const uint64_t> words_of(const bhv_value* cells, uint64_t* room) const;
  void note_loss() { has_lost_event_.store(true, std::memory_order_relaxed); }

  // ---- These are for the main thread.

  // Returns false if memory ran out.
  bool add_start(bhv_agent agent, uint32_t run, std::span<const uint64_t> words);
  void add_cancel(bhv_agent agent, uint32_t run, uint64_t round_of_start);
  // Returns false if an event has been lost.
  bool take(Agents& agents, bhv_action_events& events);
  // Whether a start waits whose arguments would mean something else in another program.
  bool needs_program() const { return has_numbered_arguments_ && !gathered_.starts.empty(); }

 private:
  struct Arrays {
    vm::Vector<bhv_run> cancels;
    vm::Vector<bhv_run> starts;
    vm::Vector<bhv_value> cells;
    vm::Vector<uint64_t> pointees;
    UsageWatch usage;
  };

  void drop_withdrawn_runs();
  void point_to_values();

  const vm::Allocator& allocator_;
  uint32_t index_;
  uint32_t parameter_count_;
  bool has_numbered_arguments_ = false;
  uint32_t pointee_words_ = 0;
  uint16_t pointee_sizes_[vm::kMaxParameters] = {};  // 0 for a value that lies in its cell
  uint64_t round_ = 1;
  Arrays gathered_;
  Arrays taken_;
  OrderedMap withdrawn_;  // the runs that seem to have started in this round too; 1 once that is sure
  std::atomic<bool> has_lost_event_ = false;
};

class EventQueues {
 public:
  explicit EventQueues(const vm::Allocator& allocator) : allocator_(allocator) {}
  EventQueues(const EventQueues&) = delete;
  EventQueues& operator=(const EventQueues&) = delete;
  ~EventQueues();

  // Null if memory ran out. A queue never moves.
  EventQueue* obtain(bhv_id id, const vm::Module& module, const vm::Signature& action);
  EventQueue* find(bhv_id id) const;
  // The id of an action whose queue `needs_program`, or 0.
  bhv_id first_needing_program() const;
  EventQueue& operator[](uint32_t index) const { return *queues_[index]; }

 private:
  const vm::Allocator& allocator_;
  vm::Vector<EventQueue*> queues_;
  OrderedMap indices_;  // by id
};

}  // namespace bhv::runtime
