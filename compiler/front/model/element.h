// The ids of the elements of a program. Tools refer to an element by its id, and never by its text.
#pragma once

#include <cstdint>

#include "compiler/front/source/source.h"

namespace bhv::sema {

// An index in Program::elements. The same sources always give the same ids, but an edit may change any of
// them, so a save must not contain one. Tests are numbered last, and do not change the other ids.
using ElementId = uint32_t;
inline constexpr ElementId kNoElement = 0;

enum class ElementKind : uint8_t {
  None,
  Function,
  Behavior,
  TaskList,  // with or without a name
  Personality,
  Script,
  Agent,
  Data,  // any other declaration; it contains no code
  Test,
  DescriptorValue,
  Node,
  Variant,
  State,
  Rule,
  Interrupt,  // a rule that starts a handler
  Handler,    // an `on` block of an agent
  Every,
  Entry,  // of a personality or a script
  Cell,   // of a personality
  Task,
  Activity,
  Statement,
};

struct Element {
  ElementKind kind = ElementKind::None;
  // The `range` of the element in the model. For an entry it is the head, and a cell has that of its entry.
  SourceRange range;
  ElementId parent = kNoElement;  // the element in which it is written; always a lower id
};

}  // namespace bhv::sema
