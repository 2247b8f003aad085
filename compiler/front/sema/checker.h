// From syntax trees to the checked model.
//
// Whatever fails to check is reported once and gets the type Error, or becomes an Invalid node. Those fit
// everywhere, so no second error follows from them.
#pragma once

#include <fmt/core.h>

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/front/sema/builtins.h"
#include "compiler/front/sema/call_graph.h"
#include "compiler/front/sema/names.h"
#include "compiler/front/sema/symbols.h"
#include "compiler/front/sema/type_table.h"
#include "compiler/front/source/spelling.h"

namespace bhv::sema {

inline constexpr size_t kMaxParameters = 32;
inline constexpr size_t kMaxDescriptorValues = 65535;
inline constexpr size_t kMaxVariants = 1024;
inline constexpr int32_t kMaxMailbox = 65535;
inline constexpr size_t kMaxListValues = 250'000;
inline constexpr size_t kMaxCopiedValues = 10'000'000;  // each use of a list's name copies it

class Checker {
 public:
  Checker(const std::deque<Module>& modules, const SourceSet& sources, Program& program,
          Diagnostics& diagnostics, std::vector<Mention>* mentions = nullptr);

  void run();
  const std::deque<Symbol>& symbols() { return symbols_.all(); }
  bool is_visible(const Symbol& symbol, uint32_t file) const {
    return symbols_.find(symbol.name(), file) == &symbol;
  }

 private:
  // Who runs the code: an agent, a test's body, or an agent inside a stub or `with`.
  enum class Runner { Agent, Test, AgentInTest };
  // Which of the types that are not values may stand here.
  enum class TypeUse { Value, BoardField, BehaviorParameter };
  // What an unknown name should have been, for suggestions.
  enum class Wanted { Value, Function, Activity, Type };

  struct Context {
    Runner runner = Runner::Agent;
    const Declaration* caller = nullptr;  // in the call graph; null where nothing can call back
    const Function* function = nullptr;
    const Function* stubbed = nullptr;
    const ast::Test* test = nullptr;
    Symbol* script_network = nullptr;
    MessagePattern* pattern = nullptr;  // where `sender` comes from
    bool is_in_loop = false;
    bool needs_constant = false;
    size_t first_local = 0;  // of the innermost scope, in locals_
  };

  // Restores the context, and forgets the locals declared since.
  class Scope {
   public:
    explicit Scope(Checker& checker);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Checker& checker_;
    Context outer_;
  };

  using Seen = std::unordered_map<std::string_view, SourceRange>;
  struct StateNumber {
    uint32_t number;
    SourceRange range;
  };
  using StateNumbers = std::unordered_map<std::string_view, StateNumber>;
  using Levels = std::array<std::optional<size_t>, 2>;

  template <typename... Values>
  Diagnostic& error(Code code, SourceRange range, fmt::format_string<Values...> format, Values&&... values) {
    return diagnostics_.error(code, range, fmt::format(format, std::forward<Values>(values)...));
  }
  const Type* type(TypeKind kind) const { return types_.get(kind); }
  std::string quoted(SourceRange range) const { return quote(sources_.text(range)); }
  static std::string quoted(const Type* type) { return quote(type_name(*type)); }

  // What a syntax error removed would cause errors in what is left, which only `find_names` can ignore.
  bool skips_body(const ast::Declaration& syntax) const { return syntax.is_damaged && mentions_ == nullptr; }

