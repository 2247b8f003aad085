#include "compiler/front/sema/variant_checker.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/naming.h"
#include "compiler/front/sema/limits.h"

namespace bhv::sema {
namespace {

using Selection = std::vector<DescriptorValue>;
using Key = std::vector<std::pair<uint32_t, uint32_t>>;

Key key_of(const Selection& selection) {
  Key key;
  for (const DescriptorValue& value : selection) key.emplace_back(value.descriptor->index, value.index);
  return key;
}

uint32_t depth_of(DescriptorValue value) { return value.descriptor->values[value.index].depth; }

bool is_above(DescriptorValue upper, DescriptorValue lower) {
  return upper.index <= lower.index && lower.index < upper.descriptor->values[upper.index].end;
}

// The depth in each descriptor of the precedence.
std::vector<uint32_t> ranks_of(const Selection& selection, std::span<const Descriptor* const> precedence) {
  std::vector<uint32_t> ranks;
  for (const Descriptor* descriptor : precedence) {
    const auto named = std::ranges::find(selection, descriptor, &DescriptorValue::descriptor);
    ranks.push_back(named != selection.end() ? depth_of(*named) : 0);
  }
  return ranks;
}

// Whether an agent can match both while each is the deeper in some descriptor. If so, `combination`
// becomes the least that such an agent is.
bool compete(const Selection& a, const Selection& b, Selection& combination) {
  combination.clear();
  bool a_is_deeper = false;
  bool b_is_deeper = false;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool takes_a = j == b.size() || (i < a.size() && a[i].descriptor->index <= b[j].descriptor->index);
    const bool takes_b = i == a.size() || (j < b.size() && b[j].descriptor->index <= a[i].descriptor->index);
    const Descriptor* descriptor = takes_a ? a[i].descriptor : b[j].descriptor;
    const DescriptorValue of_a = takes_a ? a[i++] : DescriptorValue{descriptor, 0};
    const DescriptorValue of_b = takes_b ? b[j++] : DescriptorValue{descriptor, 0};
    if (!is_above(of_a, of_b) && !is_above(of_b, of_a)) return false;
    a_is_deeper |= of_a.index > of_b.index;
    b_is_deeper |= of_b.index > of_a.index;
    combination.push_back(of_a.index > of_b.index ? of_a : of_b);
  }
  return a_is_deeper && b_is_deeper;
}

}  // namespace

void VariantChecker::check_precedence(const ast::Declaration& syntax) {
  if (const auto* unparsed = std::get_if<ast::Unparsed>(&syntax.node))
    is_precedence_known_ &= !unparsed->keyword.empty() && unparsed->keyword != "precedence";
  const auto* precedence = std::get_if<ast::Precedence>(&syntax.node);
  if (precedence == nullptr) return;
  if (precedence_range_) {
    error(Code::Duplicate, syntax.range, "a program has only one `precedence`")
        .note(*precedence_range_, "the first is here");
    is_precedence_known_ = false;
    return;
  }
  precedence_range_ = syntax.range;
  Seen seen;
  for (const ast::Word& descriptor : precedence->descriptors) {
    const Symbol* symbol = names_.resolve(descriptor, DeclarationKind::Descriptor);
    is_precedence_known_ &= symbol != nullptr;
    if (symbol != nullptr && names_.is_first(seen, descriptor, "`precedence`"))
      precedence_.push_back(&symbol->as<Descriptor>());
  }
}

void VariantChecker::order(Symbol& symbol) {
  if (!symbol.is(DeclarationKind::Behavior) && !symbol.is(DeclarationKind::Function)) return;
  std::vector<const ast::Declaration*> definitions{symbol.syntax};
  for (const ast::Declaration* other : symbol.others) {
    if (!selection_of(*other).empty()) definitions.push_back(other);
  }
  if (definitions.size() > kMaxVariants) {
    error(Code::TooLarge, definitions[kMaxVariants]->name.range,
          "{} can have at most {} variants, its default included", describe(*symbol.declaration),
          kMaxVariants);
    symbol.is_incomplete = true;
  }
  bool are_all_known = true;
  for (const ast::Declaration* syntax : definitions) {
    std::optional<Selection> when = names_.selection(selection_of(*syntax));
    are_all_known &= when.has_value();
    if (when) symbol.choices.push_back({syntax, std::move(*when)});
  }
  if (symbol.choices.size() < 2) return;
  remove_duplicates(symbol);
  if (are_all_known && is_order_known(symbol)) report_ambiguous(symbol);
  // Among equals in the precedence, the winner is at least as deep everywhere, and so deepest in sum.
  const auto strength = [&](const Choice& choice) {
    std::vector<uint32_t> ranks = ranks_of(choice.when, precedence_);
    ranks.push_back(0);
    for (const DescriptorValue& value : choice.when) ranks.back() += depth_of(value);
    // The place only makes the order the same everywhere.
    return std::tuple(ranks, -int64_t{choice.syntax->range.file}, -int64_t{choice.syntax->range.begin});
  };
  std::ranges::sort(symbol.choices, std::ranges::greater(), strength);
}

bool VariantChecker::is_order_known(const Symbol& symbol) const {
  return !symbol.is_incomplete && is_precedence_known_ && !symbols().is_incomplete();
}

