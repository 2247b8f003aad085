// The Lua module of `bhv bind`. Nearly all of it is annotations, which narrow the classes of the module
// `bhv`.
#include <fmt/core.h>

#include <algorithm>

#include "tools/bind/headers.h"
#include "tools/bind/lua/annotations.h"

namespace bhv::bind {
namespace {

using lua::doc_lines;
using lua::field;
using lua::Flow;
using lua::literal;
using lua::one_of;

// The module `bhv` takes a declaration in place of a name that private declarations share.
template <class Declaration>
std::string key_of(const Declaration& one, const std::vector<Declaration>& all) {
  return std::ranges::count(all, one.name, &Declaration::name) > 1 ? one.spelling() : one.name;
}

std::vector<std::string> dotted_names(const std::vector<Family>& families, bool with_roots) {
  std::vector<std::string> names;
  for (const auto& [name, members] : families) {
    if (with_roots) names.push_back(name);
    for (const std::string& member : members) {
      if (member != name || !with_roots) names.push_back(fmt::format("{}.{}", name, member));
    }
  }
  return names;
}

class Writer {
 public:
  Writer(const Interface& interface, const std::string& name)
      : interface_(interface), types_(interface, name) {}

  std::string run() {
    text_ = "-- Written by `bhv bind`. Do not edit.\n-- luacheck: no max line length\n";
    for (const Type& type : interface_.types) {
      if (type.is_declared()) write_type(type);
    }
    write_data();
    write_bindings();
    write_agent();
    write_world();
    write_code();
    return text_;
  }

 private:
  void begin_class(const std::string& name, std::string_view parent = "", std::string_view doc = "") {
    text_ += fmt::format("\n{}---@class (exact) {}{}{}\n", doc_lines(doc), name, parent.empty() ? "" : ": ",
                         parent);
  }

  // One of a method's overloads.
  void add_method(const std::string& name, const std::string& self, const std::string& parameters,
                  const std::string& result = "", std::string_view doc = "") {
    text_ += field(
        name, fmt::format("fun(self: {}{}){}{}", self, parameters, result.empty() ? "" : ": ", result), doc);
  }

  // A method that takes one of these names.
  void add_choice(const std::string& name, const std::string& self, const std::vector<std::string>& names,
                  const std::string& result = "") {
    if (!names.empty()) add_method(name, self, ", name: " + one_of(names), result);
  }

  void add_fields(const Type::Fields& fields, const std::vector<std::string>& docs) {
    for (size_t index = 0; index < fields.size(); ++index)
      text_ += field(fields[index].first, types_.of(*fields[index].second, Flow::Received), docs[index]);
  }

  void write_type(const Type& type) {
    const std::string& name = types_.declared(type);
    if (type.kind == vm::TypeKind::Board) return write_board(type);
    if (type.kind == vm::TypeKind::Record) {
      begin_class(name, "", type.doc);
      return add_fields(type.fields, type.field_docs);
    }
    std::string meaning = type.kind == vm::TypeKind::Extern ? "bhv.Extern" : "";
    if (type.kind == vm::TypeKind::Enum) meaning = one_of(type.members);
    for (size_t index = 0; index < type.cases.size(); ++index) {
      const std::string each = types_.claim(type.name + "_" + type.members[index]);
      begin_class(each, "", type.member_docs[index]);
      text_ += fmt::format("---@field [1] {}\n", literal(type.members[index]));
      add_fields(type.cases[index], type.case_field_docs[index]);
      meaning += (index == 0 ? "" : "|") + each;
    }
    text_ += fmt::format("\n{}---@alias {} {}\n", doc_lines(type.doc), name, meaning);
  }

  void write_board(const Type& type) {
    begin_class(types_.declared(type), "bhv.Board", type.doc);
    const auto board = std::ranges::find(interface_.boards, &type, &Board::type);
    if (board == interface_.boards.end()) return;
    for (const Value& each : board->fields) {
      std::string meaning = types_.of(*each.type, Flow::Received);
      if (each.key != nullptr)
        meaning = fmt::format("bhv.Map<{}, {}>", types_.of(*each.key, Flow::Received), meaning);
      text_ += field(key_of(each, board->fields), meaning, each.doc);
    }
  }

  void write_data() {
    begin_class(types_.own("Variables"));
    for (const Value& each : interface_.variables)
      text_ += field(key_of(each, interface_.variables), types_.of(*each.type, Flow::Received), each.doc);
    begin_class(types_.own("Columns"));
    for (const Value& each : interface_.inputs)
      text_ += field(key_of(each, interface_.inputs),
                     fmt::format("{{ [integer]: {} }}", types_.of(*each.type, Flow::Given)), each.doc);
  }

  // The server takes a first parenthesis for that of a list of results, also in `(A|false)[]`.
  std::string result_of(const Signature& signature) const {
    return signature.result != nullptr ? ": (" + types_.of(*signature.result, Flow::Given) + ")" : "";
  }

  // Gives the action's field.
  std::string write_action(const Signature& action) {
    const std::string run = types_.claim("Run_" + action.name);
    begin_class(run, "bhv.Run");
    text_ += field("agent", types_.own("Agent"));
    add_method("fail", run,
               action.reason != nullptr ? ", reason?: " + types_.of(*action.reason, Flow::Given) : "");
    const std::string batch = types_.claim("Batch_" + action.name);
    begin_class(batch, "bhv.Batch");
    text_ += field("start", fmt::format("fun(runs: bhv.Ticket[]{})", types_.parameter_arrays(action)));
    return field(key_of(action, interface_.actions),
                 fmt::format("(async fun(run: {}{}){})|{}", run, types_.parameters(action, Flow::Received),
                             result_of(action), batch),
                 action.full_doc(), true);
  }

