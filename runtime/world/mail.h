// Delivers messages: to agents' mailboxes, and to the inboxes that the game reads.
#pragma once

#include "runtime/tick/scheduler.h"
#include "runtime/world/command_queue.h"

namespace bhv::runtime {

class Mail {
 public:
  using Fields = std::span<const uint64_t>;

  Mail(Environment& environment, Scheduler& scheduler, CommandQueue& commands)
      : environment_(environment), scheduler_(scheduler), commands_(commands) {}

  // All four return false if memory ran out. A receiver that is not alive gets nothing.
  bool send(bhv_agent sender, bhv_agent receiver, uint32_t message, Fields fields);
  bool send_to_group(bhv_agent sender, uint64_t group, uint32_t message, Fields fields);
  // After these, the send cannot fail. The receiver must exist.
  bool make_room(bhv_agent receiver, uint32_t message, Fields fields, bool is_shared = false);
  bool make_room_in_group(uint64_t group, uint32_t message, Fields fields);

  // The oldest entry in the agent's inbox that the game may take: of this message, or of any for kNothing.
  uint32_t first_in_inbox(bhv_agent agent, uint32_t message) const;

 private:
  struct Letter;

  // A 0 among the receivers is left out too.
  bool send_to_each(bhv_agent sender, std::span<const bhv_agent> receivers, bhv_agent except,
                    uint32_t message, Fields fields);
  void show(bhv_agent sender, bhv_agent receiver, uint32_t message, Fields fields) const;
  // Null unless the game is listening to the agent, which must exist.
  Mailbox* open_inbox(bhv_agent agent) const;
  bool copy_to_inbox(Mailbox& inbox, AgentRef receiver, uint32_t message, bhv_agent sender, Fields fields);
  void report_unheard(bhv_agent receiver, uint32_t message, Unheard reason);

  Environment& environment_;
  Scheduler& scheduler_;
  CommandQueue& commands_;
};

}  // namespace bhv::runtime
