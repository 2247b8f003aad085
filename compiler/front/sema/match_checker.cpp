#include "compiler/front/sema/match_checker.h"

#include <string>
#include <utility>

#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/statement_checker.h"

namespace bhv::sema {
namespace {

constexpr size_t kMostNamedCases = 12;

const ast::Word& member_of(const ast::QualifiedName& name) {
  return name.second.is_written() ? name.second : name.first;
}

}  // namespace

template <class Body, class CheckBody>
std::vector<Arm<Body>> MatchChecker::arms(const ast::Word& keyword, const Expr& subject,
                                          std::span<const ast::Pattern> patterns, CheckBody check_body) {
  const Symbol* owner = is_enum(subject.type) ? &symbols().symbol_of(*subject.type) : nullptr;
  if (owner == nullptr) type_rules_.mismatch(subject, "a member of an enum");
  Coverage coverage(owner != nullptr ? owner->members.size() : 0);
  bool is_coverage_known = owner != nullptr;
  std::vector<Arm<Body>> result;
  for (const ast::Pattern& written : patterns) {
    Pattern pattern{.range = written.range};
    if (written.cases.empty() && &written != &patterns.back()) {
      error(Code::Misplaced, written.range, "`else` is the last arm of a `match`");
      is_coverage_known = false;
    } else if (written.cases.empty()) {
      for (uint32_t index = 0; index < coverage.size(); ++index) {
        if (!std::exchange(coverage[index], written.range)) pattern.cases.push_back(index);
      }
    }
    for (const ast::QualifiedName& name : written.cases)
      is_coverage_known &= owner != nullptr && add_case(name, *owner, pattern, coverage);
    const Scope scope(scopes());
    bind_fields(written, owner, pattern);
    result.push_back({std::move(pattern), check_body(result.size())});
  }
  if (is_coverage_known) report_missing(keyword, owner->as<Enum>(), coverage);
  return result;
}

bool MatchChecker::add_case(const ast::QualifiedName& name, const Symbol& owner, Pattern& pattern,
                            Coverage& coverage) {
  if (name.second.is_written()) {
    const Symbol* named = names_.resolve(name.first, DeclarationKind::Enum);
    if (named != nullptr && named != &owner)
      error(Code::TypeMismatch, name.range, "expected {}, found {}", quote(owner.name()),
            quote(named->name()));
    if (named != &owner) return false;
  }
  const std::optional<uint32_t> index = names_.resolve_member(owner, member_of(name));
  if (!index) return false;
  if (const std::optional<SourceRange> first = std::exchange(coverage[*index], name.range)) {
    error(Code::Duplicate, name.range, "this `match` has {} twice", quote(member_of(name).text))
        .note(*first, "the first is here");
  }
  pattern.cases.push_back(*index);
  return true;
}

void MatchChecker::bind_fields(const ast::Pattern& syntax, const Symbol* owner, Pattern& pattern) {
  if (syntax.bindings.empty()) return;
  const std::vector<Parameter> no_fields;
  const std::vector<Parameter>* fields = nullptr;
  if (!pattern.cases.empty())
    fields = owner->as<Enum>().fields.empty() ? &no_fields : &owner->as<Enum>().fields[pattern.cases[0]];
  pattern.fields = calls_.bindings(member_of(syntax.cases[0]), syntax.bindings, fields);
}

void MatchChecker::report_missing(const ast::Word& keyword, const Enum& declared, const Coverage& coverage) {
  std::vector<std::string> names;
  size_t count = 0;
  for (size_t index = 0; index < coverage.size(); ++index) {
    if (!coverage[index] && ++count <= kMostNamedCases) names.push_back(quote(declared.members[index]));
  }
  if (count == 0) return;
  if (count > names.size()) names.push_back(fmt::format("{} more", count - names.size()));
  error(Code::MissingCase, keyword.range, "this `match` does not cover {}", join_words(names, "and"))
      .note(declared.range, fmt::format("{} is declared here", quote(declared.name)))
      .with_help(fmt::format("add {}, or end with `else: ...`", count == 1 ? "an arm" : "the arms"));
}

ExprPtr MatchChecker::expression(const ast::Expr& syntax, const Type* expected) {
  expr::Match match{expressions_.value(syntax.operands[0])};
  const Type* so_far = expected;
  match.arms = arms<ExprPtr>(syntax.word, *match.subject, syntax.patterns, [&](size_t arm) {
    ExprPtr value = expressions_.value_expecting(syntax.operands[arm + 1], so_far);
    if (so_far == nullptr) so_far = value->type;
    return value;
  });
  std::vector<ExprPtr*> values;
  values.reserve(match.arms.size());
  for (Arm<ExprPtr>& arm : match.arms) values.push_back(&arm.body);
  const Type* result = type_rules_.unify(values, expected, "the arms before");
  if (is_error(result) || !is_enum(match.subject->type)) return invalid(syntax.range);
  return make(syntax.range, result, std::move(match));
}

stmt::Match MatchChecker::statement(const ast::Stmt& syntax) {
  stmt::Match match{expressions_.value(*syntax.first)};
  match.arms = arms<Block>(syntax.keyword, *match.subject, syntax.patterns,
                           [&](size_t arm) { return statements_.block(syntax.arms[arm]); });
  return match;
}

activity::Match MatchChecker::activity(const ast::Expr& syntax) {
  activity::Match match{expressions_.value(syntax.operands[0])};
  match.arms = arms<ActivityPtr>(syntax.word, *match.subject, syntax.patterns,
                                 [&](size_t arm) { return activities_.activity(syntax.operands[arm + 1]); });
  return match;
}

}  // namespace bhv::sema
