// Checks the invariants of a whole world, in time that grows with its size. A build with assertions does so
// after every tick, load, restore and reload. The differential test does so in any build. It is all in this
// header, so that a game's runtime does not carry it.
//
// Only what holds for any bytecode and any save is checked here, since neither is trusted.
#pragma once

#include "runtime/world/world.h"

namespace bhv::runtime {

class Validator {
 public:
  explicit Validator(World& world) : world_(world), state_(*world.state), agents_(state_.agents) {}

  const char* run() {
    check_parts();
    for (const uint32_t kind : agents_.kinds()) check_kind(kind);
    check_handles();
    require(paced_agents_ == state_.clocks.paced_agents(), "the count of paced agents is wrong");
    check_groups();
    check_boards();
    return problem_;
  }

 private:
  bool require(bool holds, const char* problem) {
    if (!holds && problem_ == nullptr) problem_ = problem;
    return holds;
  }

  void check_parts() {
    require(&state_.program == &world_.instance->program, "the state is for another program");
    require(world_.commands.empty(), "commands are waiting between the game's calls");
    require(!world_.has_running_workers && !world_.scheduler.is_ticking(), "a tick has not ended");
    require((world_.instance->tracer != nullptr) == world_.listeners.need_tracer(),
            "the tracer does not fit the listeners");
    require(state_.now >= 0, "the clock is negative");
  }

  // ---- Agents

  void check_kind(uint32_t kind) {
    uint32_t present = 0;
    uint32_t last_number = 0;
    for (uint32_t index = 0; index < agents_.count(kind); ++index) {
      const AgentRef agent = agents_.at(kind, index);
      const uint32_t number = spawn_number(agent.id());
      require(number > std::exchange(last_number, number), "a kind's agents are not in spawn order");
      if (agent.life() == vm::Life::Gone) continue;
      ++present;
      if (require(agents_.find(agent.id()).block == agent.block, "an agent's handle does not lead to it"))
        check_agent(agent);
    }
    require(last_number <= agents_.spawned(), "an agent has a spawn number that is still to be given");
    require(present == agents_.count_present(kind), "the count of tombstones is wrong");
    require(agents_.sleepers(kind).is_consistent(agents_.count(kind)), "the timing wheel is inconsistent");
    require(
        agents_.sleepers(kind).are_all_awake(0, agents_.count(kind)) || !world_.listeners.trace_everybody(),
        "a traced agent sleeps");
    check_last_order(kind);
    present_agents_ += present;
  }

  // Each block of the last order must hold the agents of that block. It compares sums, to need no memory.
  void check_last_order(uint32_t kind) {
    const std::span<uint8_t*> order = agents_.last_order(kind);
    if (!require(order.size() <= agents_.count(kind), "the last order has too many agents")) return;
    uintptr_t difference = 0;
    for (uint32_t index = 0; index < order.size(); ++index) {
      difference += reinterpret_cast<uintptr_t>(order[index]) -
                    reinterpret_cast<uintptr_t>(agents_.at(kind, index).block);
      if ((index + 1) % Agents::kBlockSize == 0 || index + 1 == order.size())
        require(difference == 0, "the last order has lost an agent");
    }
  }

  void check_handles() {
    uint64_t free_handles = 0;
    agents_.for_each_free_handle([&](uint32_t) { ++free_handles; });
    require(free_handles + present_agents_ == agents_.handle_count(), "a handle is neither used nor free");
  }

