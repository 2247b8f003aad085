// The rules about handles: entities that may be gone, and boards and groups that are never destroyed.
#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/front/model/walker.h"
#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

using namespace sema;

const expr::BuiltinCall* as_call_of(const Expr& expression, Builtin builtin) {
  const auto* call = std::get_if<expr::BuiltinCall>(&expression.node);
  return call != nullptr && call->builtin == builtin ? call : nullptr;
}

// Follows entities from where they come in to `position_of`. It ignores the order in which code runs: a
// holder that is tested anywhere counts as tested everywhere. So it misses some mistakes, but accepts every
// guard.
class EntityFlow : public Walker {
 public:
  explicit EntityFlow(Context& context) : context_(context) {}

  void run() {
    for (const Declaration* each : context_.survey.order()) {
      function_ = each;
      declaration(*each);
    }
    add_tests_in_other_code();
    spread_tests();
    report(spread_origins());
  }

  void variant(const Variant& variant) override {
    variant_ = &variant;
    Walker::variant(variant);
  }

  void rule(const Rule& rule) override {
    add_origins(rule.pattern, rule.head);
    for (size_t i = 0; i < rule.arguments.size(); ++i) {
      if (rule.effect == Effect::GoTo) {
        add_copy(*rule.arguments[i], variant_->states[rule.target].parameters[i].local);
      } else {
        add_test(*rule.arguments[i]);  // the caller may test it
      }
    }
    Walker::rule(rule);
  }

  void handler(const AgentKind::Handler& handler) override {
    add_origins(handler.pattern, handler.range);
    Walker::handler(handler);
  }

  void statement(const Stmt& statement) override {
    if (const auto* declare = std::get_if<stmt::Declare>(&statement.node)) {
      add_copy(*declare->value, declare->local);
    } else if (const auto* assign = std::get_if<stmt::Assign>(&statement.node)) {
      add_copy(*assign->value, holder_of(*assign->target));
    } else if (const auto* result = std::get_if<stmt::Return>(&statement.node)) {
      if (result->value) add_copy(*result->value, function_);
    } else if (const auto* loop = std::get_if<stmt::ForEach>(&statement.node)) {
      if (as_call_of(*loop->source, Builtin::Targets) != nullptr) tested_.insert(target());
    }
    Walker::statement(statement);
  }

  void activity(const Activity& activity) override {
    if (const auto* call = std::get_if<activity::Call>(&activity.node)) {
      for (size_t i = 0; i < call->arguments.size(); ++i) {
        const auto* value = std::get_if<ExprPtr>(&call->arguments[i]);
        if (value == nullptr) continue;
        if (const auto* behavior = std::get_if<const Behavior*>(&call->callee)) {
          for (const Variant& each : original_of(**behavior).variants) add_copy(**value, each.parameters[i]);
        } else if (std::holds_alternative<const Local*>(call->callee)) {
          add_test(**value);
        }
      }
    }
    if (const auto* let = std::get_if<activity::Let>(&activity.node); let != nullptr && let->value)
      add_copy(*let->value, let->local);
    Walker::activity(activity);
  }

  void expression(const Expr& expression) override {
    if (const auto* call = std::get_if<expr::Call>(&expression.node)) {
      const Function& function = original_of(*call->function);
      for (size_t i = 0; i < call->arguments.size(); ++i) {
        // The answer of a query may say whether the entity is there.
        if (function.is_extern && function.result->kind != TypeKind::Void) add_test(*call->arguments[i]);
        add_copy(*call->arguments[i], function.parameters[i].local);
      }
    } else if (const auto* builtin = std::get_if<expr::BuiltinCall>(&expression.node)) {
      add_builtin(*builtin, expression);
    } else if (const auto* binary = std::get_if<expr::Binary>(&expression.node)) {
      add_comparison(*binary->left, *binary->right);
      add_comparison(*binary->right, *binary->left);
    } else if (const auto* entry = std::get_if<expr::MapEntry>(&expression.node)) {
      add_test(*entry->key);
    } else if (const auto* kind = std::get_if<expr::IsKind>(&expression.node)) {
      add_test(*kind->agent);
    } else if (const auto* test = std::get_if<expr::AgentIs>(&expression.node)) {
      add_test(*test->agent);
    } else if (const auto* other = std::get_if<expr::AgentInput>(&expression.node)) {
      add_test(*other->agent);
    } else if (const auto* choice = std::get_if<expr::Conditional>(&expression.node)) {
      // The flow is not followed any further, so a test may come later.
      add_test(*choice->then_value);
      add_test(*choice->else_value);
    } else if (const auto* match = std::get_if<expr::Match>(&expression.node)) {
      for (const Arm<ExprPtr>& arm : match->arms) add_test(*arm.body);
    } else if (const auto* made = std::get_if<expr::Construct>(&expression.node)) {
      for (const ExprPtr& field : made->fields) add_test(*field);
    }
    Walker::expression(expression);
  }

