// Builds declarations and their members.
#include <algorithm>
#include <map>

#include "compiler/front/syntax/tree_builder.h"

namespace bhv::syntax {

using MemberKind = ast::Member::Kind;
using Trigger = ast::Rule::Trigger;

ast::Word TreeBuilder::declared(Parser::DeclaredNameContext* context) {
  declared_names_.push_back(context);
  return word(context->start);
}

std::vector<ast::Rename> TreeBuilder::take_renames() {
  const std::vector<Parser::DeclaredNameContext*> all = std::exchange(declared_names_, {});
  if (std::ranges::all_of(all, [](const auto* each) { return each->oldNames.empty(); })) return {};
  // Names of one sort are declared by one rule of the grammar. Parameters count as locals.
  const auto sort_of = [](const Parser::DeclaredNameContext* name) {
    const size_t rule = dynamic_cast<const antlr4::RuleContext&>(*name->parent).getRuleIndex();
    return rule == Parser::RuleParameter || rule == Parser::RulePart ? size_t{Parser::RuleLocalDeclaration}
                                                                     : rule;
  };
  std::map<std::pair<size_t, std::string_view>, const antlr4::Token*> in_use;
  for (const auto* each : all) in_use.emplace(std::pair(sort_of(each), token(each->start).text), each->start);
  std::vector<ast::Rename> renames;
  for (const auto* each : all) {
    if (each->oldNames.empty()) continue;
    ast::Rename& rename = renames.emplace_back(ast::Rename{word(each->start), words(each->oldNames)});
    for (const ast::Word& old : rename.old_names) {
      if (const auto rival = in_use.find({sort_of(each), old.text}); rival != in_use.end())
        rename.rival = word(rival->second);
    }
  }
  return renames;
}

ast::Declaration TreeBuilder::declaration(Parser::DeclarationContext* context) {
  ast::Declaration result{.range = range(context), .is_private = context->isPrivate != nullptr};
  const auto named = [&](Parser::DeclaredNameContext* name, auto node) {
    result.name = declared(name);
    result.node = std::move(node);
  };
  declared_names_.clear();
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
    named(it->declaredName(), data(it));
  } else if (auto* it = context->enumDeclaration()) {
    ast::Enum node;
    for (auto* each : it->members) {
      node.members.push_back({declared(each->declaredName())});
      if (auto* fields = each->parameters()) node.members.back().fields = parameters(fields->items);
    }
    named(it->declaredName(), std::move(node));
  } else if (auto* it = context->structDeclaration()) {
    named(it->declaredName(), ast::Struct{parameters(it->fields()->items)});
  } else if (auto* it = context->externDeclaration(); it != nullptr && it->parameters() == nullptr) {
    named(it->declaredName(), ast::ExternType{});
  } else if (it != nullptr) {
    named(it->declaredName(), function(it->parameters(), it->typeName(), nullptr));
  } else if (auto* it = context->functionDeclaration()) {
    ast::Function node = function(it->parameters(), it->typeName(), it->block());
    node.selection = selection(it->selection());
    named(it->declaredName(), std::move(node));
  } else if (auto* it = context->actionDeclaration()) {
    named(it->declaredName(),
          ast::Action{parameters(it->parameters()->items), boxed(it->expression()), outcome(it->outcome())});
  } else if (auto* it = context->messageDeclaration()) {
    ast::Message message{.is_queued = it->isQueued != nullptr};
    if (auto* fields = it->parameters()) message.fields = parameters(fields->items);
    named(it->declaredName(), std::move(message));
  } else if (auto* it = context->groupDeclaration()) {
    named(it->declaredName(), ast::Group{});
  } else if (auto* it = context->cooldownDeclaration()) {
    named(it->declaredName(), ast::Cooldown{});
  } else if (auto* it = context->boardDeclaration()) {
    named(it->declaredName(), ast::Board{parameters(it->fields()->items)});
  } else if (auto* it = context->descriptorDeclaration()) {
    named(it->declaredName(), ast::Descriptor{descriptor_values(it->descriptorValues())});
  } else if (auto* it = context->networkDeclaration()) {
    named(it->declaredName(), network(it));
  } else if (auto* it = context->behaviorDeclaration()) {
    named(it->declaredName(), behavior(it));
  } else if (auto* it = context->tasksDeclaration()) {
    named(it->declaredName(), ast::Tasks{task_list(it->taskList())});
  } else if (auto* it = context->personalityDeclaration()) {
    named(it->declaredName(), personality(it));
  } else if (auto* it = context->scriptDeclaration()) {
    named(it->title, script(it));
  } else if (auto* it = context->traitDeclaration()) {
    named(it->declaredName(), ast::Trait{members(it->agentBody())});
  } else if (auto* it = context->agentDeclaration()) {
    named(it->declaredName(), agent(it));
  }
  result.renames = take_renames();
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
    result.push_back({declared(it->declaredName()), type(it->typeName()), boxed(it->expression())});
  return result;
}

