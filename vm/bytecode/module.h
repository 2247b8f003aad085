// A program as a .bhc file holds it. A Module only views memory that someone else owns, and nothing in it
// may be trusted until `verify` has passed it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "vm/bytecode/conditions.h"
#include "vm/bytecode/limits.h"
#include "vm/bytecode/opcodes.h"
#include "vm/bytecode/patch_tables.h"
#include "vm/bytecode/types.h"
#include "vm/bytecode/wait_table.h"

namespace bhv::vm {

// The checker's id of an element of the source, such as a state or a rule, or 0 for none. Only tools use it.
// Any edit may change it, so it must not reach a save or the hash.
using ElementId = uint32_t;

// Several records have a `key`, which tells apart records of the same name. For a private declaration it is a
// hash of its file's name. For something without a name it is a hash of its source text.

// Each constant and network has a list of its own, so two lists may have the same content.
struct List {
  uint32_t element = 0;
  Table<uint64_t> words;
  Text name;  // empty for a literal
  uint32_t key = 0;
  // The game supplies the nodes of the extern network with this number, counted from 1, in place of `words`.
  uint32_t level = 0;
  uint32_t tag = 0;  // only those with this tag, counted from 1
};

struct Input {
  Text name;
  uint32_t type = 0;
  Table<uint64_t> initial;
  bool has_default = false;  // whether the source states `initial`
  bool is_watched = false;   // agents read it of each other
};

// An action or an extern function.
struct Signature {
  Text name;
  Table<Parameter> parameters;
  uint32_t result = 0;
  uint32_t reason = 0;  // with which an action fails; 0 for none

  bool has_pointers =
      false;  // a type passes by pointer, or an action hands back a value; the verifier fills this in
};

struct Message {
  Text name;
  bool is_queued = false;
  Table<Parameter> fields;
  uint32_t key = 0;
  Table<uint64_t> defaults;  // of all fields, or empty for zeros

  bool has_indirect_fields = false;  // the verifier fills this in
};

struct Group {
  Text name;
  uint32_t key = 0;
};

struct BoardField {
  Text name;
  uint32_t type = 0;
  uint32_t key = 0;  // of a map; otherwise a Void type
  Table<uint64_t> initial;
};

struct Board {
  Text name;
  Table<BoardField> fields;
  uint32_t key = 0;
};

struct Node {
  Text name;
  std::array<float, 3> position{};
  Table<uint32_t> links;  // where one can go from here: indices in the same network, ascending
};

// Node values count from 1 through all networks in order. An extern network has only its named nodes here.
struct Network {
  Text name;
  Table<Node> nodes;
  uint32_t key = 0;
  bool is_extern = false;
  Table<Text> tags;
};

// Personality, ParentScript and TargetScript are in the order of bhv_script_kind. Saves hold these numbers.
enum class FieldRole : uint8_t {
  Variable,
  Drive,
  Descriptor,
  Personality,
  ParentScript,
  TargetScript,
  OwnSwitches,  // how often a `use` has changed the active list: the agent's own, and then the game's
  GameSwitches,
  RandomStream,
  LastTurn,
  Cooldown,  // when it runs out; the largest duration while its activity runs
};

constexpr bool is_variable(FieldRole role) { return role == FieldRole::Variable || role == FieldRole::Drive; }

// Whether the program's author knows the field. The others are the compiler's own.
constexpr bool is_declared_by_user(FieldRole role) {
  switch (role) {
    case FieldRole::Variable:
    case FieldRole::Drive:
    case FieldRole::Descriptor:
    case FieldRole::Personality:
    case FieldRole::ParentScript:
    case FieldRole::TargetScript: return true;
    case FieldRole::OwnSwitches:
    case FieldRole::GameSwitches:
    case FieldRole::RandomStream:
    case FieldRole::LastTurn:
    case FieldRole::Cooldown: break;
  }
  return false;
}

// A cooldown is named after the declaration that it is written in. If that is a behavior with a timer for
// each use, the name goes on with this text and a number for the use.
inline constexpr Text kUseSeparator = " #";

// A value that an agent holds outside its frame. A field has the same offset in each kind that has it. A
// descriptor, a personality and a script have a nameless enum type. Its first member is the descriptor's
// root, or "" for `none`.
struct Field {
  FieldRole role = FieldRole::Variable;
  Text name;
  uint32_t key = 0;
  uint32_t type = 0;
  uint32_t offset = 0;
  Table<uint64_t> initial;
  uint32_t pattern = 0;     // of a cooldown
  bool is_watched = false;  // a descriptor that agents read of each other
};

// Saves hold these numbers. Only a Local is known to the user by its name.
enum class SlotKind : uint8_t { Local, Hidden, Timer };

// A value in a frame. Its definition is either a constant or a function that writes the slot; a timer's gives
// how long it takes. With a definition, the slot can be added to an agent that is already running.
struct Slot {
  SlotKind kind = SlotKind::Local;
  Text name;
  uint32_t key = 0;
  uint32_t type = 0;
  uint32_t offset = 0;
  Table<uint64_t> initial;  // empty unless the definition is a constant
  OptionalFunction compute = 0;
  bool follows_definition = false;  // a patch that changes the definition also changes the value
  uint32_t formula = 0;             // the pattern of a definition that is followed and is no constant
  Table<uint32_t> reads;            // the offsets of the unchangeable locals in that formula
  uint32_t pattern = 0;             // of a rule's flag or timer, and of an `every`

