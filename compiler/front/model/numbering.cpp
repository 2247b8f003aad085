// Elements are numbered in preorder, so the ids of all that is inside an element directly follow its own.
#include "compiler/front/model/numbering.h"

#include <deque>
#include <utility>

#include "compiler/front/model/walker.h"

namespace bhv::sema {
namespace {

class Numberer : public Walker {
 public:
  explicit Numberer(Program& program) : elements_(program.elements) { elements_.assign(1, Element{}); }

  template <class Kind>
  void number_all(ElementKind kind, const std::deque<Kind>& declarations) {
    for (const Kind& each : declarations) {
      // An inline list gets its id inside the element in which it is written.
      if (is_inline_list(each)) continue;
      number(each.id, kind, each.range, [&] {
        declaration(each);
        number_members(each);
      });
    }
  }

  // An instance has the same elements as its original, so counting from there gives the same ids.
  template <class Kind>
  void number_instances(const std::deque<Kind>& instances) {
    for (const Kind& each : instances) {
      next_repeated_ = each.instance_of->id;
      number(each.id, ElementKind::None, each.range, [&] { declaration(each); });
    }
  }

  void number_test(const Test& test) {
    number(test.id, ElementKind::Test, test.range, [&] { block(test.body); });
  }

  void expression(const Expr& /*has no id*/) override {}
  void statement(const Stmt& node) override {
    number(node.id, ElementKind::Statement, node.range, [&] { Walker::statement(node); });
  }
  void activity(const Activity& node) override {
    number(node.id, ElementKind::Activity, node.range, [&] { Walker::activity(node); });
  }
  void variant(const Variant& node) override {
    number(node.id, ElementKind::Variant, node.range, [&] { Walker::variant(node); });
  }
  void state(const State& node) override {
    number(node.id, ElementKind::State, node.range, [&] { Walker::state(node); });
  }
  void rule(const Rule& node) override {
    const ElementKind kind = node.effect == Effect::Interrupt ? ElementKind::Interrupt : ElementKind::Rule;
    number(node.id, kind, node.range, [&] { Walker::rule(node); });
  }
  void handler(const AgentKind::Handler& node) override {
    number(node.id, ElementKind::Handler, node.range, [&] { Walker::handler(node); });
  }
  void every(const Every& node) override {
    number(node.id, ElementKind::Every, node.range, [&] { Walker::every(node); });
  }
  void task(const Task& node) override {
    number(node.id, ElementKind::Task, node.range, [&] { Walker::task(node); });
  }
  void personality_entry(const Personality::Entry& node) override {
    number(node.id, ElementKind::Entry, node.head, [&] { Walker::personality_entry(node); });
  }
  void script_entry(const Script::Entry& node) override {
    number(node.id, ElementKind::Entry, node.head, [&] { Walker::script_entry(node); });
  }
  // The walk reaches a script's list twice if one entry names both a node and `all`.
  void starts(const Declaration& callee) override {
    if (is_inline_list(callee) && callee.id == kNoElement)
      number(callee.id, ElementKind::TaskList, callee.range, [&] { declaration(callee); });
  }

 private:
  // A Walker sees the model as const. The cast is safe, since the constructor takes a mutable Program.
  void number(const ElementId& id, ElementKind kind, SourceRange range) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
    const_cast<ElementId&>(id) =
        next_repeated_ != kNoElement ? next_repeated_++ : ElementId(elements_.size());
    if (next_repeated_ == kNoElement) elements_.push_back({kind, range, parent_});
  }

  template <class NumberChildren>
  void number(const ElementId& id, ElementKind kind, SourceRange range, NumberChildren number_children) {
    number(id, kind, range);
    const ElementId outer = std::exchange(parent_, id);
    number_children();
    parent_ = outer;
  }

  // The members that contain no code, which a Walker does not visit.
  void number_members(const Declaration& /*has none*/) {}
  void number_members(const Descriptor& descriptor) {
    for (const Descriptor::Value& value : descriptor.values)
      number(value.id, ElementKind::DescriptorValue, value.range);
  }
  void number_members(const Network& network) {
    for (const Node& node : network.nodes) number(node.id, ElementKind::Node, node.range);
  }
  void number_members(const Personality& personality) {
    if (personality.entries.empty()) return;  // only after an error
    for (size_t row = 0; row < personality.cells.size(); ++row) {
      for (size_t column = 0; column < personality.cells[row].size(); ++column) {
        number(personality.cell_ids[row][column], ElementKind::Cell,
               personality.entries[personality.cells[row][column]].head);
      }
    }
  }

  std::vector<Element>& elements_;
  ElementId parent_ = kNoElement;
  ElementId next_repeated_ = kNoElement;  // set while instances are numbered
};

}  // namespace

void number_elements(Program& program) {
  Numberer numberer(program);
  const auto number_data = [&](const auto&... lists) {
    (numberer.number_all(ElementKind::Data, lists), ...);
  };
  number_data(program.constants, program.variables, program.enums, program.structs, program.extern_types,
              program.actions, program.messages, program.groups, program.cooldowns, program.boards,
              program.descriptors, program.networks, program.traits);
  numberer.number_all(ElementKind::Function, program.functions);
  numberer.number_all(ElementKind::Behavior, program.behaviors);
  numberer.number_all(ElementKind::TaskList, program.task_lists);
  numberer.number_all(ElementKind::Personality, program.personalities);
  numberer.number_all(ElementKind::Script, program.scripts);
  numberer.number_all(ElementKind::Agent, program.agents);
  for (const Test& test : program.tests) numberer.number_test(test);
  numberer.number_instances(program.instances.functions);
  numberer.number_instances(program.instances.behaviors);
}

}  // namespace bhv::sema
