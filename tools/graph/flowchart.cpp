// A behavior as a flowchart.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/visit.h"
#include "tools/graph/describe.h"

namespace bhv::graph {
namespace {

namespace act = sema::activity;
using sema::Effect;
using sema::Trigger;

// Judges by the form of the activity alone, so any call may end either way.
bool may_end_in(const sema::Activity& activity, Trigger result) {
  using sema::OneOf;
  const bool is_success = result == Trigger::Success;
  const auto may = [&](const sema::ActivityPtr& part) { return may_end_in(*part, result); };
  return std::visit(
      sema::Overloaded{
          [](const OneOf<act::Invalid, act::Call, act::Tasks, act::Check, act::Pick> auto&) { return true; },
          [](const OneOf<act::Loop, act::ManageTasks> auto&) { return false; },
          [&](const OneOf<act::Wait, act::Until, act::Run> auto&) { return is_success; },
          [&](const OneOf<act::Atomic, act::Spread> auto& around) { return may(around.body); },
          [&](const OneOf<act::Cooldown, act::While> auto& guarded) {
            return !is_success || may(guarded.body);
          },
          [&](const act::If& choice) {
            return may(choice.then_part) || (choice.else_part ? may(choice.else_part) : is_success);
          },
          [&](const act::Match& match) {
            return std::ranges::any_of(match.arms, may, &sema::Arm<sema::ActivityPtr>::body);
          },
          [&](const act::For& each) { return is_success || may(each.body); },
          [&](const act::Let& let) { return let.body ? may(let.body) : is_success; },
          [&](const act::Try& attempt) { return may(attempt.body) || may(attempt.handler); },
          [&](const act::Timed& timed) {
            return (timed.limit == sema::TimeLimit::For) == is_success || may(timed.body);
          },
          [&](const act::Combine& combine) {
            using enum sema::Combinator;
            const bool stops_at_success = combine.combinator == Fallback || combine.combinator == Priority;
            const bool needs_all = combine.combinator != Race && stops_at_success != is_success;
            return needs_all ? std::ranges::all_of(combine.parts, may)
                             : std::ranges::any_of(combine.parts, may);
          },
      },
      activity.node);
}

bool ends_behavior_unsaid(const sema::State& state, Trigger result) {
  const auto takes_it = [&](const sema::Rule& rule) { return rule.is_for(result) && !rule.condition; };
  return state.activity && may_end_in(*state.activity, result) && std::ranges::none_of(state.rules, takes_it);
}

std::string names_of(const std::vector<sema::Parameter>& parameters) {
  std::string names;
  for (const sema::Parameter& parameter : parameters)
    names.append(names.empty() ? "" : ", ").append(parameter.local->name);
  return "(" + names + ")";
}

class Flowchart {
 public:
  Flowchart(Subject subject, const sema::Variant& variant, Picture& picture)
      : subject_(subject), variant_(variant), picture_(picture), id_(id_of(subject, variant)) {}

  void draw(bool has_siblings) {
    const std::string title = variant_.when.empty() ? "default" : "as " + sema::display_name(variant_.when);
    if (variant_.states[0].name.empty()) {
      Node node{{id_, variant_.id, variant_.range},
                Node::Kind::State,
                has_siblings ? title : variant_.behavior->name};
      add_activity(subject_, *variant_.states[0].activity, {{id_ + "/do"}, Row::Kind::Plain, "do"},
                   node.rows);
      return add(std::move(node));
    }
    if (has_siblings) {
      group_ = id_;
      picture_.groups.push_back({{id_, variant_.id, variant_.range}, title});
    }
    start();
    if (!variant_.rules.empty()) {
      Node any{{id_ + "/any"}, Node::Kind::AnyState, "in any state"};
      rules(any, variant_.rules, 0, Edge::Kind::BehaviorRule);
      add(std::move(any));
    }
    for (const sema::State& each : variant_.states) state(each);
  }

 private:
  std::string state_id(const sema::State& state) const { return id_ + "/state/" + state.name; }

  void add(Node node) {
    node.group = group_;
    picture_.nodes.push_back(std::move(node));
  }

  void add_block(Node& node, const char* keyword, const sema::Block& block) const {
    if (block.empty()) return;
    node.rows.push_back({{node.id + "/" + keyword, block[0].id, block[0].range},
                         Row::Kind::Faint,
                         keyword,
                         quoted(subject_, block)});
  }

  void add_locals(Node& node, const sema::Block& locals) const {
    size_t number = 0;
    for (const sema::Stmt& local : locals) {
      node.rows.push_back({{fmt::format("{}/local/{}", node.id, ++number), local.id, local.range},
                           Row::Kind::Faint,
                           "",
                           quoted(subject_, local.range)});
    }
  }

  void start() {
    Node node{{id_ + "/start", sema::kNoElement, variant_.range}, Node::Kind::Start, "start"};
    add_locals(node, variant_.locals);
    add_block(node, "enter", variant_.enter);
    add_block(node, "exit", variant_.exit);
    if (!variant_.exit.empty()) node.rows.back().mark = "at the end";
    picture_.edges.push_back({{node.id + "/edge"}, Edge::Kind::Plain, node.id, state_id(variant_.states[0])});
    add(std::move(node));
  }