  bool has_initial() const { return !initial.empty(); }
};

// The names of the Hidden slots in which the game leaves the value with which it finishes an Action.
inline constexpr Text kResultSlot = "result";
inline constexpr Text kReasonSlot = "reason";
// The Hidden slot in which a `for` over a group keeps the spawn number of the last member.
inline constexpr Text kMemberSlot = "member";
// Ends the name of a cooldown field that holds a length and no time.
inline constexpr Text kLengthSuffix = ":length";

// Saves hold these numbers.
enum class ScopeKind : uint8_t {
  Behavior,
  State,
  List,
  Action,
  Cooldown,
  Part,     // any other activity
  Point,    // nothing runs here
  Restart,  // a Point from which the scope around it starts its activity afresh
  Branch,   // it has a tag of its own, which is 0 before it starts
  Handler,  // a Branch that suspends the scopes after it
  Frame,    // stands for the first scope of another frame; its slots define that scope's first slots
};

// A `do once` that has ended stays at a Point directly under the root. After a failure the Point has this
// name.
inline constexpr Text kFailedPoint = "failure";

// Describes one part of a frame, such as a state or an action. Scopes are stored in preorder.
//
// A scope is live if its parent is live and the tag at offset `tag` is within first_point..last_point. Among
// the children of one scope, any number of Branches and Handlers can be live, and at most one other. The
// kind, name, variant and key tell a scope from its siblings, so a save can find it again in a changed
// program.
struct Scope {
  ScopeKind kind = ScopeKind::Behavior;
  Text name;
  Text variant;
  uint32_t key = 0;
  uint32_t id = 0;           // the Behavior's number, the Action, the Cooldown's field, or an earlier Frame
  uint32_t offset = 0;       // Frame
  uint32_t action_slot = 0;  // Action, Frame
  uint32_t tag = 0;
  uint32_t first_point = 0;
  uint32_t last_point = 0;
  uint32_t inner_count = 0;  // the scopes inside it, at any depth
  Table<Slot> slots;
  ElementId element = 0;  // the variant, state, list, task, interrupt rule, activity or agent
  uint32_t pattern = 0;   // where its siblings have no names
  Table<Hooks> hooks;     // at most one

  bool is_branch() const { return kind == ScopeKind::Branch || kind == ScopeKind::Handler; }
  const Scope* next() const { return this + 1 + inner_count; }
};

// The first scope contains all the others.
struct Frame {
  Table<Scope> scopes;
};

// A descriptor, personality or script that a kind sets at spawn.
struct Preset {
  uint32_t field = 0;
  uint32_t value = 0;
};

// What a kind does with a message. A message that the kind has no use for is not delivered.
struct MailUse {
  uint32_t message = 0;
  bool is_kept = false;   // after the handlers, for the rules
  bool is_event = false;  // a plain message that a rule names. The turn makes a pass for each.
};

// The sizes of the two parts of an agent that bytecode cannot address. vm/abi/agent.h defines their content.
inline constexpr uint32_t kAgentHeaderSize = 16;
inline constexpr uint32_t kActionSlotSize = 16;

// An agent is its header, its fields, its frame, and then its action slots.
struct Kind {
  Text name;
  uint32_t key = 0;
  uint32_t frame_offset = 0;
  uint32_t action_slots_offset = 0;
  uint32_t action_slot_count = 0;
  uint32_t mailbox = 0;
  uint32_t spawn = 0;  // these four are functions
  uint32_t turn = 0;
  uint32_t stop = 0;
  uint32_t active_list = 0;  // gives the service Answer a number that changes when the list does
  OptionalFunction on_patched = 0;
  uint32_t frame = 0;
  Table<uint32_t> fields;  // ascending: the descriptors, and the others that its code reaches
  Table<Preset> presets;
  Table<MailUse> mail;  // ascending
  WaitTable waits;
  Table<Parameter> parameters;        // the first slots of its frame hold them, and have their defaults
  uint32_t initial_preset_count = 0;  // the runtime sets so many, and `spawn` the others
  Table<Term> terms;
  Table<uint32_t> conditions;  // terms, by the numbers that the sleep check gives to Expect
  uint32_t capture_count = 0;