  void write_bindings() {
    std::string actions;
    for (const Signature& each : interface_.actions) actions += write_action(each);
    begin_class(types_.own("Actions"));
    text_ += actions;
    begin_class(types_.own("Call"), "bhv.Call");
    text_ += field("agent", types_.own("Agent"));
    begin_class(types_.own("Functions"));
    for (const Signature& each : interface_.functions) {
      text_ += field(key_of(each, interface_.functions),
                     fmt::format("fun(call: {}{}){}", types_.own("Call"),
                                 types_.parameters(each, Flow::Received), result_of(each)),
                     each.full_doc(), true);
    }
    begin_class(types_.own("Inputs"));
    for (const Value& each : interface_.inputs)
      text_ += field(key_of(each, interface_.inputs), "bhv.Input", each.doc, true);
    begin_class(types_.own("Bindings"));
    text_ += field("inputs", types_.own("Inputs"), "", true) +
             field("actions", types_.own("Actions"), "", true) +
             field("functions", types_.own("Functions"), "", true);
  }

  void add_sending(const std::string& self) {
    for (const Signature& each : interface_.messages) {
      const std::string rest = fmt::format(", message: {}{}", literal(key_of(each, interface_.messages)),
                                           types_.parameters(each, Flow::Given));
      add_method("send", self, rest, "", each.full_doc());
      add_method("send_from", self, fmt::format(", sender: {}|nil{}", types_.own("Agent"), rest), "",
                 each.full_doc());
    }
  }

  void write_agent() {
    const std::string agent = types_.own("Agent");
    std::vector<std::string> mails;
    for (const Signature& message : interface_.messages) {
      const std::string fields = types_.claim("Fields_" + message.name);
      begin_class(fields);
      for (const Value& each : message.parameters)
        text_ += field(each.name, types_.of(*each.type, Flow::Received), each.doc);
      begin_class(mails.emplace_back(types_.claim("Mail_" + message.name)), "", message.doc);
      text_ +=
          field("name", literal(message.name)) + field("sender", agent, "", true) + field("fields", fields);
    }
    begin_class(agent, "bhv.Agent");
    text_ += field("vars", types_.own("Variables"));
    add_sending(agent);
    for (size_t index = 0; index < mails.size(); ++index)
      add_choice("receive", agent, {key_of(interface_.messages[index], interface_.messages)},
                 mails[index] + "|nil");
    add_method("receive", agent, "", "bhv.Mail|nil");
    add_choice("is_in", agent, dotted_names(interface_.behaviors, true), "boolean");
    add_choice("is_doing", agent, names_of(interface_.actions), "boolean");
    add_choice("become", agent, dotted_names(interface_.descriptors, true));
    for (const auto& [name, members] : interface_.descriptors)
      add_choice("descriptor", agent, {name}, one_of(members));
    for (const auto& [kind, names] : {std::pair("personality", &interface_.personalities),
                                      std::pair("parent script", &interface_.parent_scripts),
                                      std::pair("target script", &interface_.target_scripts)}) {
      if (!names->empty())
        add_method("use", agent, fmt::format(", kind: {}, name?: {}", literal(kind), one_of(*names)));
    }
    begin_class(types_.own("Group"), "bhv.Group");
    add_method("members", types_.own("Group"), "", agent + "[]");
    add_sending(types_.own("Group"));
  }

  void write_world() {
    const std::string world = types_.own("World");
    const std::string agent = types_.own("Agent");
    begin_class(world, "bhv.World");
    text_ += field("inputs", types_.own("Columns"));
    add_method("bind", world, ", given: " + types_.own("Bindings"));
    // The arguments are optional, since an Interface does not say which have defaults.
    for (const Signature& each : interface_.kinds) {
      add_method(
          "spawn", world,
          fmt::format(", kind: {}, options?: integer|bhv.SpawnOptions{}",
                      literal(key_of(each, interface_.kinds)), types_.parameters(each, Flow::Given, true)),
          agent, each.full_doc());
    }
    add_method("agent", world, ", id: ffi.cdata*", agent);
    add_method("agents", world, "", agent + "[]");
    add_choice("group", world, interface_.groups, types_.own("Group"));
    add_method("new_group", world, "", types_.own("Group"));
    for (const Board& each : interface_.boards) {
      for (const char* method : {"board", "new_board"})
        add_choice(method, world, {each.type->name}, types_.declared(*each.type));
    }
    add_choice("node", world, dotted_names(interface_.networks, false), "integer");
  }

  template <class Declaration>
  void add_expected(const char* sort, const std::vector<Declaration>& declarations) {
    if (declarations.empty()) return;
    text_ += fmt::format("  {} = {{\n", sort);
    for (const Declaration& each : declarations) text_ += fmt::format("    {},\n", literal(each.spelling()));
    text_ += "  },\n";
  }

  void write_code() {
    text_ += "\nlocal expected = {\n";
    add_expected("actions", interface_.actions);
    add_expected("functions", interface_.functions);
    add_expected("inputs", interface_.inputs);
    add_expected("kinds", interface_.kinds);
    add_expected("messages", interface_.messages);
    add_expected("variables", interface_.variables);
    text_ += fmt::format(R"(}}

local module = {{}}

---Creates a world. It refuses a program that has one of these declarations with other types, also in a reload.
---@param program bhv.Program
---@param options? bhv.WorldOptions
---@return {0}
function module.world(program, options)
  return program:world(options, expected) --[[@as {0}]]
end

return module
)",
                         types_.own("World"));
  }

  const Interface& interface_;
  lua::TypeNames types_;
  std::string text_;
};

}  // namespace

std::string lua_module(const Interface& interface, const std::string& name) {
  return Writer(interface, name).run();
}

}  // namespace bhv::bind
