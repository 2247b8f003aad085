#include "compiler/front/sema/test_checker.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/statement_checker.h"
#include "vm/abi/context.h"

namespace bhv::sema {
namespace {

using Kind = ast::Stmt::Kind;

std::vector<std::string_view> fault_names() {
  std::vector<std::string_view> names;
  for (auto fault = uint32_t(vm::Fault::None) + 1; fault <= uint32_t(vm::kLastFault); ++fault)
    names.emplace_back(vm::fault_name(vm::Fault(fault)));
  return names;
}

bool drives_the_world(Kind kind) {
  return kind == Kind::Seed || kind == Kind::Step || kind == Kind::With || kind == Kind::Tick ||
         kind == Kind::TickUntil || kind == Kind::Stub || kind == Kind::Patch;
}

// Whether this is an int whose value is known, and below `least`.
bool is_known_below(const Expr& checked, int32_t least) {
  const auto* known = std::get_if<expr::Value>(&checked.node);
  return known != nullptr && value_of<int32_t>(known->constant) < least;
}

// A `let` or `var` of this name that stands directly in an agent or a behavior.
const ast::Word* lasting_local(const ast::Declaration& declaration, std::string_view name) {
  std::span<const ast::Member> members;
  if (const auto* agent = std::get_if<ast::Agent>(&declaration.node)) members = agent->members;
  if (const auto* trait = std::get_if<ast::Trait>(&declaration.node)) members = trait->members;
  if (const auto* behavior = std::get_if<ast::Behavior>(&declaration.node)) members = behavior->members;
  for (const ast::Member& member : members) {
    if (member.kind != ast::Member::Kind::Statement) continue;
    const ast::Stmt& statement = *member.statement;
    if ((statement.kind == Kind::Let || statement.kind == Kind::Var) && statement.name.text == name)
      return &statement.name;
  }
  return nullptr;
}

}  // namespace

void TestChecker::check_tests(const Module& module) {
  Seen titles;
  for (const ast::Declaration& declaration : module.tree->declarations) {
    const auto* test = std::get_if<ast::Test>(&declaration.node);
    if (test == nullptr) continue;
    // A title with a wrong escape has no place.
    if (test->title.range.end != 0) {
      if (const auto [first, is_new] = titles.try_emplace(test->title.text, test->title.range); !is_new) {
        error(Code::Duplicate, test->title.range, "two tests are named {}", quoted(test->title.range))
            .note(first->second, "the first is here");
      }
    }
    const Scope scope(scopes());
    const Damage damage = damage_of(declaration);
    enclosing().runner = Runner::Test;
    enclosing().test = test;
    first_spawn_.reset();
    if (module.continued_test != nullptr) return continue_test(*test, *module.continued_test);
    Test checked = test_part(*test, test->body.statements);
    if (declaration.range.file == 0 && modules().back().continued_test == nullptr)
      program().tests.push_back(std::move(checked));
  }
}

// ---- Statements

std::optional<Stmt> TestChecker::test_statement(const ast::Stmt& syntax) {
  if (!placement_.allow_in_tests(syntax.keyword.range, quote(syntax.keyword.text),
                                 drives_the_world(syntax.kind)))
    return std::nullopt;
  const SourceRange range = syntax.range;
  const auto change_life = [&](Lifecycle change) {
    return Stmt{range, stmt::ChangeLife{change, expressions_.value(*syntax.first, TypeKind::Entity)}};
  };
  const auto tick_count = [&](const ast::Expr& written) {
    ExprPtr count = expressions_.value(written, TypeKind::Int);
    if (is_known_below(*count, 0))
      error(Code::InvalidValue, count->range, "a number of ticks cannot be negative");
    return count;
  };
  switch (syntax.kind) {
    case Kind::Seed: return Stmt{range, seed(syntax)};
    case Kind::Step: return Stmt{range, stmt::Step{expressions_.value(*syntax.first, TypeKind::Duration)}};
    case Kind::Stop: return change_life(Lifecycle::Stop);
    case Kind::Restart: return change_life(Lifecycle::Restart);
    case Kind::Despawn: return change_life(Lifecycle::Despawn);
    case Kind::With: {
      ExprPtr agent = expressions_.value(*syntax.first, TypeKind::Entity);
      const Scope scope(scopes());
      enclosing().runner = Runner::AgentInTest;
      enclosing().is_in_loop = false;
      return Stmt{range, stmt::With{std::move(agent), statements_.block(*syntax.body)}};
    }
    case Kind::Place: {
      ExprPtr agent = expressions_.value(*syntax.first, TypeKind::Entity);
      auto [where, network] = location(*syntax.second, syntax.name);
      return Stmt{range, stmt::Place{std::move(agent), std::move(where), network}};
    }
    case Kind::Tick: return Stmt{range, stmt::Tick{syntax.first ? tick_count(*syntax.first) : nullptr}};
    case Kind::TickUntil:
      return Stmt{range, stmt::TickUntil{expressions_.value(*syntax.first, TypeKind::Bool),
                                         tick_count(*syntax.second)}};
    case Kind::Expect: return Stmt{range, stmt::Expect{expressions_.value(*syntax.first, TypeKind::Bool)}};
    case Kind::ExpectFault: return Stmt{range, expect_fault(syntax)};
    case Kind::Stub: return stub(syntax);
    case Kind::Patch:
      error(Code::Misplaced, syntax.keyword.range,
            "`patch` stands only directly in a test, and not in a block");
      return std::nullopt;
    default: throw std::logic_error("a statement of tests has no check");
  }
}

stmt::Seed TestChecker::seed(const ast::Stmt& syntax) {
  if (first_spawn_)
    error(Code::Misplaced, syntax.range, "`seed` must come before the first `spawn`")
        .note(*first_spawn_, "the first is here");
  // Only a literal can use all 64 bits.
  const ast::Expr& written = without_parentheses(*syntax.first);
  if (written.kind == ast::Expr::Kind::Int || written.kind == ast::Expr::Kind::Bits) return {written.integer};
  const int32_t number =
      value_of<int32_t>(expressions_.constant(written, type(TypeKind::Int)).value_or(Constant{}));
  if (number < 0) error(Code::InvalidValue, written.range, "a seed cannot be negative");
  return {uint64_t(number)};
}

// A node, or a position on a network.
std::pair<ExprPtr, const Network*> TestChecker::location(const ast::Expr& where, const ast::Word& network) {
  if (network.is_written()) {
    const Symbol* symbol = names_.resolve(network, DeclarationKind::Network);
    return {expressions_.value(where, TypeKind::Vec3), symbol != nullptr ? &symbol->as<Network>() : nullptr};
  }
  ExprPtr checked = expressions_.value_expecting(where, type(TypeKind::Node));
  if (checked->type->kind != TypeKind::Vec3)
    return {type_rules_.convert(std::move(checked), type(TypeKind::Node)), nullptr};
  error(Code::TypeMismatch, checked->range, "a position needs its network")
      .with_help("add `on` and the network's name");
  return {std::move(checked), nullptr};
}

stmt::ExpectFault TestChecker::expect_fault(const ast::Stmt& syntax) {
  const ast::Word& fault = syntax.second->word;
  const std::vector<std::string_view> faults = fault_names();
  if (syntax.second->kind == ast::Expr::Kind::String && std::ranges::count(faults, fault.text) == 0) {
    std::vector<std::string> names;
    NearestWord nearest(fault.text);
    for (const std::string_view known : faults) {
      names.push_back(quote(known));
      nearest.consider(known);
    }
    Diagnostic& diagnostic = error(Code::UnknownName, fault.range, "unknown fault {}", quote(fault.text));
    diagnostic.note(fmt::format("the faults are {}", join_words(names, "and")));
    if (!nearest.best().empty())
      diagnostic.with_fix(fmt::format("did you mean `{}`?", nearest.best()), fault.range,
                          fmt::format("\"{}\"", nearest.best()));
  }
  return {expressions_.value(*syntax.first, TypeKind::Entity), fault.text};
}

std::optional<Stmt> TestChecker::stub(const ast::Stmt& syntax) {
  const Symbol* named = symbols().find(syntax.name.text, syntax.range.file);
  names_.mention(syntax.name, named);
  if (named != nullptr && !named->is_unusable && !named->is(DeclarationKind::Action)) {
    if (named->is(DeclarationKind::Function) && named->as<Function>().is_extern)
      return Stmt{syntax.range, function_stub(syntax, named->as<Function>())};
    names_.report_wrong_kind(syntax.name, *named, "an action or an `extern fn`");
    return std::nullopt;
  }
  if (named == nullptr && syntax.second) {
    names_.resolve(syntax.name, DeclarationKind::Function);
    return std::nullopt;
  }
  const Symbol* symbol = names_.resolve(syntax.name, DeclarationKind::Action);
  stmt::StubAction result{.action = symbol != nullptr ? &symbol->as<Action>() : nullptr,
                          .end = StubEnd::Succeeds};
  if (syntax.word.is_written()) result.end = syntax.word.text == "fails" ? StubEnd::Fails : StubEnd::Runs;
  if (syntax.first) {
    result.takes = expressions_.value(*syntax.first, TypeKind::Int);
    if (is_known_below(*result.takes, 1))
      error(Code::InvalidValue, result.takes->range, "an action takes at least 1 call");
  }
  const Scope scope(scopes());
  enclosing().runner = Runner::AgentInTest;
  enclosing().is_in_loop = false;
  result.parameters =
      calls_.bindings(syntax.name, syntax.bindings, symbol != nullptr ? &result.action->parameters : nullptr);
  if (syntax.body) result.body = statements_.block(*syntax.body);
  if (syntax.second && symbol != nullptr)
    result.value = stub_value(*syntax.second, *result.action, result.end);
  return Stmt{syntax.range, std::move(result)};
}

ExprPtr TestChecker::stub_value(const ast::Expr& syntax, const Action& action, StubEnd end) {
  const bool fails = end == StubEnd::Fails;
  if (const Type* wanted = fails ? action.outcome.reason : action.outcome.result)
    return expressions_.value(syntax, wanted);
  error(Code::TypeMismatch, syntax.range, "{} has no {}", quote(action.name),
        fails ? "reason for failing" : "result")
      .note(action.range, fmt::format("it is declared without `{} T`", fails ? "fails" : "->"));
  return nullptr;
}

stmt::StubFunction TestChecker::function_stub(const ast::Stmt& syntax, const Function& function) {
  const Scope scope(scopes());
  enclosing().runner = Runner::AgentInTest;
  enclosing().is_in_loop = false;
  enclosing().stubbed = &function;
  stmt::StubFunction result{&function, calls_.bindings(syntax.name, syntax.bindings, &function.parameters)};
  const bool is_query = function.result->kind != TypeKind::Void;
  if (is_query && syntax.second && (syntax.first || syntax.word.is_written() || syntax.body)) {
    error(Code::TypeMismatch, syntax.name.range, "{} is a query, so its stub can only have an answer",
          quote(function.name));
  } else if (is_query && syntax.second) {
    result.answer = expressions_.value(*syntax.second, function.result);
  } else if (is_query) {
    error(Code::TypeMismatch, syntax.name.range, "{} is a query, so its stub needs an answer",
          quote(function.name))
        .with_help(fmt::format("write `stub {} = ...`", function.name));
  } else if (syntax.first || syntax.second || syntax.word.is_written()) {
    error(Code::TypeMismatch, syntax.name.range, "{} is a command, so its stub can only have a block",
          quote(function.name));
  } else if (syntax.body) {
    result.body = statements_.block(*syntax.body);
  }
  return result;
}

// ---- Expressions

ExprPtr TestChecker::spawn(const ast::Expr& syntax) {
  if (!placement_.allow_in_tests(syntax.range, "`spawn`", true)) return invalid(syntax.range);
  if (!first_spawn_) first_spawn_ = syntax.range;
  const Symbol* kind = names_.resolve(syntax.word, DeclarationKind::Agent);
  if (kind == nullptr) return invalid(syntax.range);
  const auto& declared = kind->as<AgentKind>();
  expr::Spawn spawn{&declared,
                    calls_.arguments(syntax.word, syntax.operands, declared.parameters, declared.range)};
  if (const ast::Placement* written = syntax.placement.get()) {
    if (written->where) std::tie(spawn.where, spawn.network) = location(*written->where, written->network);
    spawn.descriptors = names_.selection(written->selection, true).value_or(std::vector<DescriptorValue>());
  }
  return make(syntax.range, type(TypeKind::Entity), std::move(spawn));
}

// Whether `name` is unknown because it is not declared at the top level, which is then reported.
bool TestChecker::report_lasting_local(const ast::Word& name) {
  if (symbols().find(name.text, name.range.file) != nullptr) return false;
  for (const Module& module : modules()) {
    for (const ast::Declaration& declaration : module.tree->declarations) {
      const ast::Word* local = lasting_local(declaration, name.text);
      if (local == nullptr) continue;
      if (Diagnostic* diagnostic = names_.report_unknown(name, "variable")) {
        diagnostic->note(local->range, fmt::format("this one is local to {}", quote(declaration.name.text)))
            .with_help("a test can reach it if it is a `var` at the top level; each agent still has its own");
      }
      return true;
    }
  }
  return false;
}

ExprPtr TestChecker::agent_variable(const ast::Expr& syntax, ExprPtr agent) {
  if (enclosing().runner == Runner::Agent && syntax.operands[0].kind == ast::Expr::Kind::Self) {
    error(Code::TestOnly, syntax.range, "an agent's own variables are written without `self.`")
        .with_fix(fmt::format("write `{}`", syntax.word.text), syntax.range, syntax.word.text);
    return invalid(syntax.range);
  }
  if (!placement_.allow_run_time(syntax.range)) return invalid(syntax.range);
  const bool is_in_test = enclosing().runner != Runner::Agent;
  if (is_in_test && report_lasting_local(syntax.word)) return invalid(syntax.range);
  const Symbol* symbol = names_.resolve(syntax.word, DeclarationKind::Variable);
  if (symbol == nullptr) return invalid(syntax.range);
  const auto& variable = symbol->as<Variable>();
  if (is_in_test) return make(syntax.range, variable.type, expr::AgentVariable{std::move(agent), &variable});
  if (variable.storage == Storage::Input)
    return make(syntax.range, variable.type, expr::AgentInput{std::move(agent), &variable});
  error(Code::TestOnly, syntax.range, "outside a test, only the inputs of another agent can be read")
      .note(variable.range, fmt::format("{} is {}", quote(variable.name), describe(variable)))
      .with_help("share it on a board, or send it in a message");
  return invalid(syntax.range);
}

ExprPtr TestChecker::in_behavior(const ast::Expr& syntax, const Symbol& symbol, const ast::Word* state) {
  if (!placement_.allow_in_tests(syntax.range, "asking for another agent's behavior"))
    return invalid(syntax.range);
  const auto& behavior = symbol.as<Behavior>();
  if (state != nullptr) names_.resolve_member(symbol, *state);
  return make(syntax.range, type(TypeKind::Bool),
              expr::InBehavior{expressions_.value(syntax.operands[0], TypeKind::Entity), &behavior,
                               state != nullptr ? state->text : ""});
}

ExprPtr TestChecker::doing(const ast::Expr& syntax) {
  if (!placement_.allow_in_tests(syntax.word.range, "`doing`")) return invalid(syntax.range);
  ExprPtr agent = expressions_.value(syntax.operands[0], TypeKind::Entity);
  const Symbol* action = names_.resolve(syntax.name->first, DeclarationKind::Action);
  if (action == nullptr) return invalid(syntax.range);
  if (syntax.name->second.is_written())
    error(Code::TypeMismatch, syntax.name->range, "an action has no states");
  return make(syntax.range, type(TypeKind::Bool), expr::Doing{std::move(agent), &action->as<Action>()});
}

ExprPtr TestChecker::extern_value(const ast::Expr& syntax, const Declaration& extern_type) {
  if (!placement_.allow_in_tests(syntax.word.range, "making a value of an extern type") ||
      !calls_.check_count(syntax.word, syntax.operands, 1))
    return invalid(syntax.range);
  expr::BuiltinCall call{Builtin::MakeExtern, {}};
  call.arguments.push_back(expressions_.value(syntax.operands[0], TypeKind::Int));
  return make(syntax.range, types().declared(extern_type), std::move(call));
}

void TestChecker::check_added_node(const Expr& where, const Expr& key) {
  const auto* named = std::get_if<expr::Value>(&where.node);
  const Node* node = named != nullptr ? value_of<const Node*>(named->constant) : nullptr;
  const bool is_extern =
      std::holds_alternative<expr::LevelNodes>(where.node) || (node != nullptr && node->network->is_extern);
  if (!is_extern && !is_error(where.type))
    error(Code::TypeMismatch, where.range, "expected an extern network, or one of its tags or nodes");
  const auto* known = std::get_if<expr::Value>(&key.node);
  if (is_known_below(key, 0) || (known != nullptr && value_of<int32_t>(known->constant) > kMaxNodeKey))
    error(Code::InvalidValue, key.range, "a node's key is from 0 to {}", kMaxNodeKey);
}

// For a call whose first two arguments are an agent and an action. Null after an error.
const Action* TestChecker::action_of_agent(const ast::Expr& syntax, size_t count, ExprPtr& agent) {
  if (!placement_.allow_in_tests(syntax.word.range, quote(syntax.word.text)) ||
      !calls_.check_count(syntax.word, syntax.operands, count))
    return nullptr;
  agent = expressions_.value(syntax.operands[0], TypeKind::Entity);
  const ast::Word* named = calls_.name_argument(syntax.operands[1], "an action");
  const Symbol* action = named != nullptr ? names_.resolve(*named, DeclarationKind::Action) : nullptr;
  return action != nullptr ? &action->as<Action>() : nullptr;
}

ExprPtr TestChecker::starts(const ast::Expr& syntax) {
  ExprPtr agent;
  const Action* action = action_of_agent(syntax, 2, agent);
  if (action == nullptr) return invalid(syntax.range);
  return make(syntax.range, type(TypeKind::Int), expr::Starts{std::move(agent), action});
}

ExprPtr TestChecker::finish(const ast::Expr& syntax) {
  ExprPtr agent;
  const Action* action = action_of_agent(syntax, 3, agent);
  if (action == nullptr) return invalid(syntax.range);
  expr::BuiltinCall call{Builtin::Finish};
  call.arguments.push_back(std::move(agent));
  call.arguments.push_back(
      make(syntax.operands[1].range, type(TypeKind::Int), expr::Value{{int32_t(action->index)}}));
  call.arguments.push_back(expressions_.value(syntax.operands[2], TypeKind::Bool));
  return make(syntax.range, type(TypeKind::Void), std::move(call));
}

}  // namespace bhv::sema