ast::Outcome TreeBuilder::outcome(Parser::OutcomeContext* context) {
  ast::Outcome built;
  if (context != nullptr && context->result != nullptr) built.result = type(context->result);
  if (context != nullptr && context->reason != nullptr) built.reason = type(context->reason);
  return built;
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
    result.push_back({declared(value->declaredName()), descriptor_values(value->descriptorValues())});
  return result;
}

ast::Network TreeBuilder::network(Parser::NetworkDeclarationContext* context) {
  ast::Network result{.is_extern = context->isExtern != nullptr};
  for (auto* item : context->items) {
    if (item->keyword != nullptr && token(item->keyword).is("tag")) {
      result.tags.push_back(declared(item->declaredName()));
    } else if (item->keyword != nullptr) {
      ast::Network::Node& node =
          result.nodes.emplace_back(ast::Network::Node{.name = declared(item->declaredName())});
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
  result.outcome = outcome(context->outcome());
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

ast::Member TreeBuilder::every(Parser::EveryContext* context) {
  return {.kind = MemberKind::Every,
          .range = range(context),
          .keyword = word(context->start),
          .value = boxed(context->expression()),
          .body = block(context->block())};
}

ast::Member TreeBuilder::member(Parser::BehaviorMemberContext* context) {
  if (auto* periodic = context->every()) return every(periodic);
  ast::Member result{.range = range(context), .keyword = word(context->start)};
  if (auto* written = context->behaviorRule()) {
    result.kind = MemberKind::Rule;
    result.rule = std::make_unique<ast::Rule>(rule(written));
  } else if (context->keyword == nullptr) {
    result.statement = std::make_unique<ast::Stmt>(local(context->localDeclaration()));
  } else if (result.keyword.text == "state") {
    result.kind = MemberKind::State;
    result.name = declared(context->declaredName());
    if (auto* inputs = context->parameters()) result.parameters = parameters(inputs->items);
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
  ast::Rule result{.head = range(context), .trigger = Trigger::On, .event = word(context->events[0])};
  if (context->events.size() > 1) result.second_event = word(context->events[1]);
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
    result.arguments = arguments(transition->arguments());
    body = transition->block();
  }
  if (body != nullptr) result.body = block(body);
  if (auto* handler = context->activity()) result.handler = std::make_unique<ast::Expr>(expr(handler));
  return result;
}

ast::Agent TreeBuilder::agent(Parser::AgentDeclarationContext* context) {
  auto* inputs = context->parameters();
  return {inputs != nullptr ? parameters(inputs->items) : std::vector<ast::Parameter>(),
          words(context->traits), selection(context->selection()), members(context->agentBody())};
}

std::vector<ast::Member> TreeBuilder::members(Parser::AgentBodyContext* context) {
  const Nesting nesting(*this, 1, context);
  std::vector<ast::Member> result;
  result.reserve(context->members.size());
  for (auto* item : context->members) result.push_back(member(item));
  return result;
}

ast::Member TreeBuilder::member(Parser::AgentMemberContext* context) {
  if (auto* periodic = context->every()) return every(periodic);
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
    result.kind = MemberKind::Mailbox;
    result.value = boxed(context->expression());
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
