// What may be typed at a place.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "compiler/front/model/naming.h"
#include "compiler/front/stdlib/modules.h"
#include "compiler/front/syntax/keywords.h"
#include "tools/lsp/builtins.h"
#include "tools/lsp/cursor.h"
#include "tools/lsp/features.h"

namespace bhv::lsp {
namespace {

using Body = Cursor::Body;
using Keywords = std::initializer_list<std::string_view>;
using syntax::Construct;
using syntax::keywords_that_start;
using syntax::TokenKind;

class Completer {
 public:
  Completer(const Index& index, const Cursor& cursor)
      : index_(index),
        cursor_(cursor),
        level_(cursor.levels().back()),
        item_(level_.item),
        previous_(from_end(item_)),
        is_in_test_(cursor.keyword() == "test") {}

  std::vector<Completions::Item> run() {
    const bool is_done = level_.body == Body::NewNames || after_dot() || in_header() || in_types() ||
                         in_network() || in_entry_head() || in_pattern() || after_keyword() ||
                         at_item_start() || at_activity() || after_operand();
    if (!is_done) {
      add_values();
      add_labels();
    }
    return std::move(items_);
  }

  std::vector<Completions::Item> values() {
    add_values();
    return std::move(items_);
  }

 private:
  // ---- The places. Each gives whether the cursor is at such a place.

  bool after_dot() {
    if (previous_ != ".") return false;
    if (cursor_.keyword() == "import") {
      add_modules("");
      return true;
    }
    for (const Definition* member : cursor_.members_after(item_.first(item_.size() - 1))) add(*member);
    return true;
  }

  // A declaration, up to its body or value.
  bool in_header() {
    if (level_.body != Body::File || has("=") || has("for")) return false;
    const std::string_view keyword = cursor_.keyword();
    if (keyword.empty()) {
      add_declaration_keywords();
    } else if (previous_ == "import") {
      add_modules("std.");
    } else if (keyword == "precedence") {
      add_all({Kind::Descriptor});
    } else if (has("as") && is_any(previous_, {"as", ","})) {
      add_descriptor_values();
    } else if (has("with") && is_any(previous_, {"with", ","})) {
      add_all({Kind::Trait});
    } else if (previous_ == "on") {
      add_all({Kind::Network});
    } else if (is_any(previous_, {":", "->", "fails"})) {
      add_types();
    } else if (previous_ == "behavior") {
      add_all({Kind::Behavior});
    } else if (previous_ == "extern") {
      add_keywords({"fn", "type", "network"});
    } else if (previous_ == "queued") {
      add_keywords({"message"});
    } else if (is_any(previous_, {"parent", "target"})) {
      add_keywords({"script"});
    } else if (from_end(item_, 1) == "script") {
      add_keywords({"on"});
    } else if (keyword == "agent" && previous_ != "agent" && !has("as")) {
      add_keywords({"as", "with"});
    } else if (is_any(keyword, {"behavior", "fn"}) && previous_ == ")") {
      add_keywords({"as"});
    }
    return true;
  }

  bool in_types() {
    const bool is_list_of_fields = level_.body == Body::Parameters || level_.body == Body::Board;
    const bool is_inner_type =
        level_.body == Body::Parameters && (cursor_.levels().size() > 2 || level_.opener == '[');
    const bool is_in_map = from_end(item_, 2) == "<" && previous_ == ",";
    if ((is_list_of_fields && (is_any(previous_, {":", "<"}) || is_inner_type || is_in_map)) ||
        (previous_ == ":" && is_any(from_end(item_, 2), {"let", "var"}))) {
      add_types();
      return true;
    }
    return is_list_of_fields && (item_.empty() || previous_ == ",");
  }