  // check_names.cpp
  void mention(const ast::Word& name, std::optional<SourceRange> declared);
  void mention(const ast::Word& name, const Symbol* symbol, const Local* local = nullptr);
  void mention_member(const ast::Word& name, const Symbol& owner);
  void mention_builtin(const ast::Word& name) { mention(name, std::nullopt); }
  const Local* declare_local(const ast::Word& name, const Type* local_type, bool is_mutable = false);
  void bind(const Local* local);
  const Local* find_local(std::string_view name) const;
  bool is_first(Seen& seen, const ast::Word& name, std::string_view what);
  Lookup find_value(const ast::Word& name) const;
  Symbol* find_unhidden(const ast::Word& name) const;
  Symbol* resolve(const ast::Word& name, DeclarationKind kind);
  std::optional<uint32_t> resolve_member(const Symbol& owner, const ast::Word& name);
  std::optional<DescriptorValue> descriptor_value(const ast::QualifiedName& name);
  std::optional<std::vector<DescriptorValue>> selection(const std::vector<ast::QualifiedName>& names);
  const Type* resolve_type(const ast::Type& written, TypeUse use = TypeUse::Value);
  const Type* named_type(const ast::Word& name);
  Diagnostic* report_unknown(const ast::Word& name, std::string_view what);
  void report_unknown(const ast::Word& name, Wanted wanted);
  void suggest(Diagnostic& diagnostic, const ast::Word& name, const std::function<void(NearestWord&)>& offer);
  void report_wrong_kind(const ast::Word& name, const Symbol& symbol, std::string_view wanted);

  // declare.cpp
  void declare(const ast::Declaration& syntax);
  void declare_variant(const ast::Declaration& syntax);
  void create_declaration(Symbol& symbol);
  bool add_member(Symbol& symbol, const ast::Word& name, Seen& seen);
  void declare_enum(Symbol& symbol, const ast::Enum& syntax);
  void declare_network(Symbol& symbol, const ast::Network& syntax);
  void declare_board(Symbol& symbol, const ast::Board& syntax);
  void declare_descriptor(Symbol& symbol, const ast::Word& name,
                          const std::vector<ast::Descriptor::Value>& below, uint32_t depth, Seen& seen);

  // check_declarations.cpp
  void check_constants();
  void check_signature(Symbol& symbol);
  void check_body(Symbol& symbol);
  void check_repeats(Symbol& symbol);
  std::pair<const Type*, Constant> initial_value(const ast::Word& name, const ast::Data& syntax);
  void signature(Variable& variable, const ast::Declaration& syntax);
  void signature(Function& function, const ast::Declaration& syntax);
  void signature(Action& action, const ast::Declaration& syntax);
  void signature(Message& message, const ast::Declaration& syntax);
  template <typename Kind>
  bool repeats_identically(const Symbol& symbol, const ast::Declaration& syntax);
  std::vector<Parameter> parameters(const std::vector<ast::Parameter>& written, TypeUse use = TypeUse::Value);
  void check_board(Symbol& symbol);
  void check_network(Symbol& symbol);
  void check_function(Function& function, const ast::Function& syntax);

  // check_conversions.cpp
  template <typename Node>
  ExprPtr make(SourceRange range, const Type* result, Node node) const {
    return std::make_unique<Expr>(Expr{range, result, std::move(node)});
  }
  ExprPtr invalid(SourceRange range) const { return make(range, type(TypeKind::Error), expr::Invalid{}); }
  ExprPtr value(const ast::Expr& syntax);
  ExprPtr value(const ast::Expr& syntax, const Type* wanted) { return convert(value(syntax), wanted); }
  ExprPtr value(const ast::Expr& syntax, TypeKind wanted) { return value(syntax, type(wanted)); }
  ExprPtr require_value(ExprPtr checked);
  bool fits(const Expr& checked, const Type* wanted);
  ExprPtr convert(ExprPtr checked, const Type* wanted);
  ExprPtr settle(ExprPtr checked);
  ExprPtr mismatch(const Expr& checked, std::string_view wanted);
  void suggest_conversion(Diagnostic& diagnostic, const Expr& checked, TypeKind wanted) const;
  const Type* inferred_type(const ast::Word& name, const Expr* initial);
  ExprPtr constant_expression(const ast::Expr& syntax);
  std::optional<Constant> constant(const ast::Expr& syntax, const Type* wanted);
  bool allow_run_time(SourceRange range);
  bool allow_agent_use(SourceRange range);

