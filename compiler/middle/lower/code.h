// Writes one function: the lowering of expressions and statements, on top of the IR builder.
#pragma once

#include <functional>
#include <variant>

#include "compiler/middle/ir/builder.h"
#include "compiler/middle/lower/lowering.h"
#include "compiler/middle/lower/memory.h"
#include "vm/bytecode/fault.h"

namespace bhv::lower {

using ir::Label;
using ir::Reg;
using ir::Value;
using vm::Op;
using vm::Service;

template <class... Nodes>
using ReferenceToOneOf = std::variant<std::reference_wrapper<const Nodes>...>;

// The nodes that exist only in tests, and that test_code.cpp lowers.
using TestExpression =
    ReferenceToOneOf<sema::expr::Spawn, sema::expr::InBehavior, sema::expr::Doing, sema::expr::Starts>;
using TestStatement =
    ReferenceToOneOf<sema::stmt::Seed, sema::stmt::Step, sema::stmt::ChangeLife, sema::stmt::With,
                     sema::stmt::Place, sema::stmt::Tick, sema::stmt::TickUntil, sema::stmt::Expect,
                     sema::stmt::ExpectFault, sema::stmt::StubAction, sema::stmt::StubFunction>;

class Code : public ir::Builder {
 public:
  Code(Lowering& shared, uint32_t number, std::string name)
      : Builder(std::move(name), shared.instruction_count), lowering(shared), number_(number) {}

  uint32_t number() const { return number_; }

  // Ends the function, and stores it in the output.
  void store_function() { lowering.output.functions[number_] = finish(); }
  void return_nothing() { emit(Op::Return, {Value()}); }

  // Calls a function that shares this one's frame, or has none.
  Value call(uint32_t function, const Value& arguments = {}, const std::vector<ir::Type>& results = {});

  // The code continues here only if the turn may have mail, or only while someone listens to traces.
  void require_mail(Label otherwise) { require_rare(Op::IfMail, otherwise); }
  void require_tracing(Label otherwise) { require_rare(Op::IfTracing, otherwise); }
  Value integers(std::initializer_list<uint32_t> values);

  // Calls a service only while someone listens to traces.
  void explain(Service which, std::initializer_list<uint32_t> arguments = {});
  void trace(const TracePoint& point, uint32_t type = Tables::kVoid, const Value& value = {});

  // ---- expressions.cpp
  Value value(const sema::Expr& expression);
  Reg scalar(const sema::Expr& expression) { return value(expression).front(); }
  Value values(const sema::Arguments& arguments);
  Value constant_value(const sema::Constant& constant, const sema::Type& type);
  // Registers or a temporary, to which branches can assign.
  Value fresh(const sema::Type& type);
  void assign(const sema::Type& type, const Value& to, const Value& from);
  // For an `until` or a `check`, whose id is `activity`.
  void branch(sema::ElementId activity, const sema::Expr& condition, Label yes, Label no);
  void branch_if_less(Reg left, Reg right, Label yes, Label no);

  // Where the values that a condition compares are reported.
  enum class Witness { Nobody, FailureReport, Trace };

  // The code continues here if the condition holds. A null condition always holds.
  void require(const sema::Expr* condition, Label otherwise, Witness witness = Witness::Nobody);
  void require_descriptor(const sema::DescriptorValue& value, Label otherwise);

  Reg self() { return compute(Op::Self, ir::Type::Long, {}); }
  Reg now() { return compute(Op::Now, ir::Type::Long, {}); }

  // ---- places.cpp
  Reg load_int(uint32_t slot) { return compute(Op::Load32, ir::Type::Int, {slot}); }
  Reg load_long(uint32_t slot) { return compute(Op::Load64, ir::Type::Long, {slot}); }
  Value load(uint32_t slot, const sema::Type& type) { return read_at(Pointer::to_slot(slot), type); }
  void store(uint32_t slot, const sema::Type& type, const Value& value) {
    write_at(Pointer::to_slot(slot), type, value);
  }
  void declare(const sema::Local& local, const Value& value);
  void alias(const sema::Local& parameter, const Value& value) { registers_[&parameter] = value; }
  Value read_variable(const sema::Variable& variable);
  void write_variable(const sema::Variable& variable, const Value& value);

