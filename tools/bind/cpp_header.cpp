// The C++ header is constants of the typed names in bhv/bhv.hpp, and one function that misses no binding.
#include <fmt/format.h>

#include <algorithm>

#include "tools/bind/headers.h"
#include "tools/bind/identifiers.h"
#include "tools/bind/quoting.h"

namespace bhv::bind {
namespace {

using enum vm::TypeKind;

// A view suits a parameter, and an id everything that the game gives or keeps.
enum class Form { Id, View };

class CppWriter {
 public:
  CppWriter(const Interface& interface, std::string space)
      : interface_(interface), space_(std::move(space)) {}

  std::string run() {
    std::string guard = space_ + "_BINDINGS_HPP";
    std::ranges::replace(guard, ':', '0');
    add("// Written by `bhv bind`: change the program, not this file.\n#ifndef {0}\n#define {0}\n// "
        "NOLINTBEGIN\n\n"
        "#include <bhv/bhv.hpp>\n",
        guard);
    write_types();
    add("\nnamespace {} {{\n\nnamespace detail {{\ntemplate <int>\nstruct Id;\n}}\n", space_);
    write_bindables();
    write_data();
    write_names();
    write_bind();
    add("\n}}  // namespace {}\n\n// NOLINTEND\n#endif\n", space_);
    return std::move(text_);
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...);
  }

  static std::vector<std::string> identifiers(const auto& declarations, std::set<std::string> taken = {}) {
    return IdentifierScope(IdentifierScope::Use::Bare, std::move(taken)).claim_all(names_of(declarations));
  }

  // Calls write(declaration, identifier) for each, inside a namespace.
  void write_namespace(const std::string& name, const auto& declarations, const auto& write) {
    if (declarations.empty()) return;
    const std::vector<std::string> chosen = identifiers(declarations);
    add("\nnamespace {} {{\n", name);
    for (size_t index = 0; index < chosen.size(); ++index) write(declarations[index], chosen[index]);
    add("}}  // namespace {}\n", name);
  }

  void write_constant(const std::string& type, const std::string& identifier, const std::string& name) {
    add("inline constexpr ::bhv::{} {}{{{}}};\n", type, identifier, literal(name));
  }

  std::string spell(const Type* type, Form form = Form::Id) const {
    if (type == nullptr) return "void";
    switch (type->kind) {
      case Bool: return "bool";
      case Int: return "::std::int32_t";
      case Float: return "float";
      case Duration: return "::bhv::Duration";
      case Record: return "::bhv::Vec3";
      case String: return form == Form::View ? "const char*" : "::bhv::String";
      case Entity: return "::bhv::Agent";
      case Node: return "::bhv::Node";
      case Group: return "::bhv::Group";
      case List:
        return fmt::format("::bhv::List{}<{}>", form == Form::View ? "" : "Id", spell(type->element, form));
      default: return declared_.at(type);
    }
  }

  std::string spell(const std::vector<Value>& parameters, Form form) const {
    std::string list;
    for (const Value& each : parameters) list.append(list.empty() ? "" : ", ").append(spell(each.type, form));
    return list;
  }

  void write_types() {
    std::vector<const Type*> types;
    for (const Type& type : interface_.types) {
      if (type.is_declared()) types.push_back(&type);
    }
    if (types.empty()) return;
    const std::vector<std::string> chosen =
        identifiers(types, {"actions", "behaviors", "bind", "boards", "descriptors", "detail", "functions",
                            "groups", "inputs", "kinds", "messages", "networks", "nodes", "parent_scripts",
                            "personalities", "states", "target_scripts", "variables"});
    add("\nnamespace {} {{\n", space_);
    for (size_t index = 0; index < types.size(); ++index) {
      declared_[types[index]] = fmt::format("::{}::{}", space_, chosen[index]);
      if (types[index]->kind == Enum) {
        add("enum class {} : ::std::uint32_t {{ {} }};\n", chosen[index],
            fmt::join(identifiers(types[index]->members), ", "));
      } else {
        add("enum class {} : ::std::uint64_t {{ none = 0 }};\n", chosen[index]);
      }
    }
    add("}}  // namespace {}\n", space_);
    for (const Type* type : types) write_trait(*type);
  }

  void write_trait(const Type& type) {
    const char* base = type.kind == Enum ? "EnumType" : type.kind == Extern ? "ExternType" : "BoardType";
    add("\ntemplate <>\nstruct bhv::Type<{0}> : ::bhv::{1}<{0}> {{\n  static constexpr const char* name = "
        "{2};\n",
        spell(&type), base, literal(type.name));
    if (type.kind == Enum) {
      std::vector<std::string> members(type.members.size());
      std::ranges::transform(type.members, members.begin(), literal);
      add("  static constexpr const char* members[] = {{{}}};\n", fmt::join(members, ", "));
      enums_.push_back(spell(&type));
    }
    add("}};\n");
  }