  bool in_network() {
    if (level_.body != Body::Network) return false;
    if (cursor_.keyword() == "extern") {
      if (item_.empty()) add_keywords({"node", "tag"});
      return true;
    }
    if (item_.empty()) add_keywords({"node"});
    if (from_end(item_, 1) == "node") add_keywords({"at"});
    if (item_.empty() || is_any(previous_, {"-", "->"})) add_declared_with("node", Kind::Node);
    return true;
  }

  // Before the colon, in a script or a personality.
  bool in_entry_head() {
    if ((level_.body != Body::Script && level_.body != Body::Personality) || has(":")) return false;
    const bool is_at_name = item_.empty() || previous_ == ",";
    if (level_.body == Body::Script) {
      const Definition* network = script_network();
      if (!is_at_name) return true;
      if (network != nullptr) std::ranges::for_each(network->members, [&](const auto& node) { add(node); });
      if (cursor_.keyword() == "parent") add_keywords({"all"});
    } else if (is_at_name) {
      for (const syntax::Token& name : cursor_.axes()) add_declared(name, Kind::Variable);
      if (item_.empty()) add_keywords({"else"});
    } else {
      for (const std::string_view level : sema::kLevelNames) add_keywords({level});
    }
    return true;
  }

  bool in_pattern() {
    if (level_.body != Body::Arms || has(":")) return false;
    const Cursor::Words outer = cursor_.levels().end()[-2].item;
    for (const Definition* member : cursor_.cases_of(outer.first(outer.size() - 1))) add(*member);
    if (item_.empty()) add_keywords({"else"});
    return true;
  }

  bool after_keyword() {
    const std::string_view first = item_.empty() ? "" : item_[0].text;
    const std::string_view only = item_.size() == 1 && !level_.is_in_parentheses() ? first : "";
    if (previous_ == "->") {
      add_declared_with("state", Kind::State);
      add_builtins(Kind::Keyword);
    } else if (previous_ == "on" && (first == "place" || has("spawn"))) {
      add_all({Kind::Network});
    } else if (previous_ == "on" || is_any(only, {"send", "discard"}) || is_argument_of("pending", 0)) {
      add_all({Kind::Message});
      if (only == "on" && level_.body == Body::State) add_keywords({"success", "failure"});
    } else if (only == "become" || previous_ == "is" || (previous_ == "as" && has("spawn"))) {
      add_descriptor_values();
      if (previous_ == "is") add_all({Kind::Agent, Kind::Trait});
    } else if (first == "use") {
      add_for_use();
    } else if (previous_ == "new") {
      add_all({Kind::Board});
      add_keywords({"group"});
    } else if (is_argument_of("remaining", 0)) {
      add_all({Kind::Cooldown});
    } else if (previous_ == "spawn") {
      add_all({Kind::Agent});
    } else if (only == "stub") {
      add_all({Kind::Action, Kind::ExternFunction});
    } else if (previous_ == "doing" || is_argument_of("starts", 1) || is_argument_of("finish", 1)) {
      add_all({Kind::Action});
    } else if (only == "interrupt" || (previous_ == "interrupt" && is_any(first, {"urgent", "once"}))) {
      add_keywords({"when", "on"});
    } else if (is_any(previous_, {"urgent", "once"}) && is_any(first, {"urgent", "once"}) && !has("do")) {
      add_keywords({"when", "on", "after", "else", "interrupt", "once"});
    } else {
      return is_any(only, {"let", "var", "for", "state"});
    }
    return true;
  }

  bool at_item_start() {
    if (!item_.empty()) return false;
    switch (level_.body) {
      case Body::Behavior:
        add_keywords({"state", "var", "let", "enter", "exit", "when", "on", "after", "else", "interrupt",
                      "urgent", "once"});
        return true;
      case Body::State:
        add_keywords({"do", "when", "on", "after", "else", "interrupt", "enter", "exit", "every", "var",
                      "let", "urgent", "once"});
        return true;
      case Body::Agent: add_keywords({"do", "on", "every", "mailbox"}); break;
      case Body::Tasks: add_keywords({"weight"}); break;
      case Body::Block: break;
      default: return false;
    }
    add_values();
    add_statement_keywords();
    return true;
  }

