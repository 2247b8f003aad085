// Builds a kind's decision tree breadth first, so a tree that must be cut off keeps its outer tags.
//
// For each value of a tag, the builder lists the other tags that are live with that value: those of the
// branches, handlers and shared frames that lie in the scopes which the value selects. The first of the list
// is read next, and passes the rest of the list on to its own points.
//
// The module is not trusted here: every index is checked, and every loop is paid for from a budget.
#include "vm/bytecode/wait_table_builder.h"

#include <algorithm>

namespace bhv::vm {
namespace {

// Grouping is fastest if a point's index fits into a byte. So a table grows beyond this only for tags that it
// does not have yet, and not for more combinations of the same tags.
constexpr uint64_t kUsualPoints = 256;

// These keep all tables together linear in the program, even if many kinds share a large frame.
constexpr uint64_t kPointsPerScope = 4;
constexpr uint64_t kPointsForAllKinds = 1 << 16;
constexpr uint64_t kFewestPoints = 8;
constexpr uint64_t kWorkPerPoint = 32;

constexpr uint32_t kEnd = UINT32_MAX;

// An item in a linked list of tags that are still to be read. The lists share their tails.
struct LiveTag {
  const Scope* scope;   // the outermost scope that uses the tag
  uint32_t frame;       // which holds that scope
  uint32_t frame_base;  // where that frame begins in the kind's frame
  uint32_t rest;
  uint32_t rest_if_started;  // a running handler suspends some of `rest`
};

// A scope with a tag of its own, and the values of the outer tag for which it is live.
struct InnerScope {
  const Scope* scope;
  uint32_t frame;
  uint32_t frame_base;
  uint32_t first_value;
  uint32_t last_value;
};

// Calls `visit` with each scope that lies directly in `scope`, as long as their extents make sense and
// `visit` gives true.
template <class Visit>
void for_each_part(const Scope& scope, Visit visit) {
  for (const Scope* part = &scope + 1; part != scope.next(); part = part->next()) {
    if (part->inner_count >= size_t(scope.next() - part) || !visit(*part)) return;
  }
}

const Scope* root_of(const Module& module, uint32_t frame) {
  if (frame >= module.frames.size()) return nullptr;
  const Table<Scope> scopes = module.frames[frame].scopes;
  return !scopes.empty() && scopes[0].inner_count < scopes.size() ? scopes.data() : nullptr;
}

// A set of a module's scopes that can be emptied in constant time.
class ScopeSet {
 public:
  explicit ScopeSet(const Module& module) : module_(module) {}

  bool prepare(const Allocator& allocator) {
    uint32_t count = 0;
    for (const Frame& frame : module_.frames) {
      if (!first_scopes_.push(allocator, std::exchange(count, count + uint32_t(frame.scopes.size()))))
        return false;
    }
    return generations_.resize(allocator, count);
  }

  uint32_t capacity() const { return generations_.size(); }
  void clear() { ++generation_; }

  // Gives whether the scope was new.
  bool insert(uint32_t frame, const Scope* scope) {
    const size_t index = first_scopes_[frame] + size_t(scope - module_.frames[frame].scopes.data());
    return std::exchange(generations_[index], generation_) != generation_;
  }

 private:
  const Module& module_;
  Vector<uint32_t> first_scopes_;  // by frame
  Vector<uint32_t> generations_;   // by scope: when it was last inserted
  uint32_t generation_ = 1;
};

class TreeBuilder {
 public:
  TreeBuilder(const Module& module, Arena& arena, ScopeSet& seen, uint32_t most_points)
      : module_(module),
        arena_(arena),
        seen_(seen),
        most_points_(most_points),
        work_left_(most_points * kWorkPerPoint) {}

  bool build(const Scope& root, uint32_t frame, WaitTable& table) {
    seen_.clear();
    push(live_tags_, {&root, frame, 0, kEnd, kEnd});
    if (!has_failed_) add_tag(0, 1, std::min(value_count(root), most_points_));
    for (uint32_t tag = 0; tag < tags_.size() && !has_failed_; ++tag) {
      if (sources_[tag].depth < kMaxWaitDepth) continue_after(tag);
    }
    table.tags = copy_to_arena(tags_);
    table.points = copy_to_arena(points_);
    return !has_failed_ && !arena_.failed();
  }

 private:
  // What the builder remembers about each WaitTag.
  struct Source {
    uint32_t live_tag;
    uint32_t depth;
  };

  static uint32_t value_count(const Scope& scope) {
    return std::min<uint32_t>(scope.last_point, UINT16_MAX) + 1;
  }

  template <class T>
  void push(Vector<T>& items, T item) {
    has_failed_ = has_failed_ || !items.push(arena_.allocator(), item);
  }

  template <class T>
  std::span<T> copy_to_arena(const Vector<T>& items) {
    const std::span<T> copy = arena_.make<T>(items.size());
    std::copy_n(items.begin(), copy.size(), copy.begin());
    return copy;
  }

  bool spend(uint64_t work) {
    if (work > work_left_) return false;
    work_left_ -= work;
    return true;
  }

  void add_tag(uint32_t live_tag, uint32_t depth, uint32_t point_count) {
    const LiveTag& live = live_tags_[live_tag];
    push(tags_, {live.frame_base + live.scope->tag, points_.size(), point_count});
    push(sources_, {live_tag, depth});
    has_failed_ = has_failed_ || !points_.resize(arena_.allocator(), points_.size() + point_count);
  }

