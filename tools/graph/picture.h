// A picture of a part of a program, free of any file format and of any layout.
//
// Every element has an id that is unique in its picture. It is made of names, and of positions among siblings
// for what has no name, so it outlasts formatting and edits elsewhere. All text is plain and on one line.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compiler/front/model/element.h"
#include "compiler/front/source/source.h"

namespace bhv::graph {

struct Element {
  std::string id;
  // The element of the program that this stands for. Trace points and scopes carry the same ids.
  sema::ElementId element_id = sema::kNoElement;
  std::optional<SourceRange> source;
  std::string opens;  // the id of the picture that shows more of it, if any
};

struct Row : Element {
  enum class Kind { Plain, Strong, Faint };

  Kind kind = Kind::Plain;
  std::string mark;  // a keyword, a priority or a share, in a column before the text
  std::string text;
  uint32_t depth = 0;  // within the rows above it
};

struct Node : Element {
  enum class Kind {
    Start,
    State,
    AnyState,  // where a behavior's own rules start
    Handler,
    Succeed,
    Fail,
    Agent,
    Behavior,
    Tasks,  // a named list, a personality or a script
    Value,  // of a descriptor
    Place,  // a network's node
    Idle,   // one to which a script gives no list
    Note,
  };

  Kind kind = Kind::State;
  std::string title;
  std::vector<Row> rows;
  std::string group;                              // its id, if it is in one
  std::optional<std::array<double, 2>> position;  // on a map, where neighbors are about 1 apart
};

struct Edge : Element {
  enum class Kind {
    Plain,
    Rule,
    BehaviorRule,
    Success,
    Failure,
    Interrupt,  // to its handler, and back
    Use,
    Link,
    OneWayLink,
    Move,  // a task at one node names the other
    UnlinkedMove,
  };

  Kind kind = Kind::Plain;
  std::string from;
  std::string to;
  uint32_t priority = 0;  // 1 is checked first; 0 if it has none
  std::string label;
  std::string effect;  // a rule's block
};

struct Group : Element {
  std::string title;
};

struct Cell : Element {
  std::string title;  // of a heading
  std::vector<Row> rows;
  uint32_t shade = 0;  // cells with the same one, from 1 to 9, share their contents; 0 for a heading
};

// It has nodes or a table.
struct Picture {
  enum class Flow { Down, Right, Map };

  std::string id;
  std::string title;
  Flow flow = Flow::Down;
  std::vector<Group> groups;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<std::vector<Cell>> table;
};

}  // namespace bhv::graph