  // ---- records.cpp
  // What a `match` looks at. It is not a copy, so `bind_case` must come before any other code of an arm.
  struct Subject {
    Reg tag;
    const sema::Type* type;
    Pointer pointer;
  };
  Subject subject(const sema::Expr& expression);
  // Jumps to the pattern that has the subject's case. Gives the label of each, which is still to be placed.
  std::vector<Label> branch_on(const Subject& subject, const std::vector<const sema::Pattern*>& patterns);
  void bind_case(const Subject& subject, const sema::Pattern& pattern);

  // ---- lists.cpp
  // For a list of either kind in a slot.
  Reg length_at(uint32_t slot, const sema::Type& list) { return length_of(source_at(slot, list)); }
  Value element_at(uint32_t slot, const sema::Type& list, Reg index) {
    return element_of(source_at(slot, list), index);
  }

  // ---- outcomes.cpp
  // The *outcome* is the result or the reason of the activity that has just ended. Only statements can run
  // before it is taken, so one place among the temporaries serves all activities.
  Value read_outcome(const sema::Type& type) { return read_at(outcome(type), type); }
  void write_outcome(const sema::Type& type, const Value& value) { write_at(outcome(type), type, value); }
  // These do nothing for a null type.
  void clear_outcome(const sema::Type* type);
  void store_outcome(uint32_t slot, const sema::Type* type);
  void load_outcome(uint32_t slot, const sema::Type* type);
  // From the game's answer, or from the slot if the game had finished the action before.
  void take_outcome(const sema::Action& action, bool has_failed, uint32_t slot);

  // ---- statements.cpp
  void block(const sema::Block& statements);
  void function_body(const sema::Function& function);
  void statement(const sema::Stmt& statement);
  void increment(Reg counter) { emit(Op::AddInt, {counter, counter, integer(1)}); }
  void become(const sema::DescriptorValue& value) {
    emit(Op::SetTag, {lowering.fields.slot(*value.descriptor), value.index});
  }
  void bind_message(const sema::MessagePattern& pattern, Reg mail_index);
  void await(const sema::Message& message) { lowering.awaited_messages[number_].insert(message.index); }
  void await_event(const sema::Message& message) { lowering.events[number_].insert(message.index); }

  // ---- test_code.cpp
  void test_body(const sema::Test& test);

  Lowering& lowering;
  const Environment* environment = nullptr;

 private:
  // Something that can be assigned, with its board, key or agent already evaluated.
  struct Place {
    const sema::Expr& expression;
    Value operands;
  };

  // The way to something that lies in memory, with its board, key, agent and indices already evaluated.
  struct Path {
    struct Step {
      const sema::Expr* expression;  // a RecordField or a ListElement
      Reg index;
    };
    const sema::Expr* root;
    Pointer start;
    std::optional<Reg> agent;  // if the root is an AgentVariable, which has no `start`
    std::vector<Step> steps;
  };

  // An evaluated expression. An indirect one still lies where it was, so it must be used before that changes.
  struct Source {
    const sema::Type* type = nullptr;
    Value registers;
    std::optional<Pointer> pointer;
  };

  struct Loop {
    Label next;
    Label done;
    std::optional<Reg> copies;  // where its copy begins, if it runs over one
  };

  void require_rare(Op test, Label otherwise);