  void check_agent(AgentRef agent) {
    require(agent.is_going() || agent.life() == vm::Life::Stopped,
            "an agent is unborn or faulted between calls");
    require(agent.header().row <= agents_.highest_row(agent.kind),
            "an agent's row is above its kind's highest");
    require(world_.instance->bindings.has_row(agent.kind, agent.header().row),
            "an input lacks an agent's row");
    check_actions(agent);
    check_mail(agent);

    const Timing timing = state_.clocks.timing(agent.id());
    paced_agents_ += timing.pace > 1 ? 1 : 0;
    require(timing.pace > 0 && timing.paused_at <= state_.now, "an agent's pace or pause is impossible");
    require(!timing.is_paused || agent.life() != vm::Life::Active, "a paused agent takes turns");
    require(agent.life() != vm::Life::Resting || timing.is_paused || timing.pace > 1,
            "an agent rests for no reason");

    if (const Placement* placement = state_.places.find(agent.id())) {
      require(!placement->has_own, "an agent sees a place that the others do not");
      require(placement->seen.node <= world_.program().node_count() ||
                  state_.levels->level_of(placement->seen.node) != 0,
              "an agent is at an unknown node");
    }
    require(state_.groups.is_listed_everywhere(agent.id()), "a group lacks an agent that has joined it");
  }

  void check_actions(AgentRef agent) {
    for (const vm::ActionSlot& slot : vm::action_slots_of(agent.block, state_.module().kinds[agent.kind])) {
      if (slot.state == 0) continue;
      require(agent.is_going(), "a stopped agent has an action");
      require(slot.action() < state_.module().actions.size() &&
                  uint32_t(slot.phase()) <= uint32_t(vm::Phase::Faulted),
              "an action slot is damaged");
    }
  }

  void check_mail(AgentRef agent) {
    const auto check = [&](const Mailbox& mailbox) {
      require(mailbox.is_consistent(), "a mailbox is inconsistent");
      for (const Mailbox::Entry& entry : mailbox.entries())
        require(entry.message < state_.module().messages.size(), "a mailbox has an unknown message");
    };
    if (const Mailbox* mailbox = state_.mailboxes.find(agent.id())) {
      check(*mailbox);
      require(mailbox->is_empty() || agent.header().no_mail() != vm::AgentHeader::kNoMail,
              "an agent's header hides its mail");
    }
    if (const Inbox* inbox = state_.inboxes.find(agent.id())) {
      check(inbox->messages);
      require(inbox->is_open || inbox->messages.is_empty(), "a closed inbox has messages");
    }
  }

  // ---- What agents share

  // Calls `check(handle, item)` for each live item, and checks the list of free entries.
  template <class T, class Check>
  void check_table(HandleTable<T>& table, Check check) {
    for (uint32_t index = 0; index < table.declared.size(); ++index) check(index + 1, table.declared[index]);
    for (uint32_t index = 0; index < table.made.size(); ++index) {
      if (table.made[index].is_live) check(table.handle_at(index), table.made[index].item);
    }
    uint32_t steps = 0;
    for (uint32_t place = table.first_free; place != 0; place = table.made[place - 1].next_free) {
      const bool is_free =
          ++steps <= table.made.size() && place <= table.made.size() && !table.made[place - 1].is_live;
      if (!require(is_free, "a list of free handles is damaged")) return;
    }
  }

  void check_groups() {
    check_table(state_.groups.table(), [&](uint64_t group, const Members& members) {
      members.for_each([&](bhv_agent member) {
        require(agents_.find(member).is_alive() && state_.groups.contains(group, member),
                "a group has a member that has left or stopped");
      });
    });
  }

  void check_boards() {
    const vm::Table<vm::Board> types = state_.module().boards;
    check_table(state_.boards.table(), [&](uint64_t, const Boards::Board& board) {
      require(board.type() < types.size() && board.field_count() == types[board.type()].fields.size(),
              "a board does not fit its type");
    });
  }

  World& world_;
  State& state_;
  Agents& agents_;
  uint64_t present_agents_ = 0;
  uint32_t paced_agents_ = 0;
  const char* problem_ = nullptr;
};

// Returns the first invariant that does not hold, or null. The world must be idle, and is not changed.
inline const char* validate(World& world) { return Validator(world).run(); }

// Aborts if `validate` finds something. It does nothing in a build without assertions.
inline void assert_valid([[maybe_unused]] World& world) {
#ifdef BHV_ASSERTIONS
  if (const char* problem = validate(world)) vm::assertion_failed(problem, __FILE__, __LINE__);
#endif
}

}  // namespace bhv::runtime
