// Literals, names, fields and elements.
#include <limits>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/checker.h"

namespace bhv::sema {
namespace {

using Kind = ast::Expr::Kind;

// A text counts as one value for each so many bytes, since that is about what a value takes.
constexpr size_t kBytesPerValue = 32;

size_t count_values(const Constant& constant) {
  size_t count = value_of<std::string>(constant).size() / kBytesPerValue;
  for (const Constant& element : value_of<std::vector<Constant>>(constant))
    count += 1 + count_values(element);
  return count;
}

}  // namespace

ExprPtr Checker::expression(const ast::Expr& syntax) {
  const auto literal = [&](TypeKind kind, Constant constant) {
    return make(syntax.range, type(kind), expr::Value{std::move(constant)});
  };
  switch (syntax.kind) {
    case Kind::Invalid: return invalid(syntax.range);
    case Kind::Bool: return literal(TypeKind::Bool, {syntax.word.text == "true"});
    case Kind::Int: return integer(syntax, syntax.range, false);
    case Kind::Float: return literal(TypeKind::Float, {syntax.real});
    case Kind::Duration: return literal(TypeKind::Duration, {Duration{int64_t(syntax.integer)}});
    case Kind::String: return literal(TypeKind::String, {syntax.word.text});
    case Kind::None: return literal(TypeKind::None, {});
    case Kind::Self: return builtin_name(syntax.word);
    case Kind::Name: return name(syntax.word);
    case Kind::List: return list(syntax);
    case Kind::Parentheses: return expression(syntax.operands[0]);
    case Kind::Unary: return unary(syntax);
    case Kind::Binary: return binary(syntax);
    case Kind::If: return conditional(syntax);
    case Kind::Call: return call(syntax);
    case Kind::Member: return member(syntax);
    case Kind::Index: return index(syntax);
    case Kind::Is: return self_is(syntax);
    case Kind::Doing: return doing(syntax);
    case Kind::New: return creation(syntax);
    case Kind::Spawn: return spawn(syntax);
    case Kind::Run:
    case Kind::Tasks:
    case Kind::Combine:
    case Kind::Prefixed:
    case Kind::Limited: break;
  }
  error(Code::TypeMismatch, syntax.range, "expected a value, found an activity");
  return invalid(syntax.range);
}

ExprPtr Checker::integer(const ast::Expr& digits, SourceRange range, bool is_negative) {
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

ExprPtr Checker::name(const ast::Word& written) {
  const SourceRange range = written.range;
  if (const Local* local = find_local(written.text)) {
    mention(written, local->range);
    if (local->type->kind == TypeKind::Activity) {
      error(Code::TypeMismatch, range, "{} is an activity, which can only be run or passed on",
            quote(written.text));
      return invalid(range);
    }
    return allow_run_time(range) ? make(range, local->type, expr::LocalRef{local}) : invalid(range);
  }
  const Lookup found = find_value(written);
  if (found.symbol == nullptr) return builtin_name(written);
  if (found.member) {
    mention_member(written, *found.symbol);
  } else {
    mention(written, found.symbol);
  }
  if (found.symbol->is_unusable) return invalid(range);
  if (found.rival != nullptr) {
    error(Code::AmbiguousName, range, "both {} and {} have {}", quote(found.symbol->name()),
          quote(found.rival->name()), quote(written.text))
        .with_help(fmt::format("write `{0}.{2}` or `{1}.{2}`", found.symbol->name(), found.rival->name(),
                               written.text));
    return invalid(range);
  }
  return found.member ? member_value(range, *found.symbol, *found.member)
                      : declared_value(written, *found.symbol);
}

ExprPtr Checker::builtin_name(const ast::Word& written) {
  const SourceRange range = written.range;
  const BuiltinInfo* info = find_builtin(written.text);
  if (info != nullptr || written.text == "sender") mention_builtin(written);
  if (written.text == "sender") {
    if (!allow_run_time(range)) return invalid(range);
    if (MessagePattern* pattern = context_.pattern) {
      if (pattern->sender == nullptr)
        pattern->sender = &program_.locals.emplace_back(Local{written.text, range, type(TypeKind::Entity)});
      return make(range, type(TypeKind::Entity), expr::LocalRef{pattern->sender});
    }
    error(Code::Misplaced, range, "`sender` stands only inside an `on` handler or rule for a message");
  } else if (info == nullptr) {
    report_unknown(written, Wanted::Value);
  } else if (info->parameter_count != BuiltinInfo::kNoParentheses) {
    error(Code::TypeMismatch, range, "{} is a function, not a value", quote(written.text))
        .with_help("call it, with parentheses");
  } else if (info->builtin == Builtin::Targets) {
    error(Code::Misplaced, range, "`targets` stands only in `for e in targets`");
  } else if (info->needs == BuiltinInfo::Needs::Agent ? allow_agent_use(range) : allow_run_time(range)) {
    return make(range, type(info->result), expr::BuiltinCall{info->builtin, {}});
  }
  return invalid(range);
}

ExprPtr Checker::declared_value(const ast::Word& written, const Symbol& symbol) {
  const SourceRange range = written.range;
  const Declaration* declaration = symbol.declaration;
  switch (declaration->kind) {
    case DeclarationKind::Constant: {
      const auto& constant = symbol.as<NamedConstant>();
      if (copied_values_ > kMaxCopiedValues || !may_copy(count_values(constant.value), range))
        return invalid(range);
      return make(range, constant.type, expr::Value{constant.value, declaration});
    }
    case DeclarationKind::Variable: {
      const auto& variable = symbol.as<Variable>();
      return allow_agent_use(range) ? make(range, variable.type, expr::VariableRef{&variable})
                                    : invalid(range);
    }
    case DeclarationKind::Group:
      return make(range, type(TypeKind::Group), expr::Value{{declaration}, declaration});
    case DeclarationKind::Board:
      return make(range, types_.declared(TypeKind::Board, declaration),
                  expr::Value{{declaration}, declaration});
    case DeclarationKind::Network: {
      const std::vector<Node>& nodes = symbol.as<Network>().nodes;
      if (symbol.is_incomplete || !may_copy(nodes.size(), range)) return invalid(range);
      std::vector<Constant> elements;
      elements.reserve(nodes.size());
      for (const Node& node : nodes) elements.emplace_back().value = &node;
      return make(range, types_.list(type(TypeKind::Node)), expr::Value{{std::move(elements)}, declaration});
    }
    default: report_wrong_kind(written, symbol, "a value"); return invalid(range);
  }
}

ExprPtr Checker::member_value(SourceRange range, const Symbol& owner, uint32_t index) {
  if (owner.is(DeclarationKind::Enum)) {
    return make(range, types_.declared(TypeKind::Enum, owner.declaration),
                expr::Value{{int32_t(index)}, owner.declaration});
  }
  const Node* node = &owner.as<Network>().nodes[index];
  return make(range, type(TypeKind::Node), expr::Value{{node}, owner.declaration});
}

ExprPtr Checker::default_argument(const Parameter& parameter, SourceRange range) {
  if (copied_values_ > kMaxCopiedValues || !may_copy(count_values(*parameter.default_value), range))
    return invalid(range);
  return make(range, parameter.local->type, expr::Value{*parameter.default_value});
}

bool Checker::may_copy(size_t values, SourceRange range) {
  if (copied_values_ > kMaxCopiedValues) return false;
  copied_values_ += values;
  if (copied_values_ <= kMaxCopiedValues) return true;
  error(Code::TooLarge, range, "the uses of constant lists add up to more than {} values", kMaxCopiedValues)
      .with_help("name a long list in one function, and call that");
  return false;
}

// ---- Compound values

ExprPtr Checker::list(const ast::Expr& syntax) {
  Arguments elements;
  const Type* element_type = type(TypeKind::Void);
  bool is_sound = true;
  for (const ast::Expr& operand : syntax.operands) {
    const Expr& element = *elements.emplace_back(constant_expression(operand));
    const Type* common = is_error(element.type) ? nullptr : types_.common(element_type, element.type);
    if (common == nullptr)
      mismatch(element, fmt::format("{} like the elements before", quoted(element_type)));
    is_sound &= common != nullptr;
    if (common != nullptr) element_type = common;
  }
  if (!is_sound) return invalid(syntax.range);
  if (list_depth(element_type) >= ast::kMaxDepth) {
    error(Code::TooDeep, syntax.range, "this list is nested more than {} levels deep", ast::kMaxDepth);
    return invalid(syntax.range);
  }

  std::vector<Constant> values;
  values.reserve(elements.size());
  size_t count = 0;
  for (ExprPtr& element : elements) {
    std::optional<Constant> value = evaluate(*convert(std::move(element), element_type), diagnostics_);
    if (!value) return invalid(syntax.range);
    count += 1 + count_values(*value);
    if (count > kMaxListValues) {
      error(Code::TooLarge, syntax.range, "a list can hold at most {} values, with those of the lists in it",
            kMaxListValues);
      return invalid(syntax.range);
    }
    values.push_back(std::move(*value));
  }
  return make(syntax.range, types_.list(element_type), expr::Value{{std::move(values)}});
}

ExprPtr Checker::conditional(const ast::Expr& syntax) {
  ExprPtr condition = value(syntax.operands[0], TypeKind::Bool);
  ExprPtr then_value = value(syntax.operands[1]);
  ExprPtr else_value = value(syntax.operands[2]);
  if (is_error(then_value->type) || is_error(else_value->type)) return invalid(syntax.range);
  const Type* common = types_.common(then_value->type, else_value->type);
  if (common == nullptr)
    return mismatch(*else_value, fmt::format("{} like the first branch", quoted(then_value->type)));
  return make(syntax.range, common,
              expr::Conditional{std::move(condition), convert(std::move(then_value), common),
                                convert(std::move(else_value), common)});
}

ExprPtr Checker::member(const ast::Expr& syntax) {
  const ast::Expr& left = syntax.operands[0];
  const Symbol* owner = left.kind == Kind::Name ? find_unhidden(left.word) : nullptr;
  if (owner != nullptr && !owner->is_unusable) {
    if (owner->is(DeclarationKind::Enum) || owner->is(DeclarationKind::Network)) {
      mention(left.word, owner);
      const std::optional<uint32_t> found = resolve_member(*owner, syntax.word);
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
    case TypeKind::Entity: return agent_variable(syntax, std::move(object));
    case TypeKind::Vec3:
      if (field == "x" || field == "y" || field == "z") {
        return make(syntax.range, type(TypeKind::Float),
                    expr::Component{std::move(object), uint32_t(field[0] - 'x')});
      }
      error(Code::UnknownName, syntax.word.range, "a `vec3` has no field {}", quote(field))
          .with_help("its fields are `x`, `y` and `z`");
      break;
    case TypeKind::Board: {
      const Symbol& board = *boards_.at(object->type->declaration);
      const std::optional<uint32_t> found = resolve_member(board, syntax.word);
      if (!found || !allow_run_time(syntax.range)) break;
      const BoardField& declared = board.as<Board>().fields[*found];
      return make(syntax.range, declared.type, expr::Field{std::move(object), &declared});
    }
    default: error(Code::TypeMismatch, syntax.word.range, "{} has no fields", quoted(object->type));
  }
  return invalid(syntax.range);
}

ExprPtr Checker::index(const ast::Expr& syntax) {
  ExprPtr container = settle(expression(syntax.operands[0]));
  const Type& kind = *container->type;
  if (kind.kind == TypeKind::Map)
    return make(syntax.range, kind.element,
                expr::MapEntry{std::move(container), value(syntax.operands[1], kind.key)});
  if (kind.kind == TypeKind::List) {
    return make(syntax.range, kind.element,
                expr::ListElement{std::move(container), value(syntax.operands[1], TypeKind::Int)});
  }
  value(syntax.operands[1]);
  return mismatch(*require_value(std::move(container)), "a list or a map");
}

ExprPtr Checker::self_is(const ast::Expr& syntax) {
  const ast::Expr& left = without_parentheses(syntax.operands[0]);
  if (left.kind != Kind::Self) {
    error(Code::TypeMismatch, left.range, "only `self` can stand before `is`")
        .with_help("`is` asks for a value of a descriptor; to compare, write `==`");
    return invalid(syntax.range);
  }
  const std::optional<DescriptorValue> asked = descriptor_value(*syntax.name);
  if (!allow_agent_use(left.range) || !asked) return invalid(syntax.range);
  return make(syntax.range, type(TypeKind::Bool), expr::SelfIs{*asked});
}

ExprPtr Checker::creation(const ast::Expr& syntax) {
  if (!allow_run_time(syntax.range)) return invalid(syntax.range);
  const Symbol* declared = symbols_.find(syntax.word.text, syntax.range.file);
  if (syntax.word.text == "group" && (declared == nullptr || !declared->is(DeclarationKind::Board))) {
    return make(syntax.range, type(TypeKind::Group), expr::BuiltinCall{Builtin::NewGroup, {}});
  }
  const Symbol* board = resolve(syntax.word, DeclarationKind::Board);
  if (board == nullptr) return invalid(syntax.range);
  return make(syntax.range, types_.declared(TypeKind::Board, board->declaration),
              expr::BuiltinCall{Builtin::NewBoard, {}});
}

}  // namespace bhv::sema
