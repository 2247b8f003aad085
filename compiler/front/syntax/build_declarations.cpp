// Builds declarations and their members.
#include "compiler/front/syntax/tree_builder.h"

namespace bhv::syntax {

using MemberKind = ast::Member::Kind;
using Trigger = ast::Rule::Trigger;

ast::Declaration TreeBuilder::declaration(Parser::DeclarationContext* context) {
  ast::Declaration result{.range = range(context), .is_private = context->isPrivate != nullptr};
  const auto named = [&](Parser::NameContext* name, auto node) {
    result.name = word(name);
    result.node = std::move(node);
  };
  is_in_test_ = context->testDeclaration() != nullptr;
  if (is_in_test_) {
    auto* test = context->testDeclaration();
    result.node = ast::Test{string(test->title).word, block(test->block())};
  } else if (auto* it = context->importDeclaration()) {
    ast::Import imported = import(it);
    if (imported.path.range.end == 0) return {.range = result.range, .node = ast::Unparsed{"import"}};
    result.node = std::move(imported);
  } else if (auto* it = context->precedenceDeclaration()) {
    result.node = ast::Precedence{words(it->names)};
  } else if (auto* it = context->dataDeclaration()) {
    named(it->name(), data(it));
  } else if (auto* it = context->enumDeclaration()) {
    named(it->name(0), ast::Enum{words(it->members)});
  } else if (auto* it = context->externDeclaration(); it != nullptr && it->parameters() == nullptr) {
    named(it->name(), ast::ExternType{});
  } else if (it != nullptr) {
    named(it->name(), function(it->parameters(), it->typeName(), nullptr));
  } else if (auto* it = context->functionDeclaration()) {
    named(it->name(), function(it->parameters(), it->typeName(), it->block()));
  } else if (auto* it = context->actionDeclaration()) {
    named(it->name(), ast::Action{parameters(it->parameters()->items), boxed(it->expression())});
  } else if (auto* it = context->messageDeclaration()) {
    ast::Message message{.is_queued = it->isQueued != nullptr};
    if (auto* fields = it->parameters()) message.fields = parameters(fields->items);
    named(it->name(), std::move(message));
  } else if (auto* it = context->groupDeclaration()) {
    named(it->name(), ast::Group{});
  } else if (auto* it = context->boardDeclaration()) {
    named(it->name(), ast::Board{parameters(it->fields)});
  } else if (auto* it = context->descriptorDeclaration()) {
    named(it->name(), ast::Descriptor{descriptor_values(it->descriptorValues())});
  } else if (auto* it = context->networkDeclaration()) {
    named(it->name(), network(it));
  } else if (auto* it = context->behaviorDeclaration()) {
    named(it->name(), behavior(it));
  } else if (auto* it = context->tasksDeclaration()) {
    named(it->name(), ast::Tasks{task_list(it->taskList())});
  } else if (auto* it = context->personalityDeclaration()) {
    named(it->name(), personality(it));
  } else if (auto* it = context->scriptDeclaration()) {
    named(it->title, script(it));
  } else if (auto* it = context->agentDeclaration()) {
    named(it->name(), agent(it));
  }
  return result;
}

// Without a range if its string is wrong.
ast::Import TreeBuilder::import(Parser::ImportDeclarationContext* context) {
  if (context->path != nullptr) return {.path = string(context->path).word};
  ast::Import result{.is_module = true, .path = {.range = range(context->parts[0]->start, context->stop)}};
  for (const auto* part : context->parts) {
    if (result.path.is_written()) result.path.text += '.';
    result.path.text += token(part->start).text;
  }
  return result;
}

ast::Data TreeBuilder::data(Parser::DataDeclarationContext* context) {
  ast::Data result{.value = boxed(context->expression())};
  const Token& keyword = token(context->keyword);
  if (keyword.is("input")) result.kind = ast::Data::Kind::Input;
  if (keyword.is("var")) result.kind = ast::Data::Kind::Var;
  if (keyword.is("drive")) result.kind = ast::Data::Kind::Drive;
  if (auto* stated = context->typeName()) result.type = type(stated);
  return result;
}

std::vector<ast::Parameter> TreeBuilder::parameters(const std::vector<Parser::ParameterContext*>& contexts) {
  std::vector<ast::Parameter> result;
  result.reserve(contexts.size());
  for (auto* it : contexts)
    result.push_back({word(it->name()), type(it->typeName()), boxed(it->expression())});
  return result;
}

ast::Function TreeBuilder::function(Parser::ParametersContext* inputs, Parser::TypeNameContext* result,
                                    Parser::BlockContext* body) {
  ast::Function built{.parameters = parameters(inputs->items)};
  if (result != nullptr) built.result = type(result);
  if (body != nullptr) built.body = block(body);
  return built;
}

std::vector<ast::QualifiedName> TreeBuilder::selection(Parser::SelectionContext* context) const {
  std::vector<ast::QualifiedName> result;
  if (context == nullptr) return result;
  result.reserve(context->values.size());
  for (auto* value : context->values) result.push_back(qualified_name(value));
  return result;
}

std::vector<ast::Descriptor::Value> TreeBuilder::descriptor_values(Parser::DescriptorValuesContext* context) {
  std::vector<ast::Descriptor::Value> result;
  if (context == nullptr) return result;
  const Nesting nesting(*this, 1, context);
  result.reserve(context->values.size());
  for (auto* value : context->values)
    result.push_back({word(value->start), descriptor_values(value->descriptorValues())});
  return result;
}

ast::Network TreeBuilder::network(Parser::NetworkDeclarationContext* context) {
  ast::Network result;
  for (auto* item : context->items) {
    if (item->links.empty()) {
      ast::Network::Node& node = result.nodes.emplace_back(ast::Network::Node{.name = word(item->nodes[0])});
      for (auto* coordinate : item->coordinates) node.coordinates.push_back(expr(coordinate));
    }
    for (size_t i = 0; i < item->links.size(); ++i) {
      result.links.push_back(
          {word(item->nodes[i]), word(item->nodes[i + 1]), token(item->links[i]->start).is("->")});
    }
  }
  return result;
}

// ---- Behaviors and agents

ast::Behavior TreeBuilder::behavior(Parser::BehaviorDeclarationContext* context) {
  ast::Behavior result{parameters(context->parameters()->items), selection(context->selection())};
  if (auto* body = context->behaviorBody()) {
    result.members = members(body);
  } else {
    result.activity = std::make_unique<ast::Expr>(expr(context->activity()));
  }
  return result;
}

std::vector<ast::Member> TreeBuilder::members(Parser::BehaviorBodyContext* context) {
  const Nesting nesting(*this, 1, context);
  std::vector<ast::Member> result;
  result.reserve(context->members.size());
  for (auto* item : context->members) result.push_back(member(item));
  return result;
}

ast::Member TreeBuilder::member(Parser::BehaviorMemberContext* context) {
  ast::Member result{.range = range(context), .keyword = word(context->start)};
  if (auto* written = context->behaviorRule()) {
    result.kind = MemberKind::Rule;
    result.rule = std::make_unique<ast::Rule>(rule(written));
  } else if (context->keyword == nullptr) {
    result.statement = std::make_unique<ast::Stmt>(local(context->localDeclaration()));
  } else if (result.keyword.text == "state") {
    result.kind = MemberKind::State;
    result.name = word(context->name());
    result.members = members(context->behaviorBody());
  } else if (result.keyword.text == "do") {
    result.kind = MemberKind::Do;
    result.is_once = context->isOnce != nullptr;
    result.value = std::make_unique<ast::Expr>(expr(context->activity()));
  } else {
    result.kind = result.keyword.text == "enter" ? MemberKind::Enter : MemberKind::Exit;
    result.body = block(context->block());
  }
  return result;
}

ast::Rule TreeBuilder::message_rule(Parser::MessageTriggerContext* context) {
  ast::Rule result{.head = range(context), .trigger = Trigger::On, .event = word(context->name())};
  if (auto* bindings = context->bindings()) result.bindings = words(bindings->names);
  if (auto* guard = context->guard()) result.condition = boxed(guard->expression());
  return result;
}

ast::Rule TreeBuilder::rule(Parser::BehaviorRuleContext* context) {
  ast::Rule result;
  const antlr4::Token* head_end = context->keyword;
  if (auto* trigger = context->messageTrigger()) {
    result = message_rule(trigger);
    head_end = trigger->stop;
  } else if (auto* delay = context->expression()) {
    result.trigger = Trigger::After;
    result.delay = boxed(delay);
    head_end = delay->stop;
  } else if (context->guard() == nullptr) {
    result.trigger = Trigger::Else;
  }
  if (auto* guard = context->guard()) {
    result.condition = boxed(guard->expression());
    head_end = guard->stop;
  }
  result.head = range(context->start, head_end);
  result.urgent = word(context->isUrgent);
  result.once = word(context->isOnce);
  auto* body = context->block();
  if (auto* transition = context->transition()) {
    result.target = word(transition->name());
    body = transition->block();
  }
  if (body != nullptr) result.body = block(body);
  if (auto* handler = context->activity()) result.handler = std::make_unique<ast::Expr>(expr(handler));
  return result;
}

ast::Agent TreeBuilder::agent(Parser::AgentDeclarationContext* context) {
  const Nesting nesting(*this, 1, context);
  ast::Agent result{.selection = selection(context->selection())};
  for (auto* item : context->members) result.members.push_back(member(item));
  return result;
}

ast::Member TreeBuilder::member(Parser::AgentMemberContext* context) {
  ast::Member result{.range = range(context), .keyword = word(context->start)};
  if (auto* trigger = context->messageTrigger()) {
    result.kind = MemberKind::Rule;
    result.rule = std::make_unique<ast::Rule>(message_rule(trigger));
    result.rule->body = block(context->block());
  } else if (context->keyword == nullptr) {
    result.statement = std::make_unique<ast::Stmt>(statement(context->statement()));
  } else if (result.keyword.text == "do") {
    result.kind = MemberKind::Do;
    result.is_once = context->isOnce != nullptr;
    result.value = std::make_unique<ast::Expr>(expr(context->activity()));
  } else {
    result.kind = result.keyword.text == "every" ? MemberKind::Every : MemberKind::Mailbox;
    result.value = boxed(context->expression());
    if (auto* body = context->block()) result.body = block(body);
  }
  return result;
}

// ---- Personalities and scripts

ast::EntryList TreeBuilder::entry_list(Parser::EntryListContext* context) {
  const Nesting nesting(*this, 1, context);
  if (auto* list = context->taskList()) return task_list(list);
  return task(context->task());
}

ast::Personality TreeBuilder::personality(Parser::PersonalityDeclarationContext* context) {
  ast::Personality result;
  for (auto* axis : context->axes) {
    ast::Personality::Axis& added =
        result.axes.emplace_back(ast::Personality::Axis{.name = word(axis->start)});
    if (axis->from == nullptr) continue;
    added.from = std::make_unique<ast::Expr>(expr(axis->from));
    added.to = std::make_unique<ast::Expr>(expr(axis->to));
  }
  for (auto* entry : context->entries) {
    std::vector<ast::Personality::Level> levels;
    levels.reserve(entry->levels.size());
    for (const auto* level : entry->levels) levels.push_back({word(level->start), word(level->band)});
    const SourceRange head = range(entry->start, levels.empty() ? entry->start : entry->levels.back()->stop);
    result.entries.push_back({head, std::move(levels), entry_list(entry->entryList())});
  }
  return result;
}

ast::Script TreeBuilder::script(Parser::ScriptDeclarationContext* context) {
  ast::Script result{.is_target_script = token(context->kind).is("target"),
                     .network = word(context->network)};
  for (auto* entry : context->entries) {
    std::vector<ast::QualifiedName> nodes;
    nodes.reserve(entry->nodes.size());
    for (auto* node : entry->nodes) nodes.push_back(qualified_name(node));
    result.entries.push_back(
        {range(entry->start, entry->nodes.back()->stop), std::move(nodes), entry_list(entry->entryList())});
  }
  return result;
}

}  // namespace bhv::syntax
