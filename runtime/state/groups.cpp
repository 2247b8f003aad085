#include "runtime/state/groups.h"

namespace bhv::runtime {

void Groups::destroy(uint64_t group) {
  const OrderedSet* agents = members(group);
  if (agents == nullptr || is_declared(group)) return;
  agents->for_each_key([&](bhv_agent agent) { memberships_.find(agent)->remove(group); });
  table_.remove(group);
}

bool Groups::join(uint64_t group, bhv_agent agent) {
  OrderedSet* agents = table_.find(group);
  if (agents == nullptr) return true;
  OrderedSet* joined = memberships_.obtain(allocator_, agent);
  if (joined != nullptr && joined->add(allocator_, group) && agents->add(allocator_, agent)) {
    return true;
  }
  leave(group, agent);
  return false;
}

void Groups::leave(uint64_t group, bhv_agent agent) {
  if (OrderedSet* agents = table_.find(group)) agents->remove(agent);
  if (OrderedSet* joined = memberships_.find(agent)) joined->remove(group);
}

void Groups::leave_all(bhv_agent agent) {
  const OrderedSet* joined = memberships_.find(agent);
  if (joined == nullptr) return;
  joined->for_each_key([&](uint64_t group) { table_.find(group)->remove(agent); });
  memberships_.reset(agent);
}

}  // namespace bhv::runtime
