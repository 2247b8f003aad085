#include "compiler/front/sema/expression_checker.h"

#include <algorithm>
#include <array>
#include <limits>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/builtins.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/list_checker.h"
#include "compiler/front/sema/match_checker.h"
#include "compiler/front/sema/test_checker.h"

namespace bhv::sema {
namespace {

using Kind = ast::Expr::Kind;

// A text counts as one value for each so many bytes, since that is about what a value takes.
constexpr size_t kBytesPerValue = 32;

}  // namespace

size_t count_values(const Constant& constant) {
  size_t count = value_of<std::string>(constant).size() / kBytesPerValue;
  for (const Constant& element : value_of<std::vector<Constant>>(constant))
    count += 1 + count_values(element);
  return count;
}

ExprPtr ExpressionChecker::expression(const ast::Expr& syntax, const Type* expected) {
  const auto literal = [&](TypeKind kind, Constant constant) {
    return make(syntax.range, type(kind), expr::Value{std::move(constant)});
  };
  switch (syntax.kind) {
    case Kind::Invalid: return invalid(syntax.range);
    case Kind::Bool: return literal(TypeKind::Bool, {syntax.word.text == "true"});
    case Kind::Int: return integer(syntax, syntax.range, false);
    case Kind::Bits: return literal(TypeKind::Int, {int32_t(uint32_t(syntax.integer))});
    case Kind::Float: return literal(TypeKind::Float, {syntax.real});
    case Kind::Duration: return literal(TypeKind::Duration, {Duration{int64_t(syntax.integer)}});
    case Kind::String: return literal(TypeKind::String, {syntax.word.text});
    case Kind::None: return literal(TypeKind::None, {});
    case Kind::Self: return builtin_name(syntax.word);
    case Kind::Name: return name(syntax.word, expected);
    case Kind::List: return lists_.literal(syntax, expected);
    case Kind::Parentheses: return expression(syntax.operands[0], expected);
    case Kind::Unary: return unary(syntax);
    case Kind::Binary: return binary(syntax);
    case Kind::If: return conditional(syntax, expected);
    case Kind::Match: return matches_.expression(syntax, expected);
    case Kind::Call: return calls_.call(syntax, expected);
    case Kind::CaseCall: return calls_.case_call(syntax);
    case Kind::Member: return member(syntax);
    case Kind::Index: return index(syntax, expected);
    case Kind::Is: return is_test(syntax);
    case Kind::Doing: return tests_.doing(syntax);
    case Kind::New: return creation(syntax);
    case Kind::Spawn: return tests_.spawn(syntax);
    case Kind::Run:
    case Kind::Tasks:
    case Kind::Combine:
    case Kind::Prefixed:
    case Kind::Limited:
    case Kind::For:
    case Kind::Spread:
    case Kind::Let:
    case Kind::Try: break;
    case Kind::Braces:
      error(Code::Syntax, syntax.range, "expected one value in these braces, found {}",
            syntax.operands.size());
      return invalid(syntax.range);
  }
  error(Code::TypeMismatch, syntax.range, "expected a value, found an activity");
  return invalid(syntax.range);
}

ExprPtr ExpressionChecker::integer(const ast::Expr& digits, SourceRange range, bool is_negative) {
  constexpr auto kLargest = uint64_t(std::numeric_limits<int32_t>::max());
  if (digits.integer > kLargest + (is_negative ? 1 : 0)) {
    error(Code::InvalidLiteral, range, "{} is out of range for an int", quoted(range))
        .with_help(fmt::format("an int is from -{} to {}; for a float, add `.0`", kLargest + 1, kLargest));
    return invalid(range);
  }
  const auto magnitude = int64_t(digits.integer);
  return make(range, type(TypeKind::Int), expr::Value{{int32_t(is_negative ? -magnitude : magnitude)}});
}

// ---- Names

ExprPtr ExpressionChecker::name(const ast::Word& written, const Type* expected) {
  const SourceRange range = written.range;
  if (const Local* local = scopes().find(written.text)) {
    names_.mention(written, local->range);
    if (local->type->kind == TypeKind::Activity) {
      error(Code::TypeMismatch, range, "{} is an activity, which can only be run or passed on",
            quote(written.text));
      return invalid(range);
    }
    if (is_activity_list(local->type)) {
      error(Code::TypeMismatch, range, "{} is a list of activities, not a value", quote(written.text))
          .with_help(fmt::format(
              "run `{0}[i]`, count with `len({0})`, or write `all for part in {0} {{ ... }}`", written.text));
      return invalid(range);
    }
    return placement_.allow_run_time(range) ? make(range, local->type, expr::LocalRef{local})
                                            : invalid(range);
  }
  const Lookup found = names_.find_value(written, expected);
  if (found.symbol == nullptr) return builtin_name(written);
  if (found.member) {
    names_.mention_member(written, *found.symbol);
  } else {
    names_.mention(written, found.symbol);
  }
  if (found.symbol->is_unusable) return invalid(range);
  // The error that hid the expected type may be the only mistake.
  if (expected != nullptr && is_error(expected) && symbols().is_member_name(written.text))
    return invalid(range);
  if (found.rival != nullptr) {
    names_.report_rivals(written, found);
    return invalid(range);
  }
  return found.member ? member_value(range, *found.symbol, *found.member)
                      : declared_value(written, *found.symbol);
}

ExprPtr ExpressionChecker::builtin_name(const ast::Word& written) {
  const SourceRange range = written.range;
  const BuiltinInfo* info = find_builtin(written.text);
  if (info != nullptr || written.text == "sender") names_.mention_builtin(written);
  if (written.text == "sender") {
    if (!placement_.allow_run_time(range)) return invalid(range);
    if (MessagePattern* pattern = enclosing().pattern) {
      if (pattern->sender == nullptr)
        pattern->sender = &program().locals.emplace_back(Local{written.text, range, type(TypeKind::Entity)});
      return make(range, type(TypeKind::Entity), expr::LocalRef{pattern->sender});
    }
    error(Code::Misplaced, range, "`sender` stands only inside an `on` handler or rule for a message");
  } else if (info == nullptr && !is_builtin_statement(written.text)) {
    names_.report_unknown(written, Wanted::Value);
  } else if (info == nullptr || info->parameter_count != BuiltinInfo::kNoParentheses) {
    error(Code::TypeMismatch, range, "{} is a function, not a value", quote(written.text))
        .with_help("call it, with parentheses");
  } else if (info->builtin == Builtin::Targets) {
    error(Code::Misplaced, range, "`targets` stands only in `for e in targets`");
  } else if (info->builtin == Builtin::TimeInState) {
    if (placement_.allow_state_use(range))
      return make(range, type(info->result), expr::BuiltinCall{info->builtin, {}});
  } else if (info->needs == BuiltinInfo::Needs::Agent ? placement_.allow_agent_use(range)
                                                      : placement_.allow_run_time(range)) {
    return make(range, type(info->result), expr::BuiltinCall{info->builtin, {}});
  }
  return invalid(range);
}

ExprPtr ExpressionChecker::declared_value(const ast::Word& written, const Symbol& symbol) {
  const SourceRange range = written.range;
  const Declaration* declaration = symbol.declaration;
  switch (declaration->kind) {
    case DeclarationKind::Constant: {
      const auto& constant = symbol.as<NamedConstant>();
      if (copied_values_ > kMaxCopiedValues || !may_copy(count_values(constant.value), range))
        return invalid(range);
      const Declaration* named_by = constant.type->kind == TypeKind::List ? declaration : nullptr;
      return make(range, constant.type, expr::Value{{constant.value.value, named_by}, declaration});
    }
    case DeclarationKind::Variable: {
      const auto& variable = symbol.as<Variable>();
      return placement_.allow_agent_use(range) ? make(range, variable.type, expr::VariableRef{&variable})
                                               : invalid(range);
    }
    case DeclarationKind::Group:
      return make(range, type(TypeKind::Group), expr::Value{{declaration}, declaration});
    case DeclarationKind::Board:
      return make(range, types().declared(*declaration), expr::Value{{declaration}, declaration});
    case DeclarationKind::Network: {
      if (symbol.as<Network>().is_extern) return level_nodes(range, symbol.as<Network>(), std::nullopt);
      const std::vector<Node>& nodes = symbol.as<Network>().nodes;
      if (symbol.is_incomplete || !may_copy(nodes.size(), range)) return invalid(range);
      std::vector<Constant> elements;
      elements.reserve(nodes.size());
      for (const Node& node : nodes) elements.emplace_back().value = &node;
      return make(range, types().list(type(TypeKind::Node)),
                  expr::Value{{std::move(elements), declaration}, declaration});
    }
    default: names_.report_wrong_kind(written, symbol, "a value"); return invalid(range);
  }
}

ExprPtr ExpressionChecker::level_nodes(SourceRange range, const Network& network,
                                       std::optional<uint32_t> tag) {
  if (!placement_.allow_run_time(range)) return invalid(range);
  return make(range, types().list(type(TypeKind::Node)), expr::LevelNodes{&network, tag});
}

ExprPtr ExpressionChecker::member_value(SourceRange range, const Symbol& owner, uint32_t index) {
  if (owner.is(DeclarationKind::Enum)) {
    const Type* result = types().declared(*owner.declaration);
    if (result->kind == TypeKind::Enum)
      return make(range, result, expr::Value{{int32_t(index)}, owner.declaration});
    const std::vector<Type::Field>& fields = result->cases[index].fields;
    if (fields.empty())
      return make(range, result, expr::Value{{std::vector{Constant{int32_t(index)}}}, owner.declaration});
    error(Code::ArgumentCount, range, "{} has fields, which need values", quoted(range))
        .note(fields[0].declared->range, "they are declared here")
        .with_help(fmt::format("write `{}(...)`; to ask which member a value is, use `match`",
                               sources().text(range)));
    return invalid(range);
  }
  const auto& network = owner.as<Network>();
  if (index >= network.nodes.size())
    return level_nodes(range, network, index - uint32_t(network.nodes.size()));
  const Node* node = &network.nodes[index];
  return make(range, type(TypeKind::Node), expr::Value{{node}, owner.declaration});
}

ExprPtr ExpressionChecker::default_argument(const Parameter& parameter, SourceRange range) {
  if (copied_values_ > kMaxCopiedValues || !may_copy(count_values(*parameter.default_value), range))
    return invalid(range);
  return make(range, parameter.local->type, expr::Value{*parameter.default_value});
}

Constant ExpressionChecker::initial_value(const Type* declared, SourceRange range) {
  const bool is_union = declared->kind == TypeKind::Union;
  if (!is_union && declared->kind != TypeKind::Struct) return {};
  const Symbol& symbol = symbols().symbol_of(*declared);
  std::vector<Constant> parts(is_union ? 1 : 0, Constant{int32_t{0}});
  for (const Parameter& field : is_union ? symbol.as<Enum>().fields[0] : symbol.as<Struct>().fields) {
    parts.push_back(field.default_value
                        ? evaluate(*default_argument(field, range), diagnostics()).value_or(Constant{})
                        : initial_value(field.local->type, range));
  }
  return {std::move(parts)};
}

ExprPtr ExpressionChecker::enum_members(const ast::Expr& syntax) {
  const Symbol* symbol = syntax.kind == Kind::Name ? names_.find_unhidden(syntax.word) : nullptr;
  if (symbol == nullptr || !symbol->is(DeclarationKind::Enum) || symbol->is_unusable) return nullptr;
  names_.mention(syntax.word, symbol);
  const auto& declared = symbol->as<Enum>();
  if (!declared.fields.empty()) {
    error(Code::TypeMismatch, syntax.range, "`for` cannot run over {}, whose members have fields",
          quote(declared.name));
    return invalid(syntax.range);
  }
  if (!may_copy(declared.members.size(), syntax.range)) return invalid(syntax.range);
  std::vector<Constant> members(declared.members.size());
  for (size_t index = 0; index < members.size(); ++index) members[index].value = int32_t(index);
  return make(syntax.range, types().list(types().declared(declared)),
              expr::Value{{std::move(members)}, &declared});
}

bool ExpressionChecker::may_copy(size_t values, SourceRange range) {
  if (copied_values_ > kMaxCopiedValues) return false;
  copied_values_ += values;
  if (copied_values_ <= kMaxCopiedValues) return true;
  error(Code::TooLarge, range, "the uses of constant lists add up to more than {} values", kMaxCopiedValues)
      .with_help("name a long list in one function, and call that");
  return false;
}

// ---- Compound values

// Without an expected type, the expression with the clearest type is checked first, and gives it to the
// others.
Arguments ExpressionChecker::values_of_one_type(std::span<const ast::Expr> syntax, const Type* expected) {
  Arguments checked(syntax.size());
  if (expected == nullptr && syntax.size() > 1) {
    const auto clearest =
        std::ranges::min_element(syntax, {}, [&](const ast::Expr& each) { return names_.doubt_about(each); });
    expected = (checked[size_t(clearest - syntax.begin())] = value(*clearest))->type;
  }
  for (size_t i = 0; i < syntax.size(); ++i) {
    if (!checked[i]) checked[i] = value_expecting(syntax[i], expected);
  }
  return checked;
}

ExprPtr ExpressionChecker::conditional(const ast::Expr& syntax, const Type* expected) {
  ExprPtr condition = value(syntax.operands[0], TypeKind::Bool);
  if (syntax.operands.size() < 3) {
    error(Code::Syntax, syntax.word.range, "an `if` that gives a value needs an `else`");
    return invalid(syntax.range);
  }
  Arguments branches = values_of_one_type(std::span(syntax.operands).subspan(1), expected);
  const Type* common =
      type_rules_.unify(std::array{&branches.front(), &branches.back()}, expected, "the first branch");
  if (is_error(common)) return invalid(syntax.range);
  return make(syntax.range, common,
              expr::Conditional{std::move(condition), std::move(branches[0]), std::move(branches[1])});
}

ExprPtr ExpressionChecker::member(const ast::Expr& syntax) {
  const ast::Expr& left = syntax.operands[0];
  const Symbol* owner = left.kind == Kind::Name ? names_.find_unhidden(left.word) : nullptr;
  if (owner != nullptr && !owner->is_unusable) {
    if (owner->is(DeclarationKind::Enum) || owner->is(DeclarationKind::Network)) {
      names_.mention(left.word, owner);
      const std::optional<uint32_t> found = names_.resolve_member(*owner, syntax.word);
      return found ? member_value(syntax.range, *owner, *found) : invalid(syntax.range);
    }
    if (owner->is(DeclarationKind::Descriptor)) {
      error(Code::TypeMismatch, syntax.range, "{} belongs to a descriptor, and is not a value",
            quoted(syntax.range))
          .with_help(fmt::format("to ask for it, write `self is {}.{}`", left.word.text, syntax.word.text));
      return invalid(syntax.range);
    }
  }

  ExprPtr object = value(left);
  const std::string& field = syntax.word.text;
  switch (object->type->kind) {
    case TypeKind::Error: break;
    case TypeKind::Entity: return tests_.agent_variable(syntax, std::move(object));
    case TypeKind::Vec3: {
      const std::vector<Type::Field>& fields = object->type->fields;
      if (const auto found = std::ranges::find(fields, field, &Type::Field::name); found != fields.end())
        return make(syntax.range, found->type,
                    expr::RecordField{std::move(object), uint32_t(found - fields.begin())});
      std::vector<std::string> names;
      names.reserve(fields.size());
      for (const Type::Field& each : fields) names.push_back(quote(each.name));
      error(Code::UnknownName, syntax.word.range, "a {} has no field {}", quote(type_name(*object->type)),
            quote(field))
          .with_help("its fields are " + join_words(names, "and"));
      break;
    }
    case TypeKind::Struct: {
      const std::optional<uint32_t> found =
          names_.resolve_member(symbols().symbol_of(*object->type), syntax.word);
      if (!found) break;
      const Type* result = object->type->fields[*found].type;
      return make(syntax.range, result, expr::RecordField{std::move(object), *found});
    }
    case TypeKind::Union:
      error(Code::TypeMismatch, syntax.word.range, "the fields of {} depend on its member",
            quoted(object->type))
          .with_help("read them with `match`");
      break;
    case TypeKind::Board: {
      const Symbol& board = symbols().symbol_of(*object->type);
      const std::optional<uint32_t> found = names_.resolve_member(board, syntax.word);
      if (!found || !placement_.allow_run_time(syntax.range)) break;
      const BoardField& declared = board.as<Board>().fields[*found];
      return make(syntax.range, declared.type, expr::Field{std::move(object), &declared});
    }
    default: error(Code::TypeMismatch, syntax.word.range, "{} has no fields", quoted(object->type));
  }
  return invalid(syntax.range);
}

ExprPtr ExpressionChecker::index(const ast::Expr& syntax, const Type* expected) {
  ExprPtr container = type_rules_.settle(
      expression(syntax.operands[0], expected != nullptr ? types().list(expected) : nullptr));
  const Type& kind = *container->type;
  if (kind.kind == TypeKind::Map)
    return make(syntax.range, kind.element,
                expr::MapEntry{std::move(container), value(syntax.operands[1], kind.key)});
  if (is_list(&kind)) {
    return make(syntax.range, kind.element,
                expr::ListElement{std::move(container), value(syntax.operands[1], TypeKind::Int)});
  }
  value(syntax.operands[1], type(TypeKind::Error));
  return type_rules_.mismatch(*type_rules_.require_value(std::move(container)), "a list or a map");
}

ExprPtr ExpressionChecker::creation(const ast::Expr& syntax) {
  if (!placement_.allow_run_time(syntax.range)) return invalid(syntax.range);
  const Symbol* declared = symbols().find(syntax.word.text, syntax.range.file);
  if (syntax.word.text == "group" && (declared == nullptr || !declared->is(DeclarationKind::Board))) {
    return make(syntax.range, type(TypeKind::Group), expr::BuiltinCall{Builtin::NewGroup, {}});
  }
  const Symbol* board = names_.resolve(syntax.word, DeclarationKind::Board);
  if (board == nullptr) return invalid(syntax.range);
  return make(syntax.range, types().declared(*board->declaration), expr::BuiltinCall{Builtin::NewBoard, {}});
}

// ---- Expressions that must be values or constants

ExprPtr ExpressionChecker::value_expecting(const ast::Expr& syntax, const Type* expected) {
  return type_rules_.require_value(expression(syntax, expected));
}

ExprPtr ExpressionChecker::constant_expression(const ast::Expr& syntax, const Type* expected) {
  const bool outer = std::exchange(enclosing().needs_constant, true);
  ExprPtr checked = value_expecting(syntax, expected);
  enclosing().needs_constant = outer;
  return checked;
}

std::optional<Constant> ExpressionChecker::constant(const ast::Expr& syntax, const Type* wanted) {
  return evaluate(*type_rules_.convert(constant_expression(syntax, wanted), wanted), diagnostics());
}

}  // namespace bhv::sema