  bool at_activity() {
    const bool starts_part = (item_.empty() && level_.body == Body::Parts) ||
                             (previous_ == ":" && level_.body == Body::Arms && cursor_.is_in_activity());
    const bool starts_task = (previous_ == ":" && !level_.is_in_parentheses() && level_.body != Body::Arms) ||
                             (previous_ == "%" && item_.size() == 2 && level_.body == Body::Tasks);
    const bool follows_equals =
        previous_ == "=" &&
        (level_.body == Body::Parts || (level_.body == Body::File && cursor_.keyword() == "behavior"));
    const std::optional<Cursor::Call> call = argument_start();
    const sema::Type* wanted = call ? index_.parameter_type(*call->callee, call->argument) : nullptr;
    if (!starts_part && !starts_task && !follows_equals &&
        !is_any(previous_, {"do", "once", "loop", "atomic", "interruptible", "try", "catch"}) &&
        (wanted == nullptr || wanted->kind != sema::TypeKind::Activity)) {
      return false;
    }
    add_locals(true);
    add_all({Kind::Action, Kind::Behavior});
    if (wanted != nullptr && !wanted->parameters.empty()) return true;
    add_all({Kind::TaskList});
    add_builtins(Kind::Action);
    for (const std::string& word : keywords_that_start(starts_task ? Construct::Task : Construct::Activity))
      add_keywords({word});
    add_keywords({"if", "match"});
    if (item_.empty() && level_.body == Body::Parts) add_keywords({"let"});
    if (previous_ == "do" && level_.body == Body::Agent) add_keywords({"once"});
    return true;
  }

  // Where only an operator or a keyword can follow.
  bool after_operand() {
    if (item_.empty()) return false;
    const syntax::Token& last = item_.back();
    if (last.kind != TokenKind::Name && last.kind != TokenKind::Number && !last.closes()) return false;
    const std::string_view first = item_[0].text;
    if (first == "send") {
      add_keywords({"to"});
    } else if (first == "stub") {
      add_keywords({"takes", "fails", "runs"});
    } else if (has("spawn") && first != "place") {
      add_keywords({"at", "on", "as"});
    } else if (first == "place") {
      add_keywords({"at", "on"});
    } else if (has("do") || has(":") || level_.body == Body::Parts || level_.body == Body::File) {
      add_keywords({"for", "within", "cooldown", "while"});
      if (has("try") && !has("catch")) add_keywords({"catch"});
    } else {
      if ((has("on") || has("after")) && !has("when")) add_keywords({"when"});
      if (has("interrupt")) add_keywords({"do"});
      if (first == "tick") add_keywords({"within"});
      if (is_in_test_) add_keywords({"doing"});
      add_keywords({"and", "or", "in", "else"});
    }
    return true;
  }

  // ---- About the place

  bool has(std::string_view word) const { return level_.has(word); }

  std::optional<Cursor::Call> argument_start() const {
    return item_.empty() || is_any(previous_, {",", ":"}) ? cursor_.call_at(cursor_.levels().size() - 1)
                                                          : std::nullopt;
  }

  bool is_argument_of(std::string_view builtin, size_t number) const {
    const std::optional<Cursor::Call> call = argument_start();
    return call && call->callee == find_builtin_definition(builtin) && call->argument == number;
  }

  const Definition* script_network() const {
    const auto levels = cursor_.levels();
    if (levels.size() < 2 || levels[1].body != Body::Script) return nullptr;
    return index_.find_visible(from_end(levels[0].item, 1));
  }

  // ---- The candidates. Of two with one label, the first hides the second.

  void add(Completions::Item item) {
    if (labels_.insert(item.label).second) items_.push_back(std::move(item));
  }

