// Finds what a name stands for, and reports the names that stand for nothing. It also
// records each use of a name, if an editor asked for that.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/names.h"

namespace bhv::sema {

// The names that a list has had so far, to find a repeated one.
using Seen = std::unordered_map<std::string_view, SourceRange>;
// What an unknown name should have been. This decides which names are suggested.
enum class Wanted { Value, Function, Activity, Type };

// How much the meaning of an expression depends on the type that is expected of it.
enum class Doubt {
  None,
  Some,  // it has a short member that a constant, variable or other value hides
  Full,  // it has a short member that means nothing without an expected type
};

class NameLookup : CheckerBase {
 public:
  NameLookup(Context& context, std::vector<Mention>* mentions) : CheckerBase(context), mentions_(mentions) {}

  void mention(const ast::Word& name, std::optional<SourceRange> declared);
  void mention(const ast::Word& name, const Symbol* symbol, const Local* local = nullptr);
  void mention_member(const ast::Word& name, const Symbol& owner);
  void mention_builtin(const ast::Word& name) { mention(name, std::nullopt); }
  const Local* declare_local(const ast::Word& name, const Type* local_type, bool is_mutable = false);
  // Reports the name if `seen` already has it.
  bool is_first(Seen& seen, const ast::Word& name, std::string_view what);
  // With an expected type, a member of that type wins over every top-level name that has another type.
  Lookup find_value(const ast::Word& name, const Type* expected = nullptr) const;
  // The member with fields that a call of this name makes. The symbol is null if it is some other call.
  Lookup find_case(const ast::Word& name, const Type* expected) const;
  Doubt doubt_about(const ast::Expr& syntax) const;
  // The `[activity]` parameter that the expression names, or null.
  const Local* activity_list(const ast::Expr& syntax);
  // The top-level symbol, unless a local hides it. The `find_` functions report nothing.
  Symbol* find_unhidden(const ast::Word& name) const;
  // The next five report an error and give nothing, or the type Error, if the name does not fit.
  Symbol* resolve(const ast::Word& name, DeclarationKind kind);
  std::optional<uint32_t> resolve_member(const Symbol& owner, const ast::Word& name);
  std::optional<DescriptorValue> descriptor_value(const ast::QualifiedName& name, bool may_be_kind = false);
  std::optional<std::vector<DescriptorValue>> selection(std::span<const ast::QualifiedName> names,
                                                        bool keeps_roots = false);
  const Type* named_type(const ast::Word& name);
  Diagnostic* report_unknown(const ast::Word& name, std::string_view what);
  void report_unknown(const ast::Word& name, Wanted wanted);
  void suggest(Diagnostic& diagnostic, const ast::Word& name, const std::function<void(NearestWord&)>& offer);
  void report_rivals(const ast::Word& name, const Lookup& found);
  void report_wrong_kind(const ast::Word& name, const Symbol& symbol, std::string_view wanted);

 private:
  bool has_type(const Lookup& found, const Type& wanted) const;

  std::vector<Mention>* mentions_;  // null if nobody wants them
  size_t suggestions_ = 0;
};

}  // namespace bhv::sema