  // Gives the type by which `bind` recognizes the declaration.
  std::string require(const char* space, const std::string& identifier) {
    required_.push_back(fmt::format("{}::{}", space, identifier));
    return fmt::format("::{}::detail::Id<{}>", space_, required_.size() - 1);
  }

  void write_bindables() {
    write_namespace("inputs", interface_.inputs, [&](const Value& it, const std::string& identifier) {
      write_constant(fmt::format("Input<{}, {}>", spell(it.type), require("inputs", identifier)), identifier,
                     it.name);
    });
    const auto write_callables = [&](const char* space, const char* sort, const std::vector<Signature>& all) {
      write_namespace(space, all, [&](const Signature& it, const std::string& identifier) {
        add("{}\n", comment(it.description()));
        write_constant(fmt::format("{}<{}({}), {}>", sort, spell(it.result), spell(it.parameters, Form::View),
                                   require(space, identifier)),
                       identifier, it.name);
      });
    };
    write_callables("actions", "Action", interface_.actions);
    write_callables("functions", "Function", interface_.functions);
  }

  void write_data() {
    write_namespace("variables", interface_.variables, [&](const Value& it, const std::string& identifier) {
      write_constant(fmt::format("Variable<{}>", spell(it.type)), identifier, it.name);
    });
    write_namespace("messages", interface_.messages, [&](const Signature& it, const std::string& identifier) {
      add("{}\n", comment(it.description()));
      write_constant(fmt::format("Message<{}>", spell(it.parameters, Form::Id)), identifier, it.name);
    });
    write_namespace("boards", interface_.boards, [&](const bind::Board& board, const std::string& space) {
      write_namespace(space, board.fields, [&](const Value& it, const std::string& identifier) {
        write_constant(it.key != nullptr
                           ? fmt::format("Map<{}, {}, {}>", spell(board.type), spell(it.key), spell(it.type))
                           : fmt::format("Field<{}, {}>", spell(board.type), spell(it.type)),
                       identifier, it.name);
      });
    });
  }

  void write_names() {
    const auto write_plain = [&](const char* space, const char* type, const auto& all) {
      write_namespace(space, all, [&](const auto& it, const std::string& identifier) {
        write_constant(type, identifier, name_of(it));
      });
    };
    const auto write_members = [&](const char* space, const char* type, const std::vector<Family>& all) {
      write_namespace(space, all, [&](const Family& family, const std::string& inner) {
        write_namespace(inner, family.members, [&](const std::string& it, const std::string& identifier) {
          write_constant(type, identifier, family.name + "." + it);
        });
      });
    };
    write_plain("kinds", "KindName", interface_.kinds);
    write_plain("groups", "GroupName", interface_.groups);
    write_plain("networks", "NetworkName", interface_.networks);
    write_members("nodes", "NodeName", interface_.networks);
    write_plain("behaviors", "ActivityName", interface_.behaviors);
    write_members("states", "ActivityName", interface_.behaviors);
    write_plain("personalities", "Personality", interface_.personalities);
    write_plain("parent_scripts", "ParentScript", interface_.parent_scripts);
    write_plain("target_scripts", "TargetScript", interface_.target_scripts);
    write_namespace(
        "descriptors", interface_.descriptors, [&](const Family& family, const std::string& inner) {
          write_namespace(inner, family.members, [&](const std::string& it, const std::string& identifier) {
            add("inline constexpr ::bhv::DescriptorValue {}{{{}, {}}};\n", identifier, literal(family.name),
                literal(it));
          });
        });
  }

  void write_bind() {
    add("\n// Binds every input, action and function, given in any order. If one is missing, it does not "
        "compile.\n"
        "template <class... Bindings>\n"
        "::bhv::Result<> bind(::bhv::WorldRef world, Bindings... bindings) {{\n");
    if (!required_.empty()) add("  using Given = ::bhv::BindingSet<Bindings...>;\n");
    for (size_t index = 0; index < required_.size(); ++index)
      add("  static_assert(Given::template has<detail::Id<{}>>, \"{} is not bound\");\n", index,
          required_[index]);
    add("  const ::bhv::Result<> result = world.rely_on<{}>();\n"
        "  return result ? world.bind(::std::move(bindings)...) : result;\n}}\n",
        fmt::join(enums_, ", "));
  }

  const Interface& interface_;
  std::string space_;
  std::string text_;
  std::map<const Type*, std::string> declared_;
  std::vector<std::string> enums_;
  std::vector<std::string> required_;
};

}  // namespace

std::string cpp_header(const Interface& interface, const std::string& space) {
  return CppWriter(interface, space).run();
}

}  // namespace bhv::bind
