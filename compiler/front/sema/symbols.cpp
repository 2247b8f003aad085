#include "compiler/front/sema/symbols.h"

#include <algorithm>
#include <span>

#include "compiler/front/source/utf8.h"
#include "compiler/front/syntax/keywords.h"
#include "compiler/front/syntax/layout.h"

namespace bhv::sema {
namespace {

template <typename Candidates>
std::span<Symbol* const> candidates_for(const Candidates& candidates, std::string_view name) {
  const auto found = candidates.find(name);
  return found == candidates.end() ? std::span<Symbol* const>() : found->second;
}

// The lower hides the higher.
int rank(const Symbol& symbol) {
  if (symbol.syntax->is_private) return 0;
  return symbol.is_library ? 2 : 1;
}

}  // namespace

uint32_t Symbol::choice_of(const ast::Declaration& definition) const {
  return uint32_t(std::ranges::find(choices, &definition, &Choice::syntax) - choices.begin());
}

std::span<const ast::QualifiedName> selection_of(const ast::Declaration& syntax) {
  if (const auto* behavior = std::get_if<ast::Behavior>(&syntax.node)) return behavior->selection;
  if (const auto* function = std::get_if<ast::Function>(&syntax.node)) return function->selection;
  return {};
}

SymbolTable::SymbolTable(const std::deque<Module>& modules, const SourceSet& sources) : modules_(modules) {
  compute_visibility();
  for (const Module& module : modules) {
    is_incomplete_ |= module.is_incomplete;
    for (const ast::Declaration& declaration : module.tree->declarations) {
      if (declaration.is_damaged) note_lost_names(declaration, sources.text(declaration.range));
    }
  }
}

void SymbolTable::compute_visibility() {
  Graph imports;
  for (const Module& module : modules_) imports.push_back(module.imports);
  cycles_ = find_components(imports);
  for (size_t cycle = 0; cycle < cycles_.members.size(); ++cycle) {
    std::vector<uint64_t> bits(cycle / 64 + 1);
    bits.back() = uint64_t{1} << (cycle % 64);
    bool sees_incomplete = false;
    for (const uint32_t file : cycles_.members[cycle]) {
      sees_incomplete |= modules_[file].is_incomplete;
      for (const uint32_t imported : imports[file]) {
        const uint32_t other = cycles_.of_vertex[imported];
        if (other == cycle) continue;
        sees_incomplete |= sees_incomplete_[other];
        for (size_t i = 0; i < visible_[other].size(); ++i) bits[i] |= visible_[other][i];
      }
    }
    visible_.push_back(std::move(bits));
    sees_incomplete_.push_back(sees_incomplete);
  }
}

void SymbolTable::note_lost_names(const ast::Declaration& declaration, std::string_view text) {
  const auto* unparsed = std::get_if<ast::Unparsed>(&declaration.node);
  const bool any_word_may_be_declared =
      std::holds_alternative<ast::Enum>(declaration.node) ||
      std::holds_alternative<ast::Network>(declaration.node) ||
      (unparsed != nullptr &&
       (!declaration.name.is_written() || unparsed->keyword == "enum" || unparsed->keyword == "network"));
  std::string_view previous;
  for (auto begin = std::ranges::find_if(text, is_word_byte); begin != text.end();) {
    const auto end = std::find_if_not(begin, text.end(), is_word_byte);
    const std::string_view word(begin, end);
    if (any_word_may_be_declared || syntax::can_start(syntax::Construct::Declaration, previous))
      lost_names_.insert(word);
    previous = word;
    begin = std::find_if(end, text.end(), is_word_byte);
  }
}

Symbol& SymbolTable::create(const ast::Declaration& syntax) {
  return symbols_.emplace_back(Symbol{.syntax = &syntax,
                                      .is_library = modules_[syntax.range.file].is_library,
                                      .is_incomplete = syntax.is_damaged});
}

void SymbolTable::publish(Symbol& symbol) { by_name_[symbol.name()].push_back(&symbol); }

void SymbolTable::publish_member(std::string_view name, Symbol& owner) {
  by_member_[name].push_back(&owner);
  member_owners_.try_emplace(owner.declaration, &owner);
}

bool SymbolTable::sees(uint32_t file, uint32_t other) const {
  const std::vector<uint64_t>& bits = visible_[cycles_.of_vertex[file]];
  const uint32_t bit = cycles_.of_vertex[other];
  return bit / 64 < bits.size() && ((bits[bit / 64] >> (bit % 64)) & 1U) != 0;
}

bool SymbolTable::sees(uint32_t file, const Symbol& symbol) const {
  if (modules_[file].continued_test != nullptr) file = 0;
  if (symbol.syntax->is_private) return file == symbol.file();
  return sees(file, symbol.file()) || std::ranges::any_of(symbol.others, [&](const ast::Declaration* other) {
           return other->is_private ? file == other->range.file : sees(file, other->range.file);
         });
}

Symbol* SymbolTable::find_clash(const ast::Declaration& syntax) const {
  const uint32_t file = syntax.range.file;
  for (Symbol* symbol : candidates_for(by_name_, syntax.name.text)) {
    const bool both_are_public = !symbol->syntax->is_private && !syntax.is_private;
    if (symbol->file() == file || (both_are_public && symbol->is_library == modules_[file].is_library))
      return symbol;
  }
  return nullptr;
}

Symbol* SymbolTable::find(std::string_view name, uint32_t file) const {
  Symbol* best = nullptr;
  for (Symbol* symbol : candidates_for(by_name_, name)) {
    if (sees(file, *symbol) && (best == nullptr || rank(*symbol) < rank(*best))) best = symbol;
  }
  for (Symbol* symbol : candidates_for(by_old_name_, name)) {
    if (best == nullptr && modules_[file].continued_test != nullptr && sees(file, *symbol)) best = symbol;
  }
  if (best != nullptr) best->users.insert(file);
  return best;
}

Lookup SymbolTable::find_value(std::string_view name, uint32_t file) const {
  Symbol* declared = find(name, file);
  for (const bool is_library : {false, true}) {
    if (declared != nullptr && declared->is_library == is_library) return {declared};
    Lookup found;
    for (Symbol* owner : candidates_for(by_member_, name)) {
      if (owner->is_library != is_library || !sees(file, *owner)) continue;
      if (found.symbol != nullptr) return {found.symbol, found.member, owner};
      owner->users.insert(file);
      found = {owner, owner->members.at(name)};
    }
    if (found.symbol != nullptr) return found;
  }
  return {};
}

Lookup SymbolTable::find_member(std::string_view name, uint32_t file, const Type& type) const {
  Lookup found;
  const auto consider = [&](Symbol& owner) {
    const auto member = owner.members.find(name);
    if (member == owner.members.end() || !sees(file, owner)) return;
    owner.users.insert(file);
    found =
        found.symbol == nullptr ? Lookup{&owner, member->second} : Lookup{found.symbol, found.member, &owner};
  };
  if (is_enum(&type)) {
    if (const auto owner = member_owners_.find(type.declaration); owner != member_owners_.end())
      consider(*owner->second);
  } else if (type.kind == TypeKind::Node) {
    for (Symbol* owner : candidates_for(by_member_, name)) {
      if (owner->is(DeclarationKind::Network)) consider(*owner);
      if (found.rival != nullptr) break;
    }
  }
  return found;
}

Symbol* SymbolTable::find_anywhere(std::string_view name) const {
  const auto candidates = candidates_for(by_name_, name);
  const auto is_public = [](const Symbol* symbol) { return rank(*symbol) == 1; };
  if (const auto found = std::ranges::find_if(candidates, is_public); found != candidates.end())
    return *found;
  return candidates.empty() ? nullptr : candidates.front();
}

bool SymbolTable::may_be_lost(std::string_view name, uint32_t file) const {
  return sees_incomplete_[cycles_.of_vertex[file]] || lost_names_.contains(name);
}

void SymbolTable::for_each_visible(uint32_t file, const std::function<void(const Symbol&)>& visit) const {
  for (const Symbol& symbol : symbols_) {
    if (symbol.declaration != nullptr && sees(file, symbol)) visit(symbol);
  }
}

std::string_view describe(DeclarationKind kind) {
  switch (kind) {
    case DeclarationKind::Constant: return "a constant";
    case DeclarationKind::Variable: return "a variable";
    case DeclarationKind::Enum: return "an enum";
    case DeclarationKind::Struct: return "a struct";
    case DeclarationKind::ExternType: return "a type";
    case DeclarationKind::Function: return "a function";
    case DeclarationKind::Action: return "an action";
    case DeclarationKind::Message: return "a message";
    case DeclarationKind::Group: return "a group";
    case DeclarationKind::Cooldown: return "a cooldown";
    case DeclarationKind::Board: return "a board";
    case DeclarationKind::Descriptor: return "a descriptor";
    case DeclarationKind::Network: return "a network";
    case DeclarationKind::Behavior: return "a behavior";
    case DeclarationKind::TaskList: return "a task list";
    case DeclarationKind::Personality: return "a personality";
    case DeclarationKind::Script: return "a script";
    case DeclarationKind::Trait: return "a trait";
    case DeclarationKind::Agent: break;
  }
  return "an agent kind";
}

std::string_view describe(const Declaration& declaration) {
  if (declaration.kind == DeclarationKind::Script) {
    return static_cast<const Script&>(declaration).is_target_script ? "a target script" : "a parent script";
  }
  if (declaration.kind == DeclarationKind::Variable) {
    const Storage storage = static_cast<const Variable&>(declaration).storage;
    if (storage != Storage::Var) return storage == Storage::Input ? "an input" : "a drive";
  }
  return describe(declaration.kind);
}

}  // namespace bhv::sema
