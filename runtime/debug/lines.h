// The state of an agent, or of the boards and groups, as a list of lines. Nothing is printed here, so finding
// that a line has not changed is cheap.
#pragma once

#include "runtime/debug/encoder.h"
#include "runtime/host/bindings.h"
#include "runtime/state/scopes.h"

namespace bhv::recorder {

struct Line {
  // All but the value.
  struct Shape {
    LineKind kind = LineKind::Behavior;
    uint32_t depth = 0;
    uint32_t number = 0;  // a behavior's index in its program, a PartKind, or an index in kTraitNames
    std::string_view name;
    Value key;  // of a map's entry or a target, which stands in brackets behind the name
    vm::ElementId element = 0;

    bool operator==(const Shape&) const = default;
  };

  Shape shape;
  Value value;
};

// Keeps a copy of the words of each line's record.
class Lines {
 public:
  uint32_t size() const { return lines_.size(); }
  const Line& operator[](size_t index) const { return lines_[index]; }
  const Line* begin() const { return lines_.begin(); }
  const Line* end() const { return lines_.end(); }

  // Returns false if memory ran out.
  bool add(const vm::Allocator& allocator, const Line& line);
  // Adds the boards and groups that the lines hold, as the LineWriter takes them.
  bool add_handles(const vm::Allocator& allocator, runtime::OrderedSet& handles) const;
  void clear() {
    lines_.truncate(0);
    words_.truncate(0);
  }

 private:
  vm::Vector<Line> lines_;
  vm::Vector<uint64_t> words_;
};

class LineWriter {
 public:
  // Empties `lines`.
  LineWriter(runtime::State& state, const vm::Allocator& allocator, Lines& lines);

  void inputs(runtime::AgentRef agent, const runtime::Bindings& bindings);
  void inputs_as_in(const Lines& earlier);
  void agent(runtime::AgentRef agent);
  // With `held`, its cost does not grow with the crowd: of the boards and groups made with `new` it writes
  // only those, and of a large map or group only the size.
  void shared(const runtime::OrderedSet* held);

  bool failed() const { return failed_; }

 private:
  void add(const Line::Shape& shape, const Value& value = {});
  void fields(runtime::AgentRef agent);
  void surroundings(bhv_agent agent);
  void scope(const runtime::Cursor& at, uint32_t depth);
  void board(runtime::Boards::Board& board, bool is_declared);
  void group(std::string_view name, const runtime::Members& members);

  runtime::State& state_;
  const vm::Module& module_;
  const vm::Allocator& allocator_;
  Lines& lines_;
  vm::ValueBuffer buffer_;
  uint32_t most_members_ = UINT32_MAX;
  bool failed_ = false;
};

}  // namespace bhv::recorder
