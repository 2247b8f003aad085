#include "compiler/front/sema/agent_checker.h"

#include <memory>
#include <vector>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/rule_checker.h"
#include "compiler/front/sema/statement_checker.h"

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
  kind.on_patched = statements_.block(*syntax.body);
}

void AgentChecker::check_agent(AgentKind& kind, const ast::Agent& syntax) {
  kind.descriptors = names_.selection(syntax.selection).value_or(std::vector<DescriptorValue>());
  for (const ast::Member& member : syntax.members) {
    if (member.kind == MemberKind::Statement) statements_.add_statement(kind.at_spawn, *member.statement);
  }
  Seen seen;
  for (const ast::Member& member : syntax.members) {
    const Scope scope(scopes());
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
  if (!kind.activity && !syntax.members.empty())
    kind.activity = std::make_unique<Activity>(Activity{kind.range, activity::ManageTasks{}});
}

}  // namespace bhv::sema
