#include "compiler/front/sema/agent_checker.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/rule_checker.h"
#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/type_checker.h"

namespace bhv::sema {

using MemberKind = ast::Member::Kind;

void AgentChecker::check_on_patched(AgentKind& kind, const ast::Member& member, Seen& seen) {
  const ast::Rule& syntax = *member.rule;
  names_.mention_builtin(syntax.event);
  if (const auto [first, is_new] = seen.try_emplace(syntax.event.text, syntax.head); !is_new)
    error(Code::Duplicate, syntax.head, "an agent has only one `on patched`")
        .note(first->second, "the first is here");
  if (syntax.bindings || syntax.second_event.is_written() || syntax.condition)
    error(Code::Misplaced, syntax.head, "`on patched` has no fields and no `when`");
  for (Stmt& statement : statements_.block(*syntax.body)) kind.on_patched.push_back(std::move(statement));
}

void AgentChecker::check_signature(Symbol& symbol) {
  auto& kind = symbol.as<AgentKind>();
  const auto& syntax = std::get<ast::Agent>(symbol.syntax->node);
  kind.parameters = written_types_.parameters(syntax.parameters);
  written_types_.limit_total_size(kind.parameters);
  Seen seen;
  for (const ast::Word& name : syntax.traits) {
    if (!names_.is_first(seen, name, "this kind")) continue;
    const Symbol* trait = traits_[&kind].emplace_back(names_.resolve(name, DeclarationKind::Trait));
    if (trait != nullptr) trait->as<Trait>().kinds.push_back(&kind);
  }
}

void AgentChecker::check_agent(AgentKind& kind, const ast::Agent& syntax) {
  kind.descriptors = names_.selection(syntax.selection).value_or(std::vector<DescriptorValue>());
  std::vector<Body> bodies;
  for (const Symbol* trait : traits_[&kind]) {
    if (trait != nullptr && !trait->is_incomplete) {
      bodies.emplace_back(std::get<ast::Trait>(trait->syntax->node).members);
    } else {
      enclosing().may_lack_locals = true;
    }
  }
  bodies.emplace_back(syntax.members);
  for (const Parameter& parameter : kind.parameters) scopes().bind(parameter.local);
  check_bodies(kind, bodies);
  if (!kind.activity && !std::ranges::all_of(bodies, &Body::empty))
    kind.activity = std::make_unique<Activity>(Activity{kind.range, activity::ManageTasks{}});
}

// Such a trait may use the parameters and locals of the kinds that will have it.
void AgentChecker::check_trait(const Trait& trait, const ast::Trait& syntax) {
  if (!trait.kinds.empty()) return;
  enclosing().is_discarded = enclosing().may_lack_locals = true;
  AgentKind nobody;
  const Body body = syntax.members;
  check_bodies(nobody, {&body, 1});
}

void AgentChecker::check_bodies(AgentKind& kind, std::span<const Body> bodies) {
  const ast::Member* last_activity = nullptr;
  for (const Body body : bodies) {
    for (const ast::Member& member : body) {
      if (member.kind == MemberKind::Statement) statements_.add_statement(kind.at_spawn, *member.statement);
      if (member.kind == MemberKind::Do) last_activity = &member;
    }
  }
  for (const Body body : bodies) {
    Seen seen;
    for (const ast::Member& member : body) {
      const Scope scope(scopes());
      enclosing().is_discarded |= member.kind == MemberKind::Do && &member != last_activity;
      check_member(kind, member, seen);
    }
  }
}

// A later `do` or `mailbox` replaces that of a trait.
void AgentChecker::check_member(AgentKind& kind, const ast::Member& member, Seen& seen) {
  if (member.kind == MemberKind::Rule && rules_.names_patch(*member.rule)) {
    check_on_patched(kind, member, seen);
  } else if (member.kind == MemberKind::Rule) {
    AgentKind::Handler& handler = kind.handlers.emplace_back(AgentKind::Handler{.range = member.range});
    rules_.bind_message(handler.pattern, *member.rule);
    if (member.rule->condition)
      handler.condition = expressions_.value(*member.rule->condition, TypeKind::Bool);
    handler.body = statements_.block(*member.rule->body);
  } else if (member.kind == MemberKind::Every) {
    kind.every.push_back(rules_.every(member));
  } else if (member.kind == MemberKind::Mailbox) {
    rules_.check_only(seen, member, "an agent");
    const int32_t size = value_of<int32_t>(
        expressions_.constant(*member.value, type(TypeKind::Int)).value_or(Constant{int32_t{1}}));
    if (size < 1 || size > kMaxMailbox)
      error(Code::InvalidValue, member.value->range, "a mailbox holds from 1 to {} messages", kMaxMailbox);
    kind.mailbox = uint32_t(size);
  } else if (member.kind == MemberKind::Do) {
    rules_.check_only(seen, member, "an agent");
    kind.activity = activities_.activity(*member.value);
    kind.runs_once = member.is_once;
  }
}

}  // namespace bhv::sema