  // expressions.cpp
  // Calls `make(word, scalar)` for each scalar of the type, and collects the registers that it returns.
  template <class Make>
  static Value for_each_word(const sema::Type& type, Make make) {
    Value words;
    for (const Scalar& scalar : scalars_of(type)) words.push_back(make(uint32_t(words.size()), scalar));
    return words;
  }
  void assign(const Value& to, const Value& from);
  Value from_branches(const sema::Expr& condition);
  Value negate(const Value& operand);
  Value arithmetic(sema::BinaryOp op, const Value& left, const Value& right);
  Reg duration_arithmetic(sema::BinaryOp op, Reg left, Reg right);
  void decide(const sema::Expr& condition, Label yes, Label no, Witness witness);
  void compare(const sema::expr::Binary& comparison, Label yes, Label no, Witness witness);
  void tell(Witness witness, const sema::Expr& expression, const Value& value);
  Reg contains(const sema::Expr& collection, const Value& item);
  bool is_traced(Witness witness, const sema::Expr& expression) const;
  // `result` says where an indirect result goes.
  Value call_function(const sema::expr::Call& call, const std::optional<Pointer>& result = std::nullopt);
  Value direct_value(const sema::Expr& expression);

  // paths.cpp
  Path path_of(const sema::Expr& expression);
  Pointer start_of(const Path& path);
  Pointer follow(Pointer at, const Path& path);
  Pointer locate(const sema::Expr& expression);
  void change(const Path& path, const std::function<void(const Pointer&)>& write_there);
  Source source_of(const sema::Expr& expression);
  void put(const Pointer& to, const Source& source);
  Value read_at(const Pointer& from, const sema::Type& type);
  void write_at(const Pointer& to, const sema::Type& type, const Value& value);
  void assignment_in_memory(const sema::stmt::Assign& assign);

  // records.cpp
  // Evaluates into a temporary that the expression cannot see.
  void build(const sema::Expr& expression, const Pointer& to);
  void construct(const sema::expr::Construct& made, const sema::Type& type, const Pointer& to);
  void match(const sema::Expr& expression, const std::vector<const sema::Pattern*>& patterns,
             const std::function<void(size_t)>& write_arm);
  void choose(const sema::expr::Match& choice, const std::function<void(const sema::Expr&)>& take);
  void choose(const sema::expr::Conditional& choice, const std::function<void(const sema::Expr&)>& take);
  void tell(Witness witness, const sema::Expr& expression, const Source& source);
  void compare_in_memory(const sema::Expr& left, const sema::Expr& right, Label same, Label other,
                         Witness witness);

  // lists.cpp
  // The bytes before an item, or the fault unless its index is below `end`.
  Reg distance_to(Reg index, Reg end, const sema::Type& list, vm::Fault fault);
  Source source_at(uint32_t slot, const sema::Type& type);
  Reg length_of(const Source& list);
  Value element_of(const Source& list, Reg index);
  void for_each_item(const sema::stmt::ForEach& loop);
  Reg has_item(const sema::Expr& list, const Value& item);
  Value nearest_of(const sema::Type& list, const Value& words);
  void make_list(const sema::Arguments& elements, const sema::Type& type, const Pointer& to);
  void convert_list(const Source& from, const sema::Type& type, const Pointer& to);
  void insert(const sema::stmt::Insert& statement);
  void remove_item(const sema::expr::ListElement& item);
  void clear(const sema::Expr& list);

  // outcomes.cpp
  Pointer outcome(const sema::Type& type);

  // peers.cpp
  Value is_of_kind(const sema::expr::IsKind& test);
  Value has_descriptor(const sema::expr::AgentIs& test);
  Value is_among(Reg number, std::vector<Case> ranges);
  void read_input_of(const sema::expr::AgentInput& input, const Pointer& to);

  // builtins.cpp
  Value builtin(const sema::Expr& expression, const sema::expr::BuiltinCall& call);
  Value math_builtin(sema::Builtin builtin, const Value& words);
  Reg time_since_last_turn();
  Reg accumulate(Reg value, Reg change);
  Reg choose_if_less(Reg left, Reg right, Reg then_value, Reg else_value);
  Reg dot(const Value& a, const Value& b);
  Reg length(const Value& vector) { return compute(Op::Sqrt, ir::Type::Float, {dot(vector, vector)}); }
  Value normalize(const Value& vector);
  Reg size_of_collection(const sema::Expr& collection);
  void log(const sema::Arguments& arguments);