 private:
  // What can hold an entity: a Local, a Variable, a BoardField, the result of a Function, or `target`.
  using Holder = const void*;
  struct Origin {
    Holder holder;
    std::optional<SourceRange> range;  // empty for `target`
  };
  using Links = std::unordered_map<Holder, std::vector<Holder>>;

  Holder target() const { return this; }

  // Null if it is not an entity, or not one that is followed.
  Holder holder_of(const Expr& expression) const {
    if (expression.type->kind != TypeKind::Entity) return nullptr;
    if (const auto* local = std::get_if<expr::LocalRef>(&expression.node)) return local->local;
    if (const auto* named = std::get_if<expr::VariableRef>(&expression.node)) return named->variable;
    if (const auto* field = std::get_if<expr::Field>(&expression.node)) return field->field;
    if (const auto* call = std::get_if<expr::Call>(&expression.node))
      return static_cast<const Declaration*>(&original_of(*call->function));
    return as_call_of(expression, Builtin::Target) != nullptr ? target() : nullptr;
  }

  void add_origins(const MessagePattern& pattern, SourceRange range) {
    for (const Local* field : pattern.fields) {
      if (field != nullptr && field->type->kind == TypeKind::Entity)
        origins_.push_back({field, field->range});
    }
    if (pattern.sender != nullptr) origins_.push_back({pattern.sender, range});
  }

  void add_copy(const Expr& value, Holder to) {
    const Holder from = holder_of(value);
    if (from == nullptr || to == nullptr) return;
    copies_[from].push_back(to);
    sources_[to].push_back(from);
  }

  void add_test(const Expr& value) {
    if (const Holder holder = holder_of(value)) tested_.insert(holder);
  }

  // A despawned entity is not `none`, so that comparison guards only `target`, which is always alive.
  void add_comparison(const Expr& value, const Expr& other) {
    const bool is_none =
        other.type->kind == TypeKind::Entity && std::holds_alternative<expr::Value>(other.node);
    if (!is_none) {
      add_test(value);
    } else if (const Holder holder = holder_of(value)) {
      compared_with_none_.insert(holder);
    }
  }

  void add_builtin(const expr::BuiltinCall& call, const Expr& whole) {
    if (call.builtin == Builtin::Alive || call.builtin == Builtin::NodeOf) add_test(*call.arguments[0]);
    if (call.builtin == Builtin::PositionOf && holder_of(*call.arguments[0]) != nullptr)
      uses_.push_back(&whole);
  }

  void add_tests_in_other_code() {
    const Program& program = context_.program;
    // A target script runs only while there is a target.
    if (context_.is_library() || std::ranges::any_of(program.scripts, &Script::is_target_script))
      tested_.insert(target());
    if (!context_.is_library()) return;
    for (const Variable& variable : program.variables) {
      if (!variable.is_private) tested_.insert(&variable);
    }
    for (const Board& board : program.boards) {
      for (const BoardField& field : board.fields) {
        if (!board.is_private) tested_.insert(&field);
      }
    }
  }

  // A test of a copy also guards the original.
  void spread_tests() {
    for (std::unordered_set<Holder>* set : {&tested_, &compared_with_none_}) {
      for (std::vector<Holder> waiting(set->begin(), set->end()); !waiting.empty();) {
        const Holder copy = waiting.back();
        waiting.pop_back();
        for (const Holder source : sources_[copy]) {
          if (set->insert(source).second) waiting.push_back(source);
        }
      }
    }
    if (!compared_with_none_.contains(target())) origins_.push_back({target(), std::nullopt});
  }

