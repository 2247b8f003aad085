#include "tools/lsp/cursor.h"

#include <algorithm>
#include <ranges>

#include "compiler/front/syntax/keywords.h"
#include "compiler/front/syntax/layout.h"
#include "tools/lsp/builtins.h"

namespace bhv::lsp {
namespace {

using syntax::TokenKind;

bool holds_cursor(const syntax::Token& token, uint32_t offset) {
  if (offset <= token.range.begin || offset > token.range.end) return false;
  if (token.kind == TokenKind::String) return offset < token.range.end;
  return token.kind != TokenKind::Symbol && token.kind != TokenKind::LineEnd &&
         token.kind != TokenKind::Stray;
}

Cursor::Words without_last(Cursor::Words words, size_t count) {
  return words.first(words.size() - std::min(count, words.size()));
}

}  // namespace

std::string_view from_end(Cursor::Words words, size_t places) {
  return places < words.size() ? words[words.size() - 1 - places].text : "";
}

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

std::string_view name_of_parameter(std::string_view parameter) {
  return parameter.substr(0, parameter.find(':'));
}

void add_members(const Definition& owner, std::vector<const Definition*>& members) {
  for (const Definition& member : owner.members) {
    members.push_back(&member);
    add_members(member, members);
  }
}

size_t Cursor::Level::commas() const { return size_t(std::ranges::count(item, ",", &Token::text)); }

bool Cursor::Level::has(std::string_view word) const {
  return std::ranges::count(item, word, &Token::text) > 0;
}

// ---- Reading up to the cursor

Cursor::Cursor(const Index& index, uint32_t offset) : index_(index) {
  const std::string_view text = index.sources().file(0).text;
  const syntax::Tokens all = syntax::tokenize(text, 0);
  is_in_comment_ = std::ranges::any_of(all.comments, [&](SourceRange comment) {
    return comment.begin < offset && offset < comment.end + (text[comment.begin + 1] == '/' ? 1 : 0);
  });
  for (const Token& token : all.tokens) {
    if (holds_cursor(token, offset)) word_ = token;
  }
  is_in_comment_ |= word_ && word_->kind == TokenKind::UnclosedComment;
  const uint32_t end = word_ ? word_->range.begin : offset;

  Words rest = all.tokens;
  while (std::optional<syntax::Section> section = syntax::take_section(rest)) {
    if (section->tokens[0].range.begin >= end) break;
    declaration_ = std::move(section->tokens);
  }
  size_t at = 0;
  for (; at + 1 < declaration_.size() && declaration_[at].range.end <= end; ++at) {
    const Token& next = declaration_[at + 1];
    if (declaration_[at].kind == TokenKind::LineEnd) {
      end_line(next.range.end <= end ? next : Token());
    } else {
      add(declaration_[at]);
    }
  }
  // A section does not hold what ends it.
  if (at + 1 == declaration_.size()) {
    const uint32_t last = declaration_.back().range.end;
    if (text.substr(last, end - last).find_first_of(";\n") != std::string_view::npos) end_line(Token());
  }
}

void Cursor::add(const Token& token) {
  if (token.opens()) {
    open(token);
  } else if (token.closes()) {
    close(token);
  } else if ((token.is(";") && levels_.back().opener != '[') ||
             (token.is(",") && (levels_.back().body == Body::Parts ||
                                (levels_.back().body == Body::Arms && levels_.back().has(":"))))) {
    end_item();
  } else {
    note_local(token);
    levels_.back().item.push_back(token);
  }
}

void Cursor::open(const Token& token) {
  Body body = Body::Arguments;
  if (token.is("{")) body = body_of_braces();
  if (token.is("(")) body = body_of_parentheses();
  if (token.is("[") && from_end(levels_.back().item) == ":") body = Body::Parameters;
  levels_.back().item.push_back(token);
  levels_.push_back({body, token.symbol()});
}

void Cursor::close(const Token& token) {
  while (token.is("}") && levels_.back().is_in_parentheses()) levels_.pop_back();
  if (levels_.size() == 1 || token.is("}") == levels_.back().is_in_parentheses()) return;
  levels_.pop_back();
  levels_.back().item.push_back(token);
}

// Only a bracket that is never closed lets a line end through to here.
void Cursor::end_line(const Token& next) {
  const std::vector<Token>& item = levels_.back().item;
  if (!item.empty() && !syntax::continues(item.back(), next)) end_item();
}

void Cursor::end_item() {
  while (levels_.back().is_in_parentheses()) levels_.pop_back();
  levels_.back().item.clear();
  std::erase_if(levels_.back().locals, [](const Local& local) { return !local.outlasts_item; });
}

void Cursor::note_local(const Token& token) {
  Level& level = levels_.back();
  if (token.is("in") && from_end(level.item, 1) == "for") level.locals.push_back({level.item.back()});
  if (levels_.size() == 1) return;
  Level& outer = levels_.end()[-2];
  if (level.body == Body::Parameters && token.is(":") && !level.item.empty()) {
    outer.locals.push_back({level.item.back()});
  } else if (!token.can_be_name() || token.is("_")) {
    return;
  } else if (level.body == Body::NewNames && level.opener == '(') {
    outer.locals.push_back({token, false, from_end(outer.item, 1), level.commas()});
  } else if (level.item.size() == 1 && is_any(level.item[0].text, {"let", "var"})) {
    level.locals.push_back({token, true});
  }
}

Cursor::Body Cursor::body_of_braces() const {
  const Level& outer = levels_.back();
  const std::string_view previous = from_end(outer.item);
  if (outer.body == Body::NewNames) return Body::NewNames;
  if (outer.body == Body::Behavior && !outer.item.empty() && outer.item[0].is("state")) return Body::State;
  if (outer.has("match") && !outer.has("{")) return Body::Arms;
  if (!is_any(previous, {"run", "tasks"}) && (previous != ":" || outer.body == Body::Arms) &&
      is_in_activity())
    return Body::Parts;
  if (outer.body == Body::Arms && !is_any(previous, {"tasks"})) return Body::Block;
  if (syntax::can_start(syntax::Construct::BlockActivity, previous) && !is_any(previous, {"run", "tasks"}))
    return Body::Parts;
  if (previous == "tasks" || previous == ":") return Body::Tasks;
  if (outer.body != Body::File || previous == "run") return Body::Block;
  const std::string_view word = keyword();
  if (word == "behavior") return Body::Behavior;
  if (word == "agent" || word == "trait") return Body::Agent;
  if (word == "tasks") return Body::Tasks;
  if (word == "personality") return Body::Personality;
  if (word == "parent" || word == "target") return Body::Script;
  if (word == "network" || word == "extern") return Body::Network;
  if (word == "board" || word == "struct") return Body::Board;
  return word == "enum" || word == "descriptor" ? Body::NewNames : Body::Block;
}

bool Cursor::is_in_activity() const {
  auto level = levels_.rbegin();
  while (level->body == Body::Arms) ++level;
  switch (level->body) {
    case Body::Parts: return true;
    case Body::File: return keyword() == "behavior" && level->has("=");
    case Body::Behavior:
    case Body::State:
    case Body::Agent: return level->has("do");
    case Body::Tasks:
    case Body::Personality:
    case Body::Script: return level->has(":") || level->has("%");
    default: return false;
  }
}

Cursor::Body Cursor::body_of_parentheses() const {
  const Level& outer = levels_.back();
  const std::string_view before_name = from_end(outer.item, 1);
  if (outer.body == Body::NewNames && keyword() == "enum") return Body::Parameters;
  if (outer.body == Body::Behavior && before_name == "state") return Body::Parameters;
  if (is_any(before_name, {"on", "stub"}) || (outer.body == Body::Arms && !outer.has(":")))
    return Body::NewNames;
  const bool declares =
      outer.body == Body::File && is_any(before_name, {"fn", "action", "message", "behavior", "agent"});
  return declares || (outer.body == Body::Parameters && from_end(outer.item) == "activity") ? Body::Parameters
                                                                                            : Body::Arguments;
}

// ---- What the names mean

std::string_view Cursor::keyword() const {
  const std::vector<Token>& item = levels_[0].item;
  const size_t at = !item.empty() && item[0].is("private") ? 1 : 0;
  return at < item.size() ? item[at].text : "";
}

std::vector<syntax::Token> Cursor::declared_with(std::string_view keyword) const {
  std::vector<Token> names;
  for (size_t at = 1; at + 1 < declaration_.size(); ++at) {
    const Token& before = declaration_[at - 1];
    if (declaration_[at].is(keyword) && (before.ends_item() || before.is("{")) &&
        declaration_[at + 1].can_be_name())
      names.push_back(declaration_[at + 1]);
  }
  return names;
}

std::vector<syntax::Token> Cursor::axes() const {
  std::vector<Token> names;
  for (size_t at = 1, depth = 0; at < declaration_.size() && !declaration_[at].is("{"); ++at) {
    const Token& token = declaration_[at];
    if (depth == 1 && token.can_be_name() && is_any(declaration_[at - 1].text, {"(", ","}))
      names.push_back(token);
    if (token.opens()) ++depth;
    if (token.closes()) --depth;
  }
  return names;
}

const Definition* Cursor::definition_at(const Token& name) const {
  const auto found = index_.occurrences_at(name.range.begin);
  return found.empty() ? nullptr : found[0].definition;
}

const Cursor::Local* Cursor::find_local(std::string_view name) const {
  const Local* innermost = nullptr;
  for (const Level& level : levels_) {
    for (const Local& local : level.locals) {
      if (local.name.is(name)) innermost = &local;
    }
  }
  return innermost;
}

const Definition* Cursor::meaning_of(Words words) const {
  const std::string_view name = from_end(words);
  if (words.empty() || words.size() > 2 * ast::kMaxDepth) return nullptr;
  if (const Definition* checked = words.back().can_be_name() ? definition_at(words.back()) : nullptr)
    return checked;
  if (from_end(words, 1) == ".") {
    for (const Definition* member : members_after(without_last(words, 2))) {
      if (member->name == name) return member;
    }
    return nullptr;
  }
  if (from_end(words, 1) == "->") {
    for (const Token& state : declared_with("state")) {
      if (state.is(name)) return definition_at(state);
    }
  }
  if (const Local* local = find_local(name)) return definition_at(local->name);
  if (const Definition* declared = index_.find_visible(name)) return declared;
  for (const auto& [owner_name, owner] : index_.visible()) {
    if (owner->kind != Kind::Enum && owner->kind != Kind::Network) continue;
    const auto member = std::ranges::find(owner->members, name, &Definition::name);
    if (member != owner->members.end()) return &*member;
  }
  return find_builtin_definition(name);
}

const sema::Type* Cursor::type_of(Words words) const {
  if (words.size() > 2 * ast::kMaxDepth) return nullptr;
  if (from_end(words) == "]") {
    const sema::Type* container = type_of(without_last(words, 2));
    return container != nullptr ? container->element : nullptr;
  }
  if (from_end(words) == ")") words = without_last(words, 2);
  const Local* local = from_end(words, 1) != "." ? find_local(from_end(words)) : nullptr;
  if (const Definition* callee = local != nullptr ? index_.find_visible(local->callee) : nullptr)
    return index_.parameter_type(*callee, local->number);
  const Definition* named = meaning_of(words);
  return named != nullptr ? named->type : nullptr;
}

std::vector<const Definition*> Cursor::members_after(Words words) const {
  std::vector<const Definition*> members;
  const bool is_bare = from_end(words, 1) != "." && !words.empty() && words.back().can_be_name();
  const Definition* owner = is_bare ? meaning_of(words) : nullptr;
  if (owner != nullptr && owner->type == nullptr) {
    for (const Definition* each : index_.declarations_of(*owner)) add_members(*each, members);
    return members;
  }
  const sema::Type* type = type_of(words);
  if (type == nullptr) return members;
  if (type->kind == sema::TypeKind::Board || type->kind == sema::TypeKind::Struct)
    add_members(*index_.definition_of(*type), members);
  if (type->kind == sema::TypeKind::Vec3) {
    for (const Definition& field : vector_fields()) members.push_back(&field);
  }
  if (type->kind == sema::TypeKind::Entity) {
    for (const auto& [name, definition] : index_.visible()) {
      if (definition->kind == Kind::Variable && (keyword() == "test" || definition->is_input))
        members.push_back(definition);
    }
  }
  return members;
}

std::vector<const Definition*> Cursor::cases_of(Words words) const {
  std::vector<const Definition*> members;
  const sema::Type* type = type_of(words);
  if (type != nullptr && sema::is_enum(type)) add_members(*index_.definition_of(*type), members);
  return members;
}

std::optional<Cursor::Call> Cursor::call_at(size_t level) const {
  const Level& inside = levels_[level];
  if (inside.opener != '(' || inside.body == Body::Parameters) return std::nullopt;
  const Definition* callee = meaning_of(without_last(levels_[level - 1].item, 1));
  if (callee == nullptr) return std::nullopt;
  const bool takes_arguments = callee->kind == Kind::Function || callee->kind == Kind::ExternFunction ||
                               callee->kind == Kind::Action || callee->kind == Kind::Behavior ||
                               callee->kind == Kind::Message || !callee->parameters.empty();
  if (!takes_arguments) return std::nullopt;
  // A named argument says which parameter it is for.
  const auto comma = std::ranges::find(std::views::reverse(inside.item), ",", &Token::text).base();
  const Words argument(comma, inside.item.end());
  for (size_t number = 0; argument.size() > 1 && argument[1].is(":") && number < callee->parameters.size();
       ++number) {
    if (name_of_parameter(callee->parameters[number]) == argument[0].text) return Call{callee, number};
  }
  return Call{callee, inside.commas()};
}

}  // namespace bhv::lsp
