#include "compiler/middle/lower/active_list.h"

#include <fmt/format.h>

#include "compiler/front/model/naming.h"
#include "vm/abi/values.h"

namespace bhv::lower {
namespace {

using ir::Type;
using Case = ir::Builder::Case;

// The three fields hold a declaration's index + 1, or 0 for `none`.
uint32_t choice_number(const sema::Declaration* choice) { return choice != nullptr ? choice->index + 1 : 0; }

class Resolver {
 public:
  Resolver(Code& code, const std::function<Label(const sema::TaskList*)>& label_of, bool explain)
      : code_(code), program_(code.lowering.program), label_of_(label_of), explain_(explain) {}

  void run() {
    for (const bool is_target : {false, true}) {
      for_each_choice(
          is_target ? Fields::TargetScript : Fields::ParentScript, program_.scripts,
          [&](const sema::Script& each) { return each.is_target_script == is_target; },
          [&](const sema::Script& each, Label otherwise) { script(each, otherwise); });
    }
    for_each_choice(
        Fields::Personality, program_.personalities, [](const sema::Personality&) { return true; },
        [&](const sema::Personality& each, Label) { personality(each); });
    code_.jump(label_of_(nullptr));
  }

 private:
  template <class Choice, class Fits, class Write>
  void for_each_choice(Fields::Builtin field, const std::deque<Choice>& choices, Fits fits, Write write) {
    std::vector<Case> cases;
    for (const Choice& each : choices) {
      if (fits(each)) cases.push_back({choice_number(&each), choice_number(&each) + 1, code_.label()});
    }
    if (cases.empty()) return;
    const Label otherwise = code_.label();
    code_.dispatch(Op::Switch, code_.load_int(Fields::slot(field)).id, cases, otherwise);
    for (const Case& each : cases) {
      code_.place(each.target);
      write(choices[each.first - 1], otherwise);
    }
    code_.place(otherwise);
  }

  void explain(const sema::TaskList& list, sema::ElementId element, SourceRange entry,
               const std::string& source, const Value& node) {
    const std::string text = fmt::format("{}{}from {}", list.name, list.name.empty() ? "" : " ", source);
    code_.trace({vm::TraceKind::List, element, entry, text}, node.empty() ? Tables::kVoid : Tables::kNode,
                node);
  }

  void found(const sema::TaskList& list, sema::ElementId element, SourceRange entry,
             const std::string& source, const Value& node) {
    if (explain_) explain(list, element, entry, source, node);
    code_.jump(label_of_(&list));
  }

  void branch_if_on_level(Reg node, const sema::Network& network, std::optional<uint32_t> tag, Label target) {
    const Label next = code_.label();
    const Reg list = code_.integer(code_.lowering.tables.level_list(network, tag));
    code_.branch_if_set(code_.service(Service::ListContains, {list, node})[0], target, next);
    code_.place(next);
  }

  void script(const sema::Script& script, Label otherwise) {
    const Tables& tables = code_.lowering.tables;
    const Value node = script.is_target_script
                           ? code_.service(Service::NodeOf, code_.service(Service::Target, {}))
                           : code_.service(Service::Here, {});
    const Label all = code_.label();
    std::vector<Case> cases;
    const bool is_level = script.network->is_extern;
    const Label unnamed = is_level ? code_.label() : otherwise;
    if (script.all != nullptr && !is_level) {
      const uint32_t first = tables.first_node(*script.network);
      cases.push_back({first, first + uint32_t(script.network->nodes.size()), all});
    }
    std::vector<Label> entries;
    for (const sema::Script::Entry& entry : script.entries) {
      entries.push_back(code_.label());
      // An entry `none` leaves its nodes to `all`, whatever their tags.
      if (entry.list == nullptr) entries.back() = script.all != nullptr ? all : otherwise;
      if (entry.list == nullptr && !is_level) continue;
      for (const sema::Node* each : entry.nodes)
        cases.push_back({tables.node(*each), tables.node(*each) + 1, entries.back()});
    }
    code_.dispatch(Op::Switch, node[0].id, cases, unnamed);
    if (is_level) {
      code_.place(unnamed);
      for (size_t index = 0; index < entries.size(); ++index) {
        for (const uint32_t tag : script.entries[index].tags)
          branch_if_on_level(node[0], *script.network, tag, entries[index]);
      }
      if (script.all != nullptr) branch_if_on_level(node[0], *script.network, std::nullopt, all);
      code_.jump(otherwise);
    }

    const std::string name = sema::display_name(script);
    for (size_t index = 0; index < entries.size(); ++index) {
      const sema::Script::Entry& entry = script.entries[index];
      if (entry.list == nullptr) continue;
      code_.place(entries[index]);
      found(*entry.list, entry.id, entry.head, name + " at", node);
    }
    if (script.all == nullptr) return;
    code_.place(all);
    found(*script.all, script.id, script.all->range, "`all` of " + name + " at", node);
  }