  // check_expressions.cpp
  ExprPtr expression(const ast::Expr& syntax);
  ExprPtr integer(const ast::Expr& digits, SourceRange range, bool is_negative);
  ExprPtr name(const ast::Word& written);
  ExprPtr builtin_name(const ast::Word& written);
  ExprPtr declared_value(const ast::Word& written, const Symbol& symbol);
  ExprPtr member_value(SourceRange range, const Symbol& owner, uint32_t index);
  ExprPtr list(const ast::Expr& syntax);
  ExprPtr conditional(const ast::Expr& syntax);
  ExprPtr member(const ast::Expr& syntax);
  ExprPtr index(const ast::Expr& syntax);
  ExprPtr self_is(const ast::Expr& syntax);
  ExprPtr creation(const ast::Expr& syntax);
  ExprPtr default_argument(const Parameter& parameter, SourceRange range);
  bool may_copy(size_t values, SourceRange range);

  // check_operators.cpp
  ExprPtr unary(const ast::Expr& syntax);
  ExprPtr binary(const ast::Expr& syntax);
  ExprPtr membership(const ast::Expr& syntax);
  const Type* operate(const ast::Word& written, BinaryOp op, ExprPtr& left, ExprPtr& right);
  const Type* arithmetic(BinaryOp op, ExprPtr& left, ExprPtr& right);
  stmt::Assign assignment(const ast::Stmt& syntax);
  bool is_writable(const Expr& target);

  // check_calls.cpp
  ExprPtr call(const ast::Expr& syntax);
  ExprPtr function_call(const ast::Expr& syntax, const Function& function);
  ExprPtr builtin_call(const ast::Expr& syntax, const BuiltinInfo& info);
  ExprPtr numeric_call(const ast::Expr& syntax, Builtin builtin);
  ExprPtr overloaded_argument(const ast::Expr& syntax, Builtin builtin);
  ExprPtr pending(const ast::Expr& syntax);
  bool check_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t least, size_t most,
                   const Declaration* declaration = nullptr);
  bool check_count(const ast::Word& callee, std::span<const ast::Expr> given,
                   std::span<const Parameter> expected, const Declaration* declaration);
  Arguments arguments(const ast::Word& callee, std::span<const ast::Expr> given,
                      std::span<const Parameter> expected, const Declaration& declaration);
  void check_alone(std::span<const ast::Expr> given);
  const ast::Word* name_argument(const ast::Expr& syntax, std::string_view what);
  std::vector<const Local*> bindings(const ast::Word& owner, std::span<const ast::Word> names,
                                     const std::vector<Parameter>* fields);

  // check_statements.cpp
  Block block(const ast::Block& syntax);
  void add_statement(Block& block, const ast::Stmt& syntax);
  std::optional<Stmt> statement(const ast::Stmt& syntax);
  stmt::Declare local(const ast::Stmt& syntax);
  stmt::Evaluate evaluation(const ast::Expr& syntax);
  Stmt for_loop(const ast::Stmt& syntax);
  stmt::Return return_statement(const ast::Stmt& syntax);
  std::optional<Stmt> send(const ast::Stmt& syntax);
  std::optional<Stmt> use(const ast::Stmt& syntax);

  // check_tests.cpp
  void check_tests(const Module& module);
  bool allow_in_tests(SourceRange range, std::string_view what, bool only_in_body = false);
  std::optional<Stmt> test_statement(const ast::Stmt& syntax);
  stmt::Seed seed(const ast::Stmt& syntax);
  stmt::Place place(const ast::Stmt& syntax);
  stmt::ExpectFault expect_fault(const ast::Stmt& syntax);
  std::optional<Stmt> stub(const ast::Stmt& syntax);
  stmt::StubFunction function_stub(const ast::Stmt& syntax, const Function& function);
  ExprPtr spawn(const ast::Expr& syntax);
  bool report_lasting_local(const ast::Word& name);
  ExprPtr agent_variable(const ast::Expr& syntax, ExprPtr agent);
  ExprPtr in_behavior(const ast::Expr& syntax, const Symbol& symbol, const ast::Word* state);
  ExprPtr doing(const ast::Expr& syntax);
  ExprPtr starts(const ast::Expr& syntax);