  // Gives each holder that an untested entity reaches, with where the entity came in.
  std::unordered_map<Holder, const Origin*> spread_origins() {
    std::unordered_map<Holder, const Origin*> reached;
    for (const Origin& origin : origins_) {
      for (std::vector<Holder> waiting{origin.holder}; !waiting.empty();) {
        const Holder holder = waiting.back();
        waiting.pop_back();
        if (tested_.contains(holder) || !reached.emplace(holder, &origin).second) continue;
        waiting.insert(waiting.end(), copies_[holder].begin(), copies_[holder].end());
      }
    }
    return reached;
  }

  void report(const std::unordered_map<Holder, const Origin*>& reached) {
    for (const Expr* use : uses_) {
      const Expr& entity = *as_call_of(*use, Builtin::PositionOf)->arguments[0];
      const auto found = reached.find(holder_of(entity));
      if (found == reached.end()) continue;
      const std::string name = context_.quoted(entity.range);
      Finding& finding = context_.warn(Code::UncheckedEntity, use->range,
                                       "{} may be gone, and then `position_of` stops this agent", name);
      if (const std::optional<SourceRange>& origin = found->second->range) {
        finding.note(*origin, "it comes with this message, and may be despawned before the message arrives");
      } else {
        finding.note("`target` is `none` while the agent has no target that is alive");
      }
      finding.with_help(fmt::format("test {} with `alive` first", name));
    }
  }

  Context& context_;
  const Declaration* function_ = nullptr;  // whose code is being visited
  const Variant* variant_ = nullptr;
  std::vector<Origin> origins_;
  Links copies_;
  Links sources_;
  std::unordered_set<Holder> tested_;
  std::unordered_set<Holder> compared_with_none_;
  std::vector<const Expr*> uses_;
};

// Compares the types that `new` makes with the types that something may destroy.
class CreationFinder : public Walker {
 public:
  explicit CreationFinder(Context& context) : context_(context) {}

  void run() {
    const Program& program = context_.program;
    for (const Declaration* each : context_.survey.order()) declaration(*each);
    // The game can destroy what the program passes to it.
    for (const Action& action : program.actions) add_passed(action.parameters);
    for (const Function& function : program.functions) {
      if (function.is_extern) add_passed(function.parameters);
    }
    for (const Message& message : program.messages) {
      if (is_listed(message)) add_passed(message.fields);
    }
    for (const Variable& variable : program.variables) {
      if (is_listed(variable)) add_passed(variable.type);
    }
    for (const Expr* creation : creations_) check(*creation);
  }

  void expression(const Expr& expression) override {
    if (const auto* destroy = as_call_of(expression, Builtin::Destroy))
      destroyed_.insert(destroy->arguments[0]->type);
    if (as_call_of(expression, Builtin::NewBoard) != nullptr ||
        as_call_of(expression, Builtin::NewGroup) != nullptr)
      creations_.push_back(&expression);
    Walker::expression(expression);
  }

 private:
  bool is_listed(const Declaration& declaration) const {
    return context_.has_game_list() && context_.may_game_use(declaration);
  }

  void add_passed(const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters) add_passed(parameter.local->type);
  }

  void add_passed(const Type* type) {
    if (!destroyed_.insert(type).second) return;
    if (type->kind == TypeKind::BoundedList) add_passed(type->element);
    for (const Type::Field& field : type->fields) add_passed(field.type);
    for (const Type::Case& each : type->cases) {
      for (const Type::Field& field : each.fields) add_passed(field.type);
    }
  }

  void check(const Expr& creation) {
    const Declaration* board = creation.type->declaration;
    const bool may_be_destroyed_elsewhere =
        board != nullptr ? !context_.are_all_uses_known(*board) || is_listed(*board) : context_.is_library();
    if (destroyed_.contains(creation.type) || may_be_destroyed_elsewhere) return;
    context_
        .warn(Code::NeverDestroyed, creation.range, "nothing destroys the {} that this makes",
              board != nullptr ? "board" : "group")
        .note("it stays in the world and in every save, even after the agent that made it is despawned")
        .with_help(board != nullptr
                       ? "call `destroy` when it is no longer needed; if the game does that, list "
                         "the board under `game-uses` in bhv.toml"
                       : "call `destroy` when it is no longer needed");
  }

  Context& context_;
  std::vector<const Expr*> creations_;
  std::set<const Type*> destroyed_;
};

}  // namespace

void check_handles(Context& context) {
  EntityFlow(context).run();
  CreationFinder(context).run();
}

}  // namespace bhv::lint