  const MailUse* use_of(uint32_t message) const {
    const auto use = std::partition_point(mail.begin(), mail.end(),
                                          [&](const MailUse& each) { return each.message < message; });
    return use != mail.end() && use->message == message ? &*use : nullptr;
  }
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
  bool is_for_patches = false;  // only a load runs it, and always on the interpreter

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

// Jump threading for the "running" target of an Act. If an IfPolled on the same action slot stands at
// `target`, its outcome is known, and this gives where it leads.
inline uint32_t target_if_polled(const Function& function, uint32_t action_slot, uint32_t target) {
  const Instruction& next = function.code[target];
  return next.op == Op::IfPolled && next.operands[0] == action_slot ? next.operands[1] : target;
}

// A trace point tells either what was decided (see is_decision) or what was looked at. The second sort only
// reaches an observer. Recordings hold these numbers. Each comment starts with the point's element.
enum class TraceKind : uint8_t {
  State,           // a rule, or a state that starts or ends its behavior: a transition or an interrupt
  Variant,         // a variant: it is chosen among several
  List,            // a cell, a script's entry, or the script for its `all`: it gives the active list
  Task,            // a task: it is chosen
  Rule,            // a rule: its check begins
  Rejection,       // a rule: why it does not hold, unless a later point of this check says otherwise
  Check,           // an `until` or a `check`: its condition is evaluated
  Value,           // none: a part of the last Rule's or Check's condition
  Held,            // a rule: it holds
  FalseCondition,  // a rule: a Rejection whose only reason is the rule's own condition
  Begin,           // a variant or a state: it starts to run
  Source,          // none, and no code has it: its text is the checksum of the text of its file
};
inline constexpr TraceKind kLastTraceKind = TraceKind::Source;

constexpr bool is_decision(TraceKind kind) {
  switch (kind) {
    case TraceKind::State:
    case TraceKind::Variant:
    case TraceKind::List:
    case TraceKind::Task: return true;
    case TraceKind::Rule:
    case TraceKind::Rejection:
    case TraceKind::Check:
    case TraceKind::Value:
    case TraceKind::Held:
    case TraceKind::FalseCondition:
    case TraceKind::Begin:
    case TraceKind::Source: break;
  }
  return false;
}

// The text is only for people. Tools find what a point means in its other fields.
struct TracePoint {
  TraceKind kind = TraceKind::State;
  Text text;                // a point without text is never shown
  uint32_t value_type = 0;  // of the value that the Trace instruction passes, if any
  Location location;
  ElementId element = 0;
  ElementId entered_state = 0;  // State: the state that the agent enters, if any
  Text state_name;          // "Patrol.Walk": the entered state, or the state or behavior that has the Rule
  uint32_t cause_size = 0;  // this many bytes at the end of the text give the cause, such as " (start)"

  bool tells_decision() const { return is_decision(kind) && !text.empty(); }
};

struct Test {
  Text name;
  uint32_t function = 0;
  Text patch;          // the path of the program under which it goes on, if any
  Table<Slot> locals;  // those that go through a patch; `offset` is the first cell
};

struct Module {
  Table<Type> types;
  Table<Text> strings;  // the first is ""
  Table<List> lists;    // the first is empty
  Table<Input> inputs;
  Table<Signature> actions;
  Table<Signature> externs;
  Table<Message> messages;
  Table<Group> groups;
  Table<Board> boards;
  Table<Network> networks;
  Table<Field> fields;
  Table<Frame> frames;
  Table<Kind> kinds;
  Table<Function> functions;
  Table<Test> tests;
  Table<Text> files;
  Table<TracePoint> trace_points;
  Table<Rename> renames;
  Table<Pattern> patterns;  // empty in a file of version 1
  Table<uint32_t> name_hashes;
  uint32_t temporary_words = 0;  // the memory in which code keeps indirect values during a turn
  uint32_t exchange_words = 0;   // see vm/abi/indirect.h; the verifier fills this in
  bool has_watched = false;      // inputs or fields; the verifier fills this in
  bool has_element_ids = true;   // false for a file of version 1; it is not stored

  TypeKind kind_of(uint32_t type) const { return types[type].kind; }
  bool is_map(const BoardField& field) const { return kind_of(field.key) != TypeKind::Void; }

  Table<Slot> argument_slots(const Kind& kind) const {
    return frames[kind.frame].scopes[0].slots.first(kind.parameters.size());
  }

  bool has_pattern(uint32_t pattern) const { return pattern == 0 || pattern < patterns.size(); }

  // The rest need the layout of the types, which the verifier fills in.
  uint32_t size_of(uint32_t type) const { return types[type].extent.size; }
  uint32_t word_count_of(uint32_t type) const { return types[type].word_count; }
  uint32_t length_of(const List& list) const {
    return uint32_t(list.words.size() / word_count_of(list.element));
  }

  uint32_t size_of(const Field& field) const {
    return field.role == FieldRole::Descriptor ? 2 : size_of(field.type);
  }

  uint32_t word_count_of(Table<Parameter> parameters) const {
    uint32_t count = 0;
    for (const Parameter& parameter : parameters) count += word_count_of(parameter.type);
    return count;
  }

  uint32_t register_count_of(Table<Parameter> parameters) const {
    uint32_t count = 0;
    for (const Parameter& parameter : parameters) count += types[parameter.type].register_count();
    return count;
  }
};

// Calls `visit(field, value)` for the fields of a record or a message. `words` has one value after another.
template <class Visit>
void for_each_field(const Module& module, Table<Parameter> fields, std::span<const uint64_t> words,
                    Visit visit) {
  size_t first = 0;
  for (const Parameter& field : fields) {
    const Value value = value_in(words, first, module.types[field.type]);
    first += value.size();
    visit(field, value);
  }
}

}  // namespace bhv::vm