  // Calls `write` for low, medium and high, each in the branch where the axis has that level. A level that
  // `is_like_medium` gets neither a branch nor a test.
  void for_each_level(const sema::Personality::Axis& axis, const std::function<bool(size_t)>& is_like_medium,
                      const std::function<void(size_t)>& write) {
    const Label levels[] = {code_.label(), code_.label(), code_.label()};
    const Label not_low = code_.label();
    Reg number = code_.read_variable(*axis.variable)[0];
    if (code_.type_of(number) == Type::Int) number = code_.compute(Op::IntToFloat, Type::Float, {number});
    code_.branch_if_less(number, code_.constant(Type::Float, vm::to_word(axis.medium_from)),
                         is_like_medium(0) ? not_low : levels[0], not_low);
    code_.place(not_low);
    code_.emit(Op::IfAtMostFloat, {code_.constant(Type::Float, vm::to_word(axis.high_from)), number,
                                   levels[is_like_medium(2) ? 1 : 2], levels[1]});
    for (size_t level = 0; level < 3; ++level) {
      if (level != 1 && is_like_medium(level)) continue;
      code_.place(levels[level]);
      write(level);
    }
  }

  // Only a trace tells all nine cells apart.
  void explain_cell(const sema::Personality& personality) {
    const auto& axes = personality.axes;
    const auto never = [](size_t) { return false; };
    const Label done = code_.label();
    code_.require_tracing(done);
    for_each_level(axes[0], never, [&](size_t row) {
      for_each_level(axes[1], never, [&](size_t column) {
        const sema::Personality::Entry& entry = personality.entries[personality.cells[row][column]];
        explain(*entry.list, personality.cell_ids[row][column], entry.head,
                fmt::format("personality {}, cell {}", personality.name,
                            sema::cell_display_name(personality, row, column)),
                {});
        code_.jump(done);
      });
    });
    code_.place(done);
  }

  void personality(const sema::Personality& personality) {
    if (explain_ && code_.lowering.options.with_trace_points) explain_cell(personality);
    const auto list_in = [&](size_t row, size_t column) {
      return personality.entries[personality.cells[row][column]].list;
    };
    const auto is_like_medium = [&](size_t row) {
      return list_in(row, 0) == list_in(1, 0) && list_in(row, 1) == list_in(1, 1) &&
             list_in(row, 2) == list_in(1, 2);
    };
    for_each_level(personality.axes[0], is_like_medium, [&](size_t row) {
      for_each_level(
          personality.axes[1], [&](size_t column) { return list_in(row, column) == list_in(row, 1); },
          [&](size_t column) { code_.jump(label_of_(list_in(row, column))); });
    });
  }

  Code& code_;
  const sema::Program& program_;
  const std::function<Label(const sema::TaskList*)>& label_of_;
  bool explain_;
};

void write_active_list_number(Code& code) {
  code.set_results({Type::Int});
  std::map<uint32_t, Label> returns;
  const auto label_of = [&](const sema::TaskList* list) {
    const auto [entry, is_new] = returns.try_emplace(list_number(list));
    if (is_new) entry->second = code.label();
    return entry->second;
  };
  dispatch_on_active_list(code, label_of, false);
  for (const auto& [number, label] : returns) {
    code.place(label);
    code.emit(Op::Return, {Value{code.integer(number)}});
  }
}

void write_use(Code& code, Fields::Builtin field) {
  const Reg choice = code.parameter(Type::Int);
  const uint32_t switches = Fields::slot(Fields::OwnSwitches);
  const Label changed = code.label();
  const Label done = code.label();
  const Label differs = code.label();
  code.emit(Op::IfSame, {code.load_int(Fields::slot(field)), choice, done, differs});
  code.place(differs);
  const Reg before = active_list_number(code);
  code.emit(Op::Store32, {choice, Fields::slot(field)});
  code.emit(Op::IfSame, {before, active_list_number(code), done, changed});
  code.place(changed);
  const Reg count = code.load_int(switches);
  code.increment(count);
  code.emit(Op::Store32, {count, switches});
  code.place(done);
  code.return_nothing();
}

}  // namespace

void dispatch_on_active_list(Code& code, const std::function<Label(const sema::TaskList*)>& label_of,
                             bool explain) {
  Resolver(code, label_of, explain).run();
}

uint32_t list_number(const sema::TaskList* list) { return choice_number(list); }

Reg active_list_number(Code& code) {
  const uint32_t function =
      code.lowering.function(Purpose::ActiveList, nullptr, "active list", write_active_list_number);
  return code.call(function, {}, {Type::Int})[0];
}

uint32_t active_list_query(Lowering& lowering, bool has_manager) {
  const auto write = [has_manager](Code& code) {
    if (has_manager) code.service(Service::Answer, {active_list_number(code)});
    code.return_nothing();
  };
  return lowering.function(Purpose::TellActiveList, has_manager ? &lowering : nullptr, "tell the active list",
                           write);
}

void use(Code& code, const sema::stmt::Use& statement) {
  static const std::string kNames[] = {"use personality", "use parent script", "use target script"};
  const auto field = Fields::Builtin(statement.slot);
  const uint32_t function = code.lowering.function(Purpose::Use, &kNames[field], kNames[field],
                                                   [field](Code& inner) { write_use(inner, field); });
  code.call(function, {code.integer(choice_number(statement.choice))});
}

}  // namespace bhv::lower
