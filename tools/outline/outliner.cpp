#include "tools/outline/outliner.h"

#include <algorithm>

namespace bhv::outline {

using Kind = ast::Expr::Kind;

Outliner::Outliner(const Document& document, const Entry& entry, const FindHead& find_head)
    : text_(document.text()),
      syntax_(document.syntax_of(entry)),
      find_head_(find_head),
      shift_(entry.span.begin - syntax_->range.begin),
      tokens_(syntax::tokenize(entry.span.in(text_), 0).tokens) {
  std::erase_if(tokens_, [](const syntax::Token& each) { return each.kind == syntax::TokenKind::LineEnd; });
  for (syntax::Token& each : tokens_)
    each.range = {0, each.range.begin + entry.span.begin, each.range.end + entry.span.begin};
}

const Head* Outliner::find_head(std::string_view name) const {
  const Head* declared = find_head_(name);
  return declared != nullptr ? declared : builtin_head(name);
}

// ---- Places

static auto first_from(const std::vector<syntax::Token>& tokens, uint32_t offset) {
  return std::ranges::partition_point(tokens,
                                      [&](const syntax::Token& each) { return each.range.begin < offset; });
}

Span Outliner::token_after(uint32_t offset) const {
  const auto found = first_from(tokens_, offset);
  return found != tokens_.end() ? Span{found->range.begin, found->range.end} : Span{offset, offset};
}

Span Outliner::token_before(uint32_t offset) const {
  const auto found = first_from(tokens_, offset);
  return found != tokens_.begin() ? Span{found[-1].range.begin, found[-1].range.end} : Span{offset, offset};
}

Span Outliner::brackets_after(uint32_t offset, char opener) const {
  const auto first = first_from(tokens_, offset);
  if (first == tokens_.end() || first->symbol() != opener) return {offset, offset};
  int depth = 0;
  for (auto token = first; token != tokens_.end(); ++token) {
    depth += token->opens() ? 1 : token->closes() ? -1 : 0;
    if (depth == 0) return {first->range.begin, token->range.end};
  }
  return {first->range.begin, tokens_.back().range.end};
}

// ---- Nodes

Node Outliner::node(std::string kind, Sort sort, SourceRange range) const {
  return {.kind = std::move(kind),
          .sort = sort,
          .label = excerpt(span(range).in(text_)),
          .span = span(range),
          .anchor = span(range)};
}

void Outliner::add(Node& parent, Node child, int list) {
  child.list = list;
  parent.children.push_back(std::move(child));
}

int Outliner::add_list(Node& node, std::vector<Sort> sorts, Span brackets, char opener, bool has_commas) {
  node.lists.push_back({std::move(sorts), brackets, opener, has_commas});
  return int(node.lists.size() - 1);
}

uint32_t Outliner::add_name(Node& node, const ast::Word& name) const {
  node.name = name.text;
  node.anchor = span(name.range);
  add_field(node, "name", "Name", Input::Name, node.anchor);
  if (starts_line(text_, node.span.begin) && node.sort != Sort::Statement && node.sort != Sort::Activity) {
    add_field(node, "documentation", "Description", Input::Documentation,
              {start_of_comments(text_, node.span.begin, "///"), line_start(text_, node.span.begin)});
  }
  Span old_names;
  for (const ast::Rename& each : syntax_->renames) {
    if (each.name.range.begin == name.range.begin)
      old_names = {span(each.old_names.front().range).begin, span(each.old_names.back().range).end};
  }
  return add_optional(node, "was", "Old names, for saves", Input::Text, old_names, node.anchor.end, " was ")
      .outer.end;
}

uint32_t Outliner::add_parameters(Node& node, const std::vector<ast::Parameter>& parameters, uint32_t offset,
                                  char opener) const {
  const Span brackets = brackets_after(offset, opener);
  const int list = add_list(node, {Sort::Parameter}, brackets, opener, true);
  for (const ast::Parameter& each : parameters) {
    const SourceRange last = each.value ? each.value->range : each.type.range;
    Node child = this->node("parameter", Sort::Parameter, {0, each.name.range.begin, last.end});
    add_name(child, each.name);
    add_field(child, "type", "Type", Input::Choice, span(each.type.range), "type");
    add_optional(child, "value", "Default", Input::Value, each.value ? span(last) : Span(),
                 span(each.type.range).end, " = ")
        .wants = text(each.type.range);
    add(node, std::move(child), list);
  }
  return brackets.end;
}

// ---- Fields

Field& Outliner::add_field(Node& node, std::string key, std::string label, Input input, Span span,
                           std::string wants) {
  return node.fields.emplace_back(Field{.key = std::move(key),
                                        .label = std::move(label),
                                        .input = input,
                                        .span = span,
                                        .wants = std::move(wants),
                                        .outer = span});
}

Field& Outliner::add_optional(Node& node, std::string key, std::string label, Input input, Span present,
                              uint32_t place, std::string before, std::string after) const {
  Field& field = add_field(node, std::move(key), std::move(label), input,
                           present.is_empty() ? Span{place, place} : present);
  field.is_optional = true;
  if (!present.is_empty()) field.outer = {place, after.empty() ? present.end : token_after(present.end).end};
  field.before = std::move(before);
  field.after = std::move(after);
  return field;
}

void Outliner::add_flag(Node& node, const std::string& word, std::string label, bool is_set,
                        uint32_t place) const {
  Field& field =
      add_field(node, word, std::move(label), Input::Flag, is_set ? token_after(place) : Span{place, place});
  field.is_optional = true;
  field.after = " ";
  if (is_set) field.outer.end = token_after(field.span.end).begin;
}

void Outliner::add_options(Node& node, std::string label, Span span, std::vector<std::string> options) {
  add_field(node, "form", std::move(label), Input::Choice, span).options = std::move(options);
}

Field& Outliner::add_value(Node& node, std::string key, std::string label, const ast::Expr& value,
                           std::string type) const {
  Field& field =
      add_field(node, std::move(key), std::move(label), Input::Value, span(value.range), std::move(type));
  if (field.wants == "bool") make_condition(field, &value);
  return field;
}

void Outliner::make_condition(Field& field, const ast::Expr* condition) const {
  field.input = Input::Condition;
  field.wants = "bool";
  if (condition != nullptr) add_terms(field, *condition, "");
}

void Outliner::add_terms(Field& field, const ast::Expr& condition, const std::string& joiner) const {
  const std::string& word = condition.word.text;
  constexpr std::string_view kRelations[] = {"==", "!=", "<", "<=", ">", ">=", "in"};
  if (condition.kind == Kind::Binary && (word == "and" || word == "or")) {
    add_terms(field, condition.operands[0], joiner);
    add_terms(field, condition.operands[1], word);
  } else if (condition.kind == Kind::Binary && std::ranges::count(kRelations, word) != 0) {
    field.terms.push_back(
        {joiner, text(condition.operands[0].range), word, text(condition.operands[1].range)});
  } else if (condition.kind == Kind::Is) {
    field.terms.push_back({joiner, text(condition.operands[0].range), word, text(condition.name->range)});
  } else {
    field.terms.push_back({joiner, text(condition.range)});
  }
}

void Outliner::add_arguments(Node& node, const std::vector<Parameter>& parameters,
                             const std::vector<ast::Expr>& arguments, uint32_t place) const {
  const Span brackets = brackets_after(place, '(');
  node.fields.back().outer.end = brackets.end;
  std::vector<const ast::Expr*> given(parameters.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    const ast::Expr& each = arguments[index];
    const auto named =
        each.label ? std::ranges::find(parameters, each.label->text, &Parameter::name) : parameters.end();
    const size_t number = each.label ? size_t(named - parameters.begin()) : index;
    if (number < given.size() && given[number] == nullptr) {
      given[number] = &each;
    } else {
      add_value(node, "argument " + std::to_string(index + 1), "Argument " + std::to_string(index + 1), each,
                "");
    }
  }
  for (size_t index = 0; index < parameters.size(); ++index) {
    const auto& [name, type, initial] = parameters[index];
    const ast::Expr* argument = given[index];
    if (argument != nullptr && type == "activity") {
      add(node, activity_node(*this, *argument));
    } else if (argument != nullptr) {
      add_value(node, "argument " + name, name, *argument, type);
    } else {
      const bool is_next = index == arguments.size() && (index == 0 || !arguments.back().label);
      const std::string label = is_next ? "" : name + ": ";
      const uint32_t end = !arguments.empty()    ? span(arguments.back().range).end
                           : brackets.is_empty() ? place
                                                 : brackets.begin + 1;
      const std::string before = !arguments.empty() ? ", " : brackets.is_empty() ? "(" : "";
      add_optional(node, "argument " + name, name, Input::Value, {}, end, before + label,
                   brackets.is_empty() ? ")" : "")
          .wants = type;
    }
  }
}

}  // namespace bhv::outline
