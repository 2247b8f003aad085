// A program as a .bhc file holds it. A Module only views memory that someone else owns, and nothing in it
// may be trusted until `verify` has passed it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/limits.h"
#include "vm/opcodes.h"

namespace bhv::vm {

// In a loaded module a zero byte follows each text, so that it can go to C as it is.
using Text = std::string_view;

template <class T>
using Table = std::span<T>;

// A value as registers hold it. Only a vec3 needs more than the first word.
using Words = std::array<uint64_t, kMaxValueWords>;

enum class TypeKind : uint8_t {
  Void,
  Bool,
  Int,
  Float,
  Duration,
  Vec3,
  String,
  Enum,
  List,
  Entity,
  Node,
  Group,
  Board,
  Extern,
};

struct Type {
  TypeKind kind = TypeKind::Void;
  Text name;
  uint32_t element = 0;  // of a list: an earlier type
  Table<Text> members;   // of an enum
};

constexpr uint32_t word_count(TypeKind kind) {
  if (kind == TypeKind::Void) return 0;
  return kind == TypeKind::Vec3 ? 3 : 1;
}

// The bytes of each word, in a slot, in an input and in a bhv_value alike.
constexpr uint32_t word_size(TypeKind kind) {
  switch (kind) {
    case TypeKind::Bool: return 1;
    case TypeKind::Duration:
    case TypeKind::Entity:
    case TypeKind::Group:
    case TypeKind::Board:
    case TypeKind::Extern: return 8;
    default: return 4;
  }
}

constexpr uint32_t value_size(TypeKind kind) { return word_count(kind) * word_size(kind); }

struct List {
  uint32_t element = 0;
  Table<uint64_t> words;
};

struct Parameter {
  Text name;
  uint32_t type = 0;
};

struct Input {
  Text name;
  uint32_t type = 0;
  Words initial{};
};

// An action or an extern function.
struct Signature {
  Text name;
  Table<Parameter> parameters;
  uint32_t result = 0;
};

struct Message {
  Text name;
  bool is_queued = false;
  Table<Parameter> fields;
};

struct BoardField {
  Text name;
  uint32_t type = 0;
  uint32_t key = 0;  // of a map; otherwise a Void type
  Words initial{};
};

struct Board {
  Text name;
  Table<BoardField> fields;
};

struct Node {
  Text name;
  std::array<float, 3> position{};
  Table<uint32_t> links;  // where one can go from here: indices in the same network, ascending
};

// Node values count from 1 through all networks in order.
struct Network {
  Text name;
  Table<Node> nodes;
};

struct Descriptor {
  uint32_t offset = 0;  // of its two bytes, in every kind
  Table<Text> values;   // the first, the root, has the descriptor's name
};

// A `var` or a `drive`. It lies at the same offset in each kind that has it.
struct Variable {
  Text name;
  uint32_t type = 0;
  uint32_t offset = 0;
  bool is_drive = false;
};

// A Part is any other activity that has locals or parallel parts.
enum class ScopeKind : uint8_t { Behavior, State, Part, Local, Frame };

// Names a part of a frame. Scopes stand in preorder. One is live if those around it are and the tag at
// `tag` is within first_point..last_point; a Local has no tag of its own.
struct Scope {
  ScopeKind kind = ScopeKind::Behavior;
  Text name;
  Text variant;
  uint32_t id = 0;      // Behavior: its number; Local: its type; Frame: an earlier entry of Module::frames
  uint32_t offset = 0;  // Local, Frame
  uint32_t tag = 0;
  uint32_t first_point = 0;
  uint32_t last_point = 0;
  uint32_t end = 0;  // the first scope that is not inside this one
};

struct Frame {
  Table<Scope> scopes;
};

// What a kind does with a message. One that it has no use for is not delivered.
struct MailUse {
  uint32_t message = 0;
  bool is_kept = false;  // after the handlers, for the rules
};

// An agent is its header, its fields, its frame, and then its lanes.
struct Kind {
  Text name;
  uint32_t frame_offset = 0;
  uint32_t lanes_offset = 0;
  uint32_t lane_count = 0;
  uint32_t random_offset = 0;  // 0 if it never draws
  uint32_t mailbox = 0;
  uint32_t spawn = 0;  // these three are functions
  uint32_t turn = 0;
  uint32_t stop = 0;
  uint32_t frame = 0;
  Table<uint32_t> variables;
  Table<MailUse> mail;  // ascending
};

// Line 0 means that the place is not known.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Instruction {
  Op op = Op::Burn;
  // A list operand is an index in Function::lists, where its length stands before its items.
  std::array<uint32_t, kMaxOperands> operands{};
};

// Where an instruction that can fault came from.
struct Origin {
  uint32_t instruction = 0;
  Location location;
};

// A function calls only earlier ones, so there is no cycle of calls.
struct Function {
  Text name;
  uint32_t parameter_count = 0;  // they arrive in the first registers
  uint32_t result_count = 0;
  uint32_t register_count = 0;
  Table<Instruction> code;
  Table<uint32_t> lists;
  Table<Origin> origins;

  std::span<const uint32_t> list(uint32_t operand) const {
    return lists.subspan(operand + 1, lists[operand]);
  }
};

// Calls `visit(letter, value)` for each operand, and for each item of a list operand.
template <class Visit>
void for_each_operand(const Function& function, const Instruction& instruction, Visit visit) {
  const std::string_view signature = signature_of(instruction.op);
  for (size_t i = 0; i < signature.size(); ++i) {
    if (is_list(signature[i])) {
      for (const uint32_t item : function.list(instruction.operands[i])) visit(signature[i], item);
    } else {
      visit(signature[i], instruction.operands[i]);
    }
  }
}

enum class TraceKind : uint8_t { State, Variant, List, Task };

struct TracePoint {
  TraceKind kind = TraceKind::State;
  Text text;
  uint32_t value_type = 0;  // of the value that the Trace instruction passes, if any
  Location location;
};

struct Test {
  Text name;
  uint32_t function = 0;
};

struct Module {
  Table<Type> types;
  Table<Text> strings;  // the first is ""
  Table<List> lists;    // the first is empty
  Table<Input> inputs;
  Table<Signature> actions;
  Table<Signature> externs;
  Table<Message> messages;
  Table<Text> groups;
  Table<Board> boards;
  Table<Network> networks;
  Table<Descriptor> descriptors;
  Table<Variable> variables;
  Table<Frame> frames;
  Table<Kind> kinds;
  Table<Function> functions;
  Table<Test> tests;
  Table<Text> files;
  Table<TracePoint> trace_points;

  TypeKind kind_of(uint32_t type) const { return types[type].kind; }

  uint32_t word_count_of(Table<Parameter> parameters) const {
    uint32_t count = 0;
    for (const Parameter& parameter : parameters) count += word_count(kind_of(parameter.type));
    return count;
  }
};

}  // namespace bhv::vm
