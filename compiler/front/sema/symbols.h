// The top-level names of a program, and which file sees which.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/front/sema/graph.h"
#include "compiler/front/sema/modules.h"

namespace bhv::sema {

// One definition of a function or a behavior: its default, or a variant.
struct Choice {
  const ast::Declaration* syntax = nullptr;
  std::vector<DescriptorValue> when;  // sorted by descriptor, and without roots
  Function* function = nullptr;
};

struct Symbol {
  const ast::Declaration* syntax = nullptr;     // of a function or a behavior, its default
  std::vector<const ast::Declaration*> others;  // repeats, or variants
  Declaration* declaration = nullptr;           // null if a syntax error left only the name
  bool is_library = false;
  bool is_unusable = false;    // an error about it was reported, so its uses are passed over
  bool is_incomplete = false;  // a syntax error may have hidden members, states or variants
  std::unordered_map<std::string_view, uint32_t> members;  // or nodes, values, fields, states
  std::unordered_multimap<std::string_view, SourceRange> member_ranges;
  std::vector<Choice> choices;  // those without an error; the first that matches an agent wins
  std::set<uint32_t> users;     // the files in which a look-up has found it

  const std::string& name() const { return syntax->name.text; }
  // The index in `choices`, or their number if it is not among them.
  uint32_t choice_of(const ast::Declaration& definition) const;
  uint32_t file() const { return syntax->range.file; }
  bool is(DeclarationKind kind) const { return declaration != nullptr && declaration->kind == kind; }
  template <typename Kind>
  Kind& as() const {
    return static_cast<Kind&>(*declaration);
  }
};

struct Lookup {
  Symbol* symbol = nullptr;
  std::optional<uint32_t> member;  // the name is this bare member of the symbol
  const Symbol* rival = nullptr;   // has a member of the same name
};

class SymbolTable {
 public:
  SymbolTable(const std::deque<Module>& modules, const SourceSet& sources);

  // Not yet known by its name.
  Symbol& create(const ast::Declaration& syntax);
  void publish(Symbol& symbol);
  // Only a test that goes on after a `patch` finds the symbol by this name.
  void publish_old_name(std::string_view name, Symbol& symbol) { by_old_name_[name].push_back(&symbol); }
  void publish_member(std::string_view name, Symbol& owner);
  void publish_type(const Symbol& symbol) { types_.emplace(symbol.declaration, &symbol); }
  // Of a board, a struct or an enum.
  const Symbol& symbol_of(const Type& type) const { return *types_.at(type.declaration); }
  std::deque<Symbol>& all() { return symbols_; }

  // The published symbol that this declaration's name cannot stand beside.
  Symbol* find_clash(const ast::Declaration& syntax) const;
  Symbol* find(std::string_view name, uint32_t file) const;
  // Also finds bare enum members and nodes.
  Lookup find_value(std::string_view name, uint32_t file) const;
  // The enum or network that has a member of this name and of this type. A node may have a rival.
  Lookup find_member(std::string_view name, uint32_t file, const Type& type) const;
  // Whether any enum or network has a member of this name.
  bool is_member_name(std::string_view name) const { return by_member_.contains(name); }
  // Whether or not any file sees it.
  Symbol* find_anywhere(std::string_view name) const;

  // Whether an error that was already reported may be why the name is unknown.
  bool may_be_lost(std::string_view name, uint32_t file) const;
  bool is_incomplete() const { return is_incomplete_; }

  // Calls `visit` for each visible symbol.
  void for_each_visible(uint32_t file, const std::function<void(const Symbol&)>& visit) const;

 private:
  using Candidates = std::unordered_map<std::string_view, std::vector<Symbol*>>;

  void compute_visibility();
  void note_lost_names(const ast::Declaration& declaration, std::string_view text);
  bool sees(uint32_t file, uint32_t other) const;
  bool sees(uint32_t file, const Symbol& symbol) const;

  const std::deque<Module>& modules_;
  std::deque<Symbol> symbols_;
  Candidates by_name_;
  Candidates by_old_name_;
  Candidates by_member_;
  std::unordered_map<const Declaration*, Symbol*> member_owners_;
  std::unordered_map<const Declaration*, const Symbol*> types_;
  Components cycles_;
  std::vector<std::vector<uint64_t>> visible_;  // for each cycle of imports, a bit for each that it sees
  std::vector<bool> sees_incomplete_;
  std::unordered_set<std::string_view> lost_names_;
  bool is_incomplete_ = false;
};

// What follows the `as` of a function or a behavior. It is empty for any other declaration.
std::span<const ast::QualifiedName> selection_of(const ast::Declaration& syntax);

// "an action", "a parent script"
std::string_view describe(const Declaration& declaration);
std::string_view describe(DeclarationKind kind);

}  // namespace bhv::sema