  void add(const Definition& definition, const std::string& prefix = "") {
    add({prefix + definition.name, definition.kind, definition.signature, definition.documentation,
         definition.type != nullptr ? sema::type_name(*definition.type) : ""});
  }

  void add_keywords(Keywords words) {
    for (const std::string_view word : words) add(Completions::Item{std::string(word)});
  }

  void add_declaration_keywords() {
    for (const std::string& word : keywords_that_start(Construct::Declaration)) {
      if (word == "extern") {
        add_keywords({"extern fn", "extern type", "extern network"});
      } else if (word == "queued") {
        add_keywords({"queued message"});
      } else if (is_any(word, {"parent", "target"})) {
        add_keywords({word + " script"});
      } else if (item_.empty() || !is_any(word, {"private", "import", "precedence", "test"})) {
        add_keywords({word});
      }
    }
  }

  void add_statement_keywords() {
    for (const std::string& word : keywords_that_start(Construct::Statement)) {
      const bool needs_test = is_any(word, {"patch", "expect", "tick", "stub", "with", "place", "seed",
                                            "step", "stop", "restart", "despawn"});
      if ((is_in_test_ || !needs_test) && (word != "return" || cursor_.keyword() == "fn"))
        add_keywords({word});
    }
  }

  void add_all(std::initializer_list<Kind> kinds) {
    for (const auto& [name, definition] : index_.visible()) {
      if (std::ranges::count(kinds, definition->kind) > 0) add(*definition);
    }
  }

  void add_builtins(Kind kind) {
    for (const Definition& builtin : builtin_definitions()) {
      const bool needs_test =
          is_any(builtin.name, {"starts", "finish", "add_node", "add_link", "remove_link", "remove_node"});
      if (builtin.kind == kind && (is_in_test_ || !needs_test)) add(builtin);
    }
  }

  void add_declared(const syntax::Token& name, Kind kind) {
    if (const Definition* definition = cursor_.definition_at(name)) {
      add(*definition);
    } else {
      add(Completions::Item{std::string(name.text), kind});
    }
  }

  void add_declared_with(std::string_view keyword, Kind kind) {
    for (const syntax::Token& name : cursor_.declared_with(keyword)) add_declared(name, kind);
  }

  void add_locals(bool are_activities) {
    for (const Cursor::Level& level : std::views::reverse(cursor_.levels())) {
      for (const Cursor::Local& local : level.locals) {
        const Definition* known = cursor_.definition_at(local.name);
        const bool is_unknown = known == nullptr || known->type == nullptr;
        if (is_unknown || sema::is_activity_list(known->type) ||
            (known->type->kind == sema::TypeKind::Activity) == are_activities)
          add_declared(local.name, Kind::Local);
      }
    }
  }

  void add_modules(const std::string& prefix) {
    for (const stdlib::Module& module : stdlib::modules())
      add(Completions::Item{prefix + std::string(module.name), Kind::File});
  }

  void add_types() {
    add_keywords({"bool", "int", "float", "duration", "vec3", "string", "entity", "node", "group"});
    add_all({Kind::Enum, Kind::Struct, Kind::Board, Kind::ExternType});
    if (cursor_.keyword() == "behavior" && level_.body == Body::Parameters) add_keywords({"activity"});
    if (level_.body == Body::Board && cursor_.keyword() == "board") add_keywords({"map"});
  }

  void add_descriptor_values() {
    for (const auto& [name, descriptor] : index_.visible()) {
      if (descriptor->kind != Kind::Descriptor) continue;
      add(*descriptor);
      std::vector<const Definition*> values;
      add_members(*descriptor, values);
      for (const Definition* value : values) add(*value, descriptor->name + ".");
    }
  }

  void add_for_use() {
    if (item_.size() == 1) {
      add_keywords({"personality", "parent script", "target script"});
    } else if (item_.size() == 2 && previous_ != "personality") {
      add_keywords({"script"});
    } else if (is_any(previous_, {"personality", "script"})) {
      const Kind script = item_[1].is("target") ? Kind::TargetScript : Kind::ParentScript;
      add_all({previous_ == "script" ? script : Kind::Personality});
      add_keywords({"none"});
    }
  }

