// Names the behaviors, states and locals in each frame, so that the runtime can tell where an agent is.
#pragma once

#include "compiler/lower/lowering.h"

namespace bhv::lower {

class SchemaWriter {
 public:
  explicit SchemaWriter(Lowering& lowering) : lowering_(lowering) {}

  // The index of the unit's frame. The frames that it contains come before it.
  uint32_t frame(const Unit& unit);

  const std::vector<vm::Frame>& frames() const { return frames_; }

 private:
  void describe(const Node& node, std::vector<vm::Scope>& scopes);

  Lowering& lowering_;
  std::vector<vm::Frame> frames_;
  std::unordered_map<const Unit*, uint32_t> numbers_;
};

}  // namespace bhv::lower