void VariantChecker::remove_duplicates(Symbol& symbol) {
  std::map<Key, SourceRange> seen;
  for (Choice& choice : std::exchange(symbol.choices, {})) {
    const auto [first, is_new] = seen.try_emplace(key_of(choice.when), choice.syntax->name.range);
    if (is_new) {
      symbol.choices.push_back(std::move(choice));
      continue;
    }
    error(Code::Duplicate, choice.syntax->name.range, "{} already has {}", quote(symbol.name()),
          choice.when.empty() ? "a default" : fmt::format("a variant for `{}`", display_name(choice.when)))
        .note(first->second, "the first is here");
  }
}

// Reports the later of two variants that can both match without a winner.
void VariantChecker::report_ambiguous(const Symbol& symbol) {
  std::set<Key> present;
  for (const Choice& choice : symbol.choices) present.insert(key_of(choice.when));
  // Only those that the precedence does not part can be ambiguous.
  std::map<std::vector<uint32_t>, std::vector<const Choice*>> peers;
  Selection combination;
  for (const Choice& choice : symbol.choices) {
    std::vector<const Choice*>& earlier = peers[ranks_of(choice.when, precedence_)];
    for (const Choice* other : earlier) {
      if (!compete(other->when, choice.when, combination) || present.contains(key_of(combination))) continue;
      const std::string both = display_name(combination);
      error(Code::AmbiguousVariant, choice.syntax->name.range,
            "two variants of {} fit an agent that is `{}` equally well", quote(symbol.name()), both)
          .note(other->syntax->name.range, "the other is here")
          .with_help(fmt::format("add a variant `as {}`, or rank the descriptors with `precedence`", both));
      break;
    }
    earlier.push_back(&choice);
  }
}

void VariantChecker::check_parameters(const ast::Word& name, std::span<const ast::Parameter> written,
                                      std::span<const Parameter> own, const Declaration& owner,
                                      std::span<const Parameter> expected) {
  if (own.size() != expected.size()) {
    error(Code::VariantSignature, name.range, "a variant has as many parameters as its default: {}, not {}",
          expected.size(), own.size())
        .note(owner.range, "the default is here");
    return;
  }
  for (size_t i = 0; i < own.size(); ++i) {
    const Parameter& base = expected[i];
    const Type* wanted = base.local->type;
    if (is_error(wanted) || is_error(own[i].local->type)) continue;
    if (own[i].local->type != wanted) {
      error(Code::VariantSignature, written[i].type.range,
            "a variant has the parameter types of its default: {}, not {}", quoted(wanted),
            quoted(own[i].local->type))
          .note(base.local->range, "the default's parameter is here");
    } else if (own[i].default_value &&
               !(base.default_value && are_identical(*own[i].default_value, *base.default_value, *wanted))) {
      error(Code::VariantSignature, written[i].value->range,
            "a variant takes the default arguments of its default, and cannot have others")
          .note(base.local->range, "the default's parameter is here");
    }
  }
}

void VariantChecker::check_type(const ast::Type& written, const Type* own, const Declaration& owner,
                                const Type* expected) {
  if (own == expected || is_error(own) || (expected != nullptr && is_error(expected))) return;
  error(Code::VariantSignature, written.range, "a variant has the types of its default, which has {} here",
        expected != nullptr ? quoted(expected) : "none")
      .note(owner.range, "the default is here");
}

// ---- base

bool VariantChecker::is_base(const ast::Word& callee) const {
  return callee.text == "base" && scopes().find(callee.text) == nullptr &&
         names_.find_unhidden(callee) == nullptr;
}

std::optional<uint32_t> VariantChecker::base_choice(const ast::Word& callee, DeclarationKind kind) {
  names_.mention_builtin(callee);
  const Symbol* symbol = enclosing().defined;
  const uint32_t own = enclosing().choice;
  if (symbol != nullptr && !symbol->is(kind)) {
    error(kind == DeclarationKind::Function ? Code::ActivityAsStatement : Code::TypeMismatch, callee.range,
          "`base` is {} here, not {}", describe(*symbol->declaration),
          kind == DeclarationKind::Function ? "a function" : "an activity");
  } else if (symbol == nullptr || (own < symbol->choices.size() && symbol->choices[own].when.empty())) {
    error(Code::Misplaced, callee.range, "`base` stands only in a variant")
        .note("it calls the definition that the agent would get without that variant");
  } else if (own + 1 < symbol->choices.size()) {
    if (is_order_known(*symbol) && with_base_.emplace(symbol, own).second)
      check_without(*symbol, own, callee);
    return own + 1;
  }
  return std::nullopt;
}

// A variant for a combination of values may be all that decides between two others.
void VariantChecker::check_without(const Symbol& symbol, uint32_t choice, const ast::Word& base) {
  const auto is_wider = [&](const Choice& other) {
    return std::ranges::all_of(other.when, [&](DescriptorValue upper) {
      return std::ranges::any_of(symbol.choices[choice].when, [&](DescriptorValue lower) {
        return upper.descriptor == lower.descriptor && is_above(upper, lower);
      });
    });
  };
  const Choice* winner = nullptr;
  Selection combination;
  for (const Choice& other : std::span(symbol.choices).subspan(choice + 1)) {
    if (!is_wider(other)) continue;
    if (winner == nullptr) winner = &other;
    if (ranks_of(winner->when, precedence_) != ranks_of(other.when, precedence_)) return;
    if (!compete(winner->when, other.when, combination)) continue;
    error(Code::AmbiguousVariant, base.range, "without this variant, two others of {} fit equally well",
          quote(symbol.name()))
        .note(winner->syntax->name.range, "one is here")
        .note(other.syntax->name.range, "the other is here")
        .with_help("rank the descriptors with `precedence`");
    return;
  }
}

}  // namespace bhv::sema