  // check_activities.cpp
  ActivityPtr activity(const ast::Expr& syntax);
  ActivityPtr named_activity(const ast::Expr& syntax, bool is_argument);
  ActivityPtr builtin_activity(const ast::Expr& syntax);
  ActivityPtr activity_call(const ast::Expr& syntax, const Symbol& symbol);
  CallArgument activity_argument(const ast::Expr& syntax, const Type* wanted);
  CallArgument callee_argument(const ast::Expr& syntax, const Type* wanted);
  bool is_activity(const ast::Expr& syntax) const;
  void note_call(const Declaration& callee, SourceRange range);

  // check_behaviors.cpp
  void check_precedence(const ast::Declaration& syntax);
  void check_behavior(Symbol& symbol);
  void check_variant_signature(const ast::Declaration& syntax, std::span<const Parameter> own,
                               const Behavior& behavior);
  void check_variant(Variant& variant, const ast::Declaration& syntax);
  State state(const ast::Member& syntax, const StateNumbers& states);
  void check_only(Seen& seen, const ast::Member& member, std::string_view owner);
  Rule rule(const ast::Member& member, const StateNumbers& states, bool is_in_state);
  void check_rule_place(const ast::Rule& syntax, const Rule& checked, bool is_in_state);
  void set_target(Rule& checked, const ast::Word& target, const StateNumbers& states);
  void bind_message(MessagePattern& pattern, const ast::Rule& syntax);
  void check_agent(AgentKind& kind, const ast::Agent& syntax);

  // check_tasks.cpp
  TaskList& new_task_list(SourceRange range);
  void check_task_list(TaskList& checked, const ast::TaskList& syntax);
  Task task(const ast::Task& syntax);
  std::optional<uint32_t> hundredths(const ast::Word& percent);
  const TaskList* entry_list(const ast::EntryList& syntax, SourceRange head);
  void check_personality(Personality& personality, const ast::Personality& syntax);
  Personality::Axis axis(const ast::Personality::Axis& syntax);
  std::optional<Levels> entry_levels(const ast::Personality::Entry& entry, const ast::Personality& syntax);
  void check_script(Script& script, const ast::Script& syntax);
  const Node* script_node(const ast::QualifiedName& written, const Symbol& network);

  const std::deque<Module>& modules_;
  const SourceSet& sources_;
  Program& program_;
  Diagnostics& diagnostics_;
  std::vector<Mention>* mentions_;
  TypeTable types_;
  SymbolTable symbols_;
  CallGraph calls_;

  Context context_;
  std::vector<const Local*> locals_;
  std::unordered_map<std::string_view, std::vector<size_t>> local_places_;  // in locals_, innermost last
  std::unordered_map<const Declaration*, const Symbol*> boards_;
  std::vector<const Descriptor*> precedence_;
  std::optional<SourceRange> precedence_range_;
  bool is_precedence_known_ = true;
  std::optional<SourceRange> first_spawn_;  // of the current test
  size_t copied_values_ = 0;
  size_t suggestions_ = 0;
};

inline const ast::Expr& without_parentheses(const ast::Expr& syntax) {
  const ast::Expr* inner = &syntax;
  while (inner->kind == ast::Expr::Kind::Parentheses) inner = &inner->operands[0];
  return *inner;
}

// Whether it can stand as a statement.
inline bool has_effect(const ast::Expr& syntax) {
  const ast::Expr::Kind kind = without_parentheses(syntax).kind;
  return kind == ast::Expr::Kind::Call || kind == ast::Expr::Kind::Spawn;
}

}  // namespace bhv::sema
