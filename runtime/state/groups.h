// Groups and their members.
#pragma once

#include "runtime/state/column.h"
#include "runtime/support/handle_table.h"
#include "runtime/support/ordered_map.h"
#include "vm/bytecode/module.h"

namespace bhv::runtime {

class Groups {
 public:
  Groups(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  // Makes the declared groups. Here and below, false or 0 means that memory ran out.
  bool prepare() { return table_.declared.resize(allocator_, module_.groups.size()); }
  uint64_t create() { return table_.add(allocator_, {}); }
  void destroy(uint64_t group);

  // Null for `none` and for a destroyed group.
  const OrderedSet* members(uint64_t group) { return table_.find(group); }
  bool is_declared(uint64_t group) const { return group - 1 < module_.groups.size(); }

  bool join(uint64_t group, bhv_agent agent);
  void leave(uint64_t group, bhv_agent agent);
  void leave_all(bhv_agent agent);
  // The groups that the agent is in. It may be null if there are none.
  const OrderedSet* memberships(bhv_agent agent) { return memberships_.find(agent); }

  HandleTable<OrderedSet>& table() { return table_; }
  bool assign(const Groups& other) {
    return table_.assign(allocator_, other.table_) && memberships_.assign(allocator_, other.memberships_);
  }

 private:
  const vm::Module& module_;
  const vm::Allocator& allocator_;
  HandleTable<OrderedSet> table_;
  Column<OrderedSet> memberships_;
};

}  // namespace bhv::runtime