  void state(const sema::State& state) {
    Node node{{state_id(state), state.id, state.range}, Node::Kind::State, state.name};
    if (!state.parameters.empty()) node.title += names_of(state.parameters);
    add_locals(node, state.locals);
    add_block(node, "enter", state.enter);
    if (state.activity)
      add_activity(subject_, *state.activity, {{node.id + "/do"}, Row::Kind::Plain, "do"}, node.rows);
    rules(node, state.rules, uint32_t(variant_.rules.size()), Edge::Kind::Rule);
    size_t number = 0;
    for (const sema::Every& every : state.every) {
      node.rows.push_back({{fmt::format("{}/every/{}", node.id, ++number), every.id, every.range},
                           Row::Kind::Plain,
                           "",
                           quoted(subject_, every.range)});
    }
    add_block(node, "exit", state.exit);
    // Arrows for these would leave nearly every state, and hide the ones that were written.
    const bool succeeds = ends_behavior_unsaid(state, Trigger::Success);
    const bool fails = ends_behavior_unsaid(state, Trigger::Failure);
    if (succeeds || fails) {
      const char* results = succeeds && fails ? "success or failure" : (succeeds ? "success" : "failure");
      node.rows.push_back(
          {{node.id + "/ends"}, Row::Kind::Faint, "ends", fmt::format("the behavior on {}", results)});
    }
    add(std::move(node));
  }

  // Rules for a result are checked apart from the others, so they have an order only among themselves.
  static uint32_t order_among_results(const std::vector<sema::Rule>& rules, const sema::Rule& rule) {
    const auto is_alike = [&](const sema::Rule& other) {
      return other.is_for_outcome() && (other.is_for(rule.trigger) || rule.is_for(other.trigger));
    };
    if (std::ranges::count_if(rules, is_alike) == 1) return 0;
    return uint32_t(std::count_if(rules.data(), &rule + 1, is_alike));
  }

  // The arguments of its target, and then its block.
  std::string effect_of(const sema::Rule& rule) const {
    std::string text;
    for (size_t index = 0; index < rule.arguments.size(); ++index) {
      const SourceRange written = rule.arguments[index]->range;
      if (rule.effect != Effect::GoTo) {
        const bool is_written = subject_.sources.text(written) != "fail";
        if (is_written)
          text = (rule.effect == Effect::Succeed ? "result: " : "reason: ") + quoted(subject_, written);
        continue;
      }
      const sema::Parameter& parameter = variant_.states[rule.target].parameters[index];
      // A default stands at the name of the state.
      if (parameter.default_value && subject_.sources.text(written) == variant_.states[rule.target].name)
        continue;
      text +=
          fmt::format("{}{}: {}", text.empty() ? "" : ", ", parameter.local->name, quoted(subject_, written));
    }
    return text + (text.empty() || rule.body.empty() ? "" : "; ") + quoted(subject_, rule.body);
  }

  void rules(Node& holder, const std::vector<sema::Rule>& rules, uint32_t rules_before, Edge::Kind kind) {
    std::array<bool, 2> has_end{};
    uint32_t priority = rules_before;
    size_t number = 0;
    for (const sema::Rule& rule : rules) {
      Edge edge{{fmt::format("{}/rule/{}", holder.id, ++number), rule.id, rule.range}, kind, holder.id};
      edge.label = quoted(subject_, rule.head);
      edge.effect = effect_of(rule);
      const bool is_result = rule.is_for_outcome();
      edge.priority = is_result ? order_among_results(rules, rule) : ++priority;
      if (is_result && rule.trigger != Trigger::End)
        edge.kind = rule.trigger == Trigger::Success ? Edge::Kind::Success : Edge::Kind::Failure;

      if (rule.effect == Effect::Consume) {
        holder.rows.push_back({{edge.id, rule.id, rule.range},
                               Row::Kind::Plain,
                               std::to_string(priority),
                               fmt::format("{} {{ {} }}", edge.label, edge.effect)});
        continue;
      }
      if (rule.effect == Effect::GoTo) {
        edge.to = state_id(variant_.states[rule.target]);
      } else if (rule.effect == Effect::Interrupt) {
        edge.kind = Edge::Kind::Interrupt;
        edge.to = edge.id + "/handler";
        Node handler{{edge.to, rule.handler->id, rule.handler->range}, Node::Kind::Handler};
        add_activity(subject_, *rule.handler, {{edge.to + "/do"}, Row::Kind::Plain, "do"}, handler.rows);
        add(std::move(handler));
      } else {
        // Each state has ends of its own, which keeps the arrows short.
        const bool succeeds = rule.effect == Effect::Succeed;
        const char* name = succeeds ? "succeed" : "fail";
        edge.to = holder.id + "/" + name;
        if (!has_end[succeeds ? 0 : 1])
          add({{edge.to}, succeeds ? Node::Kind::Succeed : Node::Kind::Fail, name});
        has_end[succeeds ? 0 : 1] = true;
      }
      picture_.edges.push_back(std::move(edge));
    }
  }

  Subject subject_;
  const sema::Variant& variant_;
  Picture& picture_;
  std::string id_;
  std::string group_;
};

std::string title_of(const sema::Behavior& behavior) {
  return "behavior " + behavior.name + names_of(behavior.parameters);
}

}  // namespace

std::vector<const sema::Variant*> variants_as_written(const sema::Behavior& behavior) {
  std::vector<const sema::Variant*> variants;
  variants.reserve(behavior.variants.size());
  for (const sema::Variant& variant : behavior.variants) variants.push_back(&variant);
  std::ranges::sort(variants, {}, [](const sema::Variant* variant) {
    return std::tuple(!variant->when.empty(), variant->range.file, variant->range.begin);
  });
  return variants;
}

Picture draw_behavior(Subject subject, const sema::Behavior& behavior) {
  Picture picture{id_of(subject, behavior), title_of(behavior)};
  for (const sema::Variant* variant : variants_as_written(behavior))
    Flowchart(subject, *variant, picture).draw(behavior.variants.size() > 1);
  return picture;
}

Picture draw_variant(Subject subject, const sema::Variant& variant) {
  Picture picture{id_of(subject, variant), title_of(*variant.behavior)};
  Flowchart(subject, variant, picture).draw(false);
  return picture;
}

}  // namespace bhv::graph
