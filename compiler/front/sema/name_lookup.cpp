#include "compiler/front/sema/name_lookup.h"

#include <algorithm>
#include <array>

#include "compiler/front/sema/builtins.h"
#include "compiler/front/stdlib/modules.h"

namespace bhv::sema {
namespace {

// A suggestion searches all names, and perhaps the standard library, so only the first errors get one.
constexpr size_t kMostSuggestions = 100;

constexpr std::array kNamedTypes{TypeKind::Bool,  TypeKind::Int,     TypeKind::Float,  TypeKind::Duration,
                                 TypeKind::Vec3,  TypeKind::String,  TypeKind::Entity, TypeKind::Node,
                                 TypeKind::Group, TypeKind::Activity};

bool is_any(const Symbol& symbol, std::initializer_list<DeclarationKind> kinds) {
  return std::ranges::any_of(kinds, [&](DeclarationKind kind) { return symbol.is(kind); });
}

bool is_type(const Symbol& symbol) {
  using enum DeclarationKind;
  return is_any(symbol, {Enum, Struct, Board, ExternType});
}

// The library is formatted, so its public declarations begin their lines.
const stdlib::Module* library_module_with(std::string_view keyword, std::string_view name) {
  const std::string head = fmt::format("\n{} {}(", keyword, name);
  for (const stdlib::Module& module : stdlib::modules()) {
    if (module.text.find(head) != std::string_view::npos) return &module;
  }
  return nullptr;
}

std::string_view without_article(std::string_view words) { return words.substr(words.find(' ') + 1); }

}  // namespace

// ---- Mentions

void NameLookup::mention(const ast::Word& name, std::optional<SourceRange> declared) {
  if (mentions_ != nullptr) mentions_->push_back({name.range, declared});
}

// Of whichever is not null.
void NameLookup::mention(const ast::Word& name, const Symbol* symbol, const Local* local) {
  if (local != nullptr) mention(name, local->range);
  if (symbol != nullptr) mention(name, symbol->syntax->name.range);
}

void NameLookup::mention_member(const ast::Word& name, const Symbol& owner) {
  if (mentions_ == nullptr) return;
  for (auto [it, end] = owner.member_ranges.equal_range(name.text); it != end; ++it)
    mention(name, it->second);
}

// ---- Locals

const Local* NameLookup::declare_local(const ast::Word& name, const Type* local_type, bool is_mutable) {
  if (const Local* first = scopes().find_in_innermost(name.text))
    error(Code::Duplicate, name.range, "{} is declared twice", quote(name.text))
        .note(first->range, "the first is here");
  const Local* local = &program().locals.emplace_back(Local{name.text, name.range, local_type, is_mutable});
  scopes().bind(local);
  return local;
}

const Local* NameLookup::activity_list(const ast::Expr& syntax) {
  const ast::Expr& bare = without_parentheses(syntax);
  const Local* local = bare.kind == ast::Expr::Kind::Name ? scopes().find(bare.word.text) : nullptr;
  if (local == nullptr || !is_activity_list(local->type)) return nullptr;
  mention(bare.word, local->range);
  return local;
}

bool NameLookup::is_first(Seen& seen, const ast::Word& name, std::string_view what) {
  const auto [first, is_new] = seen.try_emplace(name.text, name.range);
  if (!is_new)
    error(Code::Duplicate, name.range, "{} has {} twice", what, quote(name.text))
        .note(first->second, "the first is here");
  return is_new;
}

// ---- Top-level names

Lookup NameLookup::find_value(const ast::Word& name, const Type* expected) const {
  if (expected != nullptr && (is_enum(expected) || expected->kind == TypeKind::Node)) {
    const Lookup usual = find_value(name);
    if (has_type(usual, *expected)) return usual;
    const Lookup member = symbols().find_member(name.text, name.range.file, *expected);
    return member.symbol != nullptr ? member : usual;
  }
  if (Symbol* network = enclosing().script_network) {
    if (const auto node = network->members.find(name.text); node != network->members.end())
      return {network, node->second};
  }
  return symbols().find_value(name.text, name.range.file);
}

// `wanted` is an enum, or the type of nodes.
bool NameLookup::has_type(const Lookup& found, const Type& wanted) const {
  if (found.symbol == nullptr || found.rival != nullptr) return false;
  const Symbol& symbol = *found.symbol;
  if (found.member)
    return wanted.kind == TypeKind::Node ? symbol.is(DeclarationKind::Network)
                                         : symbol.declaration == wanted.declaration;
  if (symbol.is(DeclarationKind::Constant)) return symbol.as<NamedConstant>().type == &wanted;
  return symbol.is(DeclarationKind::Variable) && !enclosing().needs_constant && !enclosing().is_in_list &&
         symbol.as<Variable>().type == &wanted;
}

Lookup NameLookup::find_case(const ast::Word& name, const Type* expected) const {
  if (!symbols().is_member_name(name.text) || scopes().find(name.text) != nullptr) return {};
  const Symbol* function = symbols().find(name.text, name.range.file);
  if (function != nullptr && function->is(DeclarationKind::Function) &&
      function->as<Function>().result == expected)
    return {};
  Lookup found = find_value(name, expected);
  const auto has_fields = [](const Symbol* owner) {
    return owner != nullptr && owner->is(DeclarationKind::Enum) && !owner->as<Enum>().fields.empty();
  };
  return found.member && (has_fields(found.symbol) || has_fields(found.rival)) ? found : Lookup();
}

Doubt NameLookup::doubt_about(const ast::Expr& syntax) const {
  using Kind = ast::Expr::Kind;
  if (syntax.kind == Kind::Name) {
    if (!symbols().is_member_name(syntax.word.text) || scopes().find(syntax.word.text) != nullptr)
      return Doubt::None;
    const Lookup found = find_value(syntax.word);
    if (found.symbol == nullptr) return Doubt::None;
    if (found.rival != nullptr) return Doubt::Full;
    // Only the nodes of a script hide other members.
    if (found.member) return found.symbol == enclosing().script_network ? Doubt::Some : Doubt::None;
    using enum DeclarationKind;
    return is_any(*found.symbol, {Constant, Variable, Group, Board, Network}) ? Doubt::Some : Doubt::Full;
  }
  if (syntax.kind == Kind::Call && symbols().is_member_name(syntax.word.text)) {
    const Symbol* hiding = find_unhidden(syntax.word);
    if (hiding == nullptr)
      return find_case(syntax.word, nullptr).rival != nullptr ? Doubt::Full : Doubt::None;
    if (hiding->is(DeclarationKind::Function)) return Doubt::None;
    return hiding->is(DeclarationKind::Struct) ? Doubt::Some : Doubt::Full;
  }
  const bool is_choice = syntax.kind == Kind::If || syntax.kind == Kind::Match;
  const bool takes_type_of_parts = syntax.kind == Kind::Parentheses || syntax.kind == Kind::List || is_choice;
  if (!takes_type_of_parts) return Doubt::None;
  // One part with a clear type settles the others.
  Doubt least = Doubt::Full;
  for (const ast::Expr& part : std::span(syntax.operands).subspan(is_choice ? 1 : 0)) {
    least = std::min(least, doubt_about(part));
    if (least == Doubt::None) break;
  }
  return least;
}

Symbol* NameLookup::find_unhidden(const ast::Word& name) const {
  return scopes().find(name.text) == nullptr ? symbols().find(name.text, name.range.file) : nullptr;
}

Symbol* NameLookup::resolve(const ast::Word& name, DeclarationKind kind) {
  Symbol* symbol = symbols().find(name.text, name.range.file);
  mention(name, symbol);
  if (symbol == nullptr) {
    if (Diagnostic* diagnostic = report_unknown(name, without_article(describe(kind)))) {
      suggest(*diagnostic, name, [&](NearestWord& nearest) {
        symbols().for_each_visible(name.range.file, [&](const Symbol& it) {
          if (it.is(kind)) nearest.consider(it.name());
        });
      });
    }
    return nullptr;
  }
  if (symbol->is_unusable) return nullptr;
  if (symbol->is(kind)) return symbol;
  report_wrong_kind(name, *symbol, describe(kind));
  return nullptr;
}

std::optional<uint32_t> NameLookup::resolve_member(const Symbol& owner, const ast::Word& name) {
  mention_member(name, owner);
  if (const auto found = owner.members.find(name.text); found != owner.members.end()) return found->second;
  if (owner.is_incomplete) return std::nullopt;
  std::string_view what = "member";
  if (owner.is(DeclarationKind::Network)) what = owner.as<Network>().is_extern ? "node or tag" : "node";
  if (owner.is(DeclarationKind::Descriptor)) what = "value";
  if (is_any(owner, {DeclarationKind::Board, DeclarationKind::Struct})) what = "field";
  if (owner.is(DeclarationKind::Behavior)) what = "state";
  suggest(
      error(Code::UnknownName, name.range, "{} has no {} {}", quote(owner.name()), what, quote(name.text)),
      name, [&](NearestWord& nearest) {
        for (const auto& [member, index] : owner.members) nearest.consider(member);
      });
  return std::nullopt;
}

std::optional<DescriptorValue> NameLookup::descriptor_value(const ast::QualifiedName& name,
                                                            bool may_be_kind) {
  const ast::Word& first = name.first;
  if (!name.second.is_written() && symbols().find(first.text, first.range.file) == nullptr) {
    Diagnostic* diagnostic = report_unknown(first, may_be_kind ? "kind, trait or descriptor" : "descriptor");
    if (diagnostic == nullptr) return std::nullopt;
    suggest(*diagnostic, first, [&](NearestWord& nearest) {
      symbols().for_each_visible(first.range.file, [&](const Symbol& it) {
        if (may_be_kind && is_any(it, {DeclarationKind::Agent, DeclarationKind::Trait}))
          nearest.consider(it.name());
        if (!it.is(DeclarationKind::Descriptor)) return;
        nearest.consider(it.name());
        const std::string full = fmt::format("{}.{}", it.name(), first.text);
        if (it.members.contains(first.text))
          diagnostic->with_fix(fmt::format("write `{}`", full), first.range, full);
      });
    });
    return std::nullopt;
  }
  const Symbol* symbol = resolve(first, DeclarationKind::Descriptor);
  if (symbol == nullptr) return std::nullopt;
  const std::optional<uint32_t> index = name.second.is_written() ? resolve_member(*symbol, name.second) : 0;
  if (!index) return std::nullopt;
  return DescriptorValue{&symbol->as<Descriptor>(), *index};
}

// Sorted by descriptor. In a declaration, a root says nothing.
std::optional<std::vector<DescriptorValue>> NameLookup::selection(std::span<const ast::QualifiedName> names,
                                                                  bool keeps_roots) {
  std::vector<DescriptorValue> values;
  Seen seen;
  bool is_sound = true;
  for (const ast::QualifiedName& name : names) {
    const std::optional<DescriptorValue> value = descriptor_value(name);
    if (!value) {
      is_sound = false;
    } else if (const auto [first, is_new] = seen.try_emplace(name.first.text, name.range); !is_new) {
      error(Code::Duplicate, name.range, "an agent has only one value of {}", quote(name.first.text))
          .note(first->second, "the other is here");
      is_sound = false;
    } else if (value->index != 0 || keeps_roots) {
      values.push_back(*value);
    }
  }
  if (!is_sound) return std::nullopt;
  std::ranges::sort(values, {}, [](const DescriptorValue& value) { return value.descriptor->index; });
  return values;
}

// ---- Types

// Only a type hides a type, so `input duration: duration` works.
const Type* NameLookup::named_type(const ast::Word& name) {
  const Symbol* symbol = symbols().find(name.text, name.range.file);
  if (symbol != nullptr && !symbol->is_unusable && is_type(*symbol)) {
    mention(name, symbol);
    return types().declared(*symbol->declaration);
  }
  for (const TypeKind kind : kNamedTypes) {
    if (type_name(*type(kind)) == name.text) return type(kind);
  }
  mention(name, symbol);
  if (symbol == nullptr) {
    report_unknown(name, Wanted::Type);
  } else if (!symbol->is_unusable) {
    report_wrong_kind(name, *symbol, "a type");
  }
  return type(TypeKind::Error);
}

// ---- Errors

// Null if nothing is reported, or if the cause is already clear.
Diagnostic* NameLookup::report_unknown(const ast::Word& name, std::string_view what) {
  if (is_lost(name) || symbols().may_be_lost(name.text, name.range.file)) return nullptr;
  Diagnostic& diagnostic = error(Code::UnknownName, name.range, "unknown {} {}", what, quote(name.text));
  const Symbol* elsewhere = symbols().find_anywhere(name.text);
  if (elsewhere == nullptr) return &diagnostic;
  diagnostic.note(elsewhere->syntax->name.range, elsewhere->syntax->is_private
                                                     ? "this one is private to its file"
                                                     : "this one is in a file that is not imported here");
  return nullptr;
}

void NameLookup::report_unknown(const ast::Word& name, Wanted wanted) {
  constexpr auto kWhat = std::to_array<std::string_view>({"name", "function", "activity", "type"});
  Diagnostic* diagnostic = report_unknown(name, kWhat[size_t(wanted)]);
  if (diagnostic == nullptr) return;
  if (wanted == Wanted::Value && (name.text == "null" || name.text == "nil" || name.text == "this")) {
    const std::string meant = name.text == "this" ? "self" : "none";
    diagnostic->with_fix(fmt::format("write `{}`", meant), name.range, meant);
    return;
  }
  if ((wanted == Wanted::Function || wanted == Wanted::Activity) && suggestions_ < kMostSuggestions) {
    if (const auto* module = library_module_with(wanted == Wanted::Function ? "fn" : "behavior", name.text)) {
      diagnostic->with_help(fmt::format("the standard library has it: add `import std.{}`", module->name));
      return;
    }
  }
  suggest(*diagnostic, name, [&](NearestWord& nearest) {
    symbols().for_each_visible(name.range.file, [&](const Symbol& it) {
      using enum DeclarationKind;
      const std::array fits{is_any(it, {Constant, Variable, Group, Board, Network, Enum}),
                            is_any(it, {Function, Struct}), is_any(it, {Action, Behavior, TaskList}),
                            is_type(it)};
      if (fits[size_t(wanted)]) nearest.consider(it.name());
      const bool has_calls = it.is(Enum) && !it.as<sema::Enum>().fields.empty();
      if (!(wanted == Wanted::Value ? is_any(it, {Enum, Network}) : wanted == Wanted::Function && has_calls))
        return;
      for (const auto& [member, index] : it.members) nearest.consider(member);
    });
    for (const Local* local : scopes().locals()) {
      if (wanted == (local->type->kind == TypeKind::Activity ? Wanted::Activity : Wanted::Value))
        nearest.consider(local->name);
    }
    for (const BuiltinName& builtin : builtin_names()) {
      using Role = BuiltinName::Role;
      const std::array fits{builtin.role == Role::Value,
                            builtin.role == Role::Function || builtin.role == Role::Statement,
                            builtin.role == Role::Activity, false};
      if (fits[size_t(wanted)]) nearest.consider(builtin.name);
    }
    const auto offer = [&](Wanted when, const auto& words) {
      for (const std::string_view word : words) {
        if (wanted == when) nearest.consider(word);
      }
    };
    offer(Wanted::Value, std::array{"true", "false", "none"});
    for (const TypeKind kind : kNamedTypes) offer(Wanted::Type, std::array{type_name(*type(kind))});
  });
}

void NameLookup::suggest(Diagnostic& diagnostic, const ast::Word& name,
                         const std::function<void(NearestWord&)>& offer) {
  if (++suggestions_ > kMostSuggestions) return;
  NearestWord nearest(name.text);
  offer(nearest);
  if (!nearest.best().empty() && diagnostic.help.empty()) {
    diagnostic.with_fix(fmt::format("did you mean `{}`?", nearest.best()), name.range, nearest.best());
  }
}

void NameLookup::report_rivals(const ast::Word& name, const Lookup& found) {
  error(Code::AmbiguousName, name.range, "both {} and {} have {}", quote(found.symbol->name()),
        quote(found.rival->name()), quote(name.text))
      .with_help(
          fmt::format("write `{0}.{2}` or `{1}.{2}`", found.symbol->name(), found.rival->name(), name.text));
}

void NameLookup::report_wrong_kind(const ast::Word& name, const Symbol& symbol, std::string_view wanted) {
  error(Code::TypeMismatch, name.range, "{} is {}, not {}", quote(name.text), describe(*symbol.declaration),
        wanted)
      .note(symbol.declaration->range, "it is declared here");
}

}  // namespace bhv::sema