  // Fills `inner_scopes_`, outermost first.
  void find_inner_scopes(const LiveTag& outer) {
    inner_scopes_.truncate(0);
    push(unvisited_, outer.scope);
    while (!unvisited_.empty()) {
      const Scope& scope = *unvisited_.pop();
      for_each_part(scope, [&](const Scope& part) {
        if (!spend(1)) return false;
        if (part.is_branch()) {
          push(inner_scopes_, {&part, outer.frame, outer.frame_base, scope.first_point, scope.last_point});
        } else if (part.kind != ScopeKind::Frame) {
          push(unvisited_, &part);
        } else if (const Scope* root = root_of(module_, part.id)) {
          push(inner_scopes_,
               {root, part.id, outer.frame_base + part.offset, part.first_point, part.last_point});
        }
        return true;
      });
    }
  }

  // Fills `lists_` with the list of live tags for each value of the tag.
  void list_live_tags(const LiveTag& outer, uint32_t count) {
    lists_.truncate(0);
    // The value 0 means "not started". Agents wait like that only beside a handler, so no other tag gets a
    // subtree there.
    push(lists_, outer.scope->kind == ScopeKind::Handler ? outer.rest : kEnd);
    for (uint32_t value = 1; value < count; ++value) push(lists_, outer.rest_if_started);
    find_inner_scopes(outer);
    while (!inner_scopes_.empty() && !has_failed_) {
      const InnerScope inner = inner_scopes_.pop();
      const bool suspends = inner.scope->kind == ScopeKind::Handler;
      for (uint32_t value = inner.first_value; value <= inner.last_value && value < count && spend(1);
           ++value) {
        const uint32_t rest = std::exchange(lists_[value], live_tags_.size());
        push(live_tags_,
             {inner.scope, inner.frame, inner.frame_base, rest, suspends ? outer.rest_if_started : rest});
      }
    }
  }

  // Gives each point of the tag the next tag that is live there, if there is room for it.
  void continue_after(uint32_t tag) {
    const Source source = sources_[tag];
    const WaitTag outer = tags_[tag];
    list_live_tags(LiveTag(live_tags_[source.live_tag]), outer.point_count);
    for (uint32_t value = 0; value < outer.point_count && !has_failed_; ++value) {
      if (lists_[value] == kEnd) continue;
      const LiveTag& next = live_tags_[lists_[value]];
      const uint32_t count = value_count(*next.scope);
      const bool is_new = seen_.insert(next.frame, next.scope);
      const uint64_t total = uint64_t{points_.size()} + count;
      if (total > most_points_ || (total > kUsualPoints && !is_new)) continue;
      points_[outer.first_point + value].next_tag = tags_.size();
      add_tag(lists_[value], source.depth + 1, count);
    }
  }

  const Module& module_;
  Arena& arena_;
  ScopeSet& seen_;  // the scopes whose tags the table has been offered
  uint32_t most_points_;
  uint64_t work_left_;
  bool has_failed_ = false;
  Vector<WaitTag> tags_;
  Vector<Source> sources_;
  Vector<WaitPoint> points_;
  Vector<LiveTag> live_tags_;
  Vector<const Scope*> unvisited_;
  Vector<InnerScope> inner_scopes_;
  Vector<uint32_t> lists_;
};

// The optimizer may leave several switches on the table's tags. The one with the most cases decides the most.
// `is_tag` is scratch, by offset in the frame; it is all false before and after.
uint32_t find_resume(const Function& turn, const WaitTable& table, Vector<bool>& is_tag) {
  const auto mark_tags = [&](bool mark) {
    for (const WaitTag& tag : table.tags) {
      if (tag.offset < is_tag.size()) is_tag[tag.offset] = mark;
    }
  };
  mark_tags(true);
  uint32_t resume = WaitTable::kNoResume;
  uint32_t most_cases = 0;
  for (uint32_t at = 0; at < turn.code.size(); ++at) {
    const auto& [op, operands] = turn.code[at];
    if (op != Op::SwitchTag || is_field(operands[0]) || turn.lists[operands[2]] <= most_cases) continue;
    if (slot_offset(operands[0]) >= is_tag.size() || !is_tag[slot_offset(operands[0])]) continue;
    most_cases = turn.lists[operands[2]];
    resume = at;
  }
  mark_tags(false);
  return resume;
}

}  // namespace

bool build_wait_tables(Module& module, Arena& arena) {
  // The verifier refuses too many kinds before it looks at their tables.
  if (module.kinds.empty() || module.kinds.size() > kMaxKinds) return true;
  ScopeSet seen(module);
  Vector<bool> is_tag;
  Vector<bool> is_turn;
  if (!seen.prepare(arena.allocator()) || !is_tag.resize(arena.allocator(), kMaxAgentSize) ||
      !is_turn.resize(arena.allocator(), module.functions.size())) {
    return false;
  }

  // Each kind gets an equal share for the frames that kinds have in common, and more for its own frame.
  const uint64_t for_scopes = seen.capacity() * kPointsPerScope;
  const uint64_t share = kFewestPoints + (kPointsForAllKinds + for_scopes) / module.kinds.size();
  uint64_t left_for_own_frames = for_scopes;
  for (Kind& kind : module.kinds) {
    kind.waits = {};
    const Scope* root = root_of(module, kind.frame);
    if (root == nullptr || kind.turn >= is_turn.size() || std::exchange(is_turn[kind.turn], true)) continue;
    const uint64_t own = std::min(left_for_own_frames, (uint64_t{root->inner_count} + 1) * kPointsPerScope);
    left_for_own_frames -= own;
    const uint64_t most = std::min({share + own, kUsualPoints + for_scopes, uint64_t{kMaxWaitPoints}});
    if (!TreeBuilder(module, arena, seen, uint32_t(most)).build(*root, kind.frame, kind.waits)) return false;
    kind.waits.resume = find_resume(module.functions[kind.turn], kind.waits, is_tag);
  }
  return true;
}

}  // namespace bhv::vm