  // places.cpp
  Place place_of(const sema::Expr& target);
  Value field_operands(const sema::Expr& field);
  Value read(const Place& place);
  void write(const Place& place, const Value& value);
  // These three are for an indirect type. The first gives a local its memory.
  Pointer allocate(const sema::Local& local);
  Pointer pointer_to(const sema::Local& local);
  Pointer pointer_to(const sema::Variable& variable);
  bool allocate_outside_registers(const sema::Local& local);
  void declaration(const sema::stmt::Declare& statement);
  Value read_local(const sema::Local& local);
  void write_local(const sema::Local& local, const Value& value);
  // The words of a record that are one of its fields, perhaps through other records.
  struct Part {
    const sema::Expr& whole;
    uint32_t first_word;
  };
  static Part part_of(const sema::Expr& target);
  void assignment(const sema::stmt::Assign& assign);

  // statements.cpp
  void count_loop(Reg counter, Reg end, std::optional<Reg> copies, const sema::Local& variable,
                  const std::function<Value()>& item, const sema::Block& body);
  void for_each(const sema::stmt::ForEach& loop);
  void pass_on_unless_chosen(const sema::Function& variant);
  void return_statement(const sema::stmt::Return& statement);

  // test_code.cpp
  void test_statement(const sema::Stmt& statement, TestStatement node);
  Value test_value(TestExpression node);
  Value spawn(const sema::expr::Spawn& spawn);
  void reserve_cells(const sema::Local& local);
  Value load_cells(uint32_t first, const sema::Type& type);
  void store_cells(uint32_t first, const sema::Type& type, const Value& value);
  Pointer pointer_to_cells(uint32_t first) {
    return Pointer::through(Pointer::Space::Cells, {integer(first)});
  }
  Value read_agent_variable(Reg agent, const sema::Variable& variable);
  void write_agent_variable(Reg agent, const sema::Variable& variable, const Value& value);
  Reg test_block(Purpose purpose, const void* subject, std::function<void(Code&)> write);
  void stub(Service which, const sema::Stmt& statement, Value operands,
            const std::vector<sema::Parameter>& declared, const std::vector<const sema::Local*>& named,
            const sema::Type* answer_type, const sema::Expr* answer, const sema::Block& body);
  void expect(const sema::Expr& condition, Label holds);
  void tick_until(const sema::Stmt& statement, const sema::stmt::TickUntil& wait);
  void fail_test(const std::string& message);
  void note(const sema::Expr& expression, const Value& value);

  uint32_t number_;
  Memory memory_{*this, lowering.tables};
  std::optional<Pointer> result_;  // where an indirect result of this function goes
  std::unordered_map<const sema::Local*, Value> registers_;
  std::vector<Loop> loops_;
  bool is_test_body_ = false;
};

// While this object lives, new instructions get this source range as their origin.
class OriginScope {
 public:
  OriginScope(Code& code, SourceRange origin) : code_(code), outer_(code.set_origin(origin)) {}
  ~OriginScope() { code_.set_origin(outer_); }
  OriginScope(const OriginScope&) = delete;
  OriginScope& operator=(const OriginScope&) = delete;

 private:
  Code& code_;
  SourceRange outer_;
};

// Whether the expression consists only of literals, named constants and arithmetic on them.
bool is_constant(const sema::Expr& expression);

// Whether the expression has an indirect type, or is a part of such a value.
bool lies_in_memory(const sema::Expr& expression);

// Whether it names a value that is already there, and does not make a new one.
bool names_bytes(const sema::Expr& expression);

template <class Body>
std::vector<const sema::Pattern*> patterns_of(const std::vector<sema::Arm<Body>>& arms) {
  std::vector<const sema::Pattern*> patterns;
  patterns.reserve(arms.size());
  for (const sema::Arm<Body>& arm : arms) patterns.push_back(&arm.pattern);
  return patterns;
}

// The number of a `fn`'s function.
uint32_t source_function(Lowering& lowering, const sema::Function& function);

}  // namespace bhv::lower
