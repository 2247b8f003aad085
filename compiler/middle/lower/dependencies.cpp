#include "compiler/middle/lower/dependencies.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/front/model/visit.h"
#include "compiler/front/model/walker.h"

namespace bhv::lower {
namespace {

namespace expr = sema::expr;
namespace stmt = sema::stmt;
using sema::Builtin;

// Only their addresses matter.
constexpr char kGroups = 'g';
constexpr char kTargets = 't';
constexpr char kTheGame = 'e';

template <class... Nodes>
bool is_one_of(const auto& whole) {
  return (std::holds_alternative<Nodes>(whole.node) || ...);
}

bool is_log(const sema::Stmt& statement) {
  const auto* evaluation = std::get_if<stmt::Evaluate>(&statement.node);
  const auto* call =
      evaluation != nullptr ? std::get_if<expr::BuiltinCall>(&evaluation->call->node) : nullptr;
  return call != nullptr && call->builtin == Builtin::Log;
}

// Whatever is not listed here as timeless is taken to depend on the time.
class Finder : public sema::Walker {
 public:
  // Without recursion, since a chain of calls can be long.
  Dependencies finish() {
    is_in_function_ = true;
    found_.own_values = found_.values;
    while (!unvisited_.empty()) {
      const sema::Function& function = *unvisited_.back();
      unvisited_.pop_back();
      for (const sema::Stmt& each : function.body) add(each);
    }
    return std::move(found_);
  }

  void add(const sema::Expr& whole) {
    whole_ = &whole;
    found_.texts.push_back(whole.range);
    expression(whole);
  }

  void add(const sema::Stmt& whole) {
    if (!is_log(whole)) found_.texts.push_back(whole.range);
    statement(whole);
  }

  void expression(const sema::Expr& node) override {
    if (const auto* value = std::get_if<expr::Value>(&node.node)) {
      add_value(value->constant);

    } else if (const auto* local = std::get_if<expr::LocalRef>(&node.node)) {
      if (!is_in_function_ && !local->local->is_mutable) found_.locals.push_back(local->local);
      found_.is_timeless &= is_in_function_ || !local->local->is_mutable;
    } else if (const auto* call = std::get_if<expr::Call>(&node.node)) {
      add_call(*call->function);
    } else if (const auto* builtin = std::get_if<expr::BuiltinCall>(&node.node)) {
      add_builtin(builtin->builtin);
    } else {
      found_.is_timeless &=
          is_one_of<expr::Unary, expr::Binary, expr::Conditional, expr::Construct, expr::MakeList,
                    expr::ConvertList, expr::Match, expr::RecordField, expr::ListElement>(node);
    }
    // The handle of a group may be timeless, but its members are not.
    found_.is_timeless &= node.type->kind != sema::TypeKind::Group || &node == whole_;
    Walker::expression(node);
  }

  void statement(const sema::Stmt& node) override {
    if (is_log(node)) {
      found_.is_timeless = false;
      return;
    }
    if (const auto* assign = std::get_if<stmt::Assign>(&node.node)) add_change(*assign->target);
    if (const auto* remove = std::get_if<stmt::Remove>(&node.node)) add_change(*remove->entry);
    if (const auto* insert = std::get_if<stmt::Insert>(&node.node)) add_change(*insert->list);
    if (const auto* clear = std::get_if<stmt::ClearCooldown>(&node.node))
      found_.changes.insert(clear->cooldown);
    if (const auto* clear = std::get_if<stmt::Clear>(&node.node)) add_change(*clear->list);
    found_.is_timeless &=
        is_one_of<stmt::Declare, stmt::Assign, stmt::If, stmt::Match, stmt::Insert, stmt::Remove, stmt::Clear,
                  stmt::ForRange, stmt::ForEach, stmt::Break, stmt::Continue, stmt::Return>(node);
    Walker::statement(node);
  }

 private:
  // The others are known by their names in the text.
  void add_value(const sema::Constant& constant) {
    if (const auto* number = std::get_if<int32_t>(&constant.value))
      found_.values += fmt::format("{} ", *number);
    if (const auto* number = std::get_if<float>(&constant.value))
      found_.values += fmt::format("{} ", *number);
    if (const auto* truth = std::get_if<bool>(&constant.value)) found_.values += *truth ? "1 " : "0 ";
    if (const auto* time = std::get_if<sema::Duration>(&constant.value))
      found_.values += fmt::format("{} ", time->micros);
    if (const auto* text = std::get_if<std::string>(&constant.value)) found_.values += *text + " ";
    if (const auto* parts = std::get_if<std::vector<sema::Constant>>(&constant.value)) {
      found_.values += fmt::format("[{} ", parts->size());
      for (const sema::Constant& part : *parts) add_value(part);
    }
  }

  void add_call(const sema::Function& function) {
    found_.calls_functions = true;
    found_.is_timeless &= !function.is_extern;
    if (function.is_extern && function.result->kind == sema::TypeKind::Void) found_.changes.insert(&kTheGame);
    // The agent's descriptors choose among variants.
    found_.is_timeless &= function.next == nullptr;
    for (const sema::Function* each = &function; each != nullptr && functions_.insert(each).second;
         each = each->next)
      unvisited_.push_back(each);
  }

  void add_builtin(Builtin builtin) {
    // The built-ins for numbers and vectors come first.
    found_.is_timeless &=
        builtin <= Builtin::Normalize || builtin == Builtin::Len || builtin == Builtin::Capacity;
    if (builtin == Builtin::Join || builtin == Builtin::Leave) found_.changes.insert(&kGroups);
    if (builtin == Builtin::AddTarget || builtin == Builtin::RemoveTarget) found_.changes.insert(&kTargets);
  }

  void add_change(const sema::Expr& target) {
    if (const auto* part = std::get_if<expr::RecordField>(&target.node)) return add_change(*part->record);
    if (const auto* part = std::get_if<expr::ListElement>(&target.node)) return add_change(*part->list);
    if (const auto* entry = std::get_if<expr::MapEntry>(&target.node)) return add_change(*entry->map);
    if (const auto* field = std::get_if<expr::Field>(&target.node)) found_.changes.insert(field->field);
    if (const auto* each = std::get_if<expr::VariableRef>(&target.node))
      found_.changes.insert(each->variable);
    if (const auto* each = std::get_if<expr::LocalRef>(&target.node); each != nullptr && !is_in_function_)
      found_.changes.insert(each->local);
  }

  Dependencies found_;
  const sema::Expr* whole_ = nullptr;
  std::set<const sema::Function*> functions_;
  std::vector<const sema::Function*> unvisited_;
  bool is_in_function_ = false;
};

}  // namespace

Dependencies dependencies_of(const sema::Expr& expression) {
  Finder finder;
  finder.add(expression);
  return finder.finish();
}

Dependencies dependencies_of(const sema::Stmt& statement) {
  Finder finder;
  finder.add(statement);
  return finder.finish();
}

}  // namespace bhv::lower