  // Bare where that is not ambiguous.
  void add_nodes_and_enum_members() {
    std::multimap<std::string_view, std::pair<const Definition*, const Definition*>> members;
    for (const auto& [name, owner] : index_.visible()) {
      if (owner->kind != Kind::Enum && owner->kind != Kind::Network) continue;
      for (const Definition& member : owner->members) members.emplace(member.name, std::pair(owner, &member));
    }
    const Definition* network = script_network();
    for (const auto& [name, entry] : members) {
      const auto [owner, member] = entry;
      const bool is_alone = members.count(name) == 1 && index_.find_visible(name) == nullptr;
      const bool is_bare = (is_alone || owner == network) && !labels_.contains(member->name);
      add({(is_bare ? "" : owner->name + ".") + member->name, member->kind, member->signature,
           member->documentation, owner->kind == Kind::Enum ? owner->name : "node"});
    }
  }

  // The parameters that an argument here can name. Those of a built-in are seldom worth it.
  void add_labels() {
    const std::optional<Cursor::Call> call = previous_ != ":" ? argument_start() : std::nullopt;
    if (!call || call->callee->range.end == 0 || call->callee->kind == Kind::Local) return;
    for (const std::string& parameter : call->callee->parameters)
      add(Completions::Item{std::string(name_of_parameter(parameter)) + ":", Kind::Field, parameter});
  }

  void add_values() {
    add_locals(false);
    if (previous_ == "in" && (is_in_test_ || from_end(item_, 1) == "self")) add_all({Kind::Behavior});
    if (previous_ == "cooldown" || is_argument_of("clear", 0)) add_all({Kind::Cooldown});
    add_all({Kind::Variable, Kind::Constant, Kind::Function, Kind::ExternFunction, Kind::Group, Kind::Board,
             Kind::Enum, Kind::Struct, Kind::Network});
    add_nodes_and_enum_members();
    add_builtins(Kind::Variable);
    add_builtins(Kind::Function);
    add_keywords({"true", "false", "none", "not", "if", "match", "new"});
    if (is_in_test_) add_keywords({"spawn"});
    if (item_.size() == 1 && previous_ == "every") add_keywords({"tick"});
    if (item_.size() == 1 && previous_ == "tick") add_keywords({"until"});
    if (item_.size() == 1 && previous_ == "expect") add_keywords({"fault"});
  }

  const Index& index_;
  const Cursor& cursor_;
  const Cursor::Level& level_;
  Cursor::Words item_;
  std::string_view previous_;
  bool is_in_test_;
  std::vector<Completions::Item> items_;
  std::set<std::string> labels_;
};

}  // namespace

std::vector<Completions::Item> values_at(const Index& index, uint32_t offset) {
  const Cursor cursor(index, offset);
  return Completer(index, cursor).values();
}

Completions complete(Workspace& workspace, const Document& document, Position position) {
  const Index& index = workspace.index_of(document);
  const uint32_t offset = offset_of(index.sources().file(0), position);
  const Cursor cursor(index, offset);
  const std::optional<syntax::Token>& word = cursor.word();
  const bool is_string = word && (word->kind == TokenKind::String || word->kind == TokenKind::UnclosedString);
  const uint32_t begin = word ? word->range.begin + (is_string ? 1 : 0) : offset;
  Completions result{range_of(index.sources(), {0, begin, offset})};
  if (cursor.is_in_comment() || (word && word->kind == TokenKind::Number)) return result;
  if (!is_string) {
    result.items = Completer(index, cursor).run();
  } else if (cursor.keyword() == "import") {
    for (std::string& path : workspace.importable_by(document))
      result.items.push_back({std::move(path), Kind::File});
  }
  return result;
}

}  // namespace bhv::lsp
