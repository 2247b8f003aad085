#include "tools/outline/document.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "compiler/front/source/encoding.h"
#include "compiler/front/syntax/parse.h"
#include "compiler/front/syntax/tokens.h"
#include "tools/format/saved_form.h"

namespace bhv::outline {
namespace {

// Trees take much memory, so only those of an edit are kept. The others are parsed again when they are
// opened.
constexpr size_t kMostKeptTrees = 4;

class HeadReader {
 public:
  HeadReader(std::string_view text, Head& head) : text_(text), head_(head) {}

  void operator()(const ast::Unparsed&) { head_.kind = "broken"; }
  void operator()(const ast::Precedence&) { head_.kind = "precedence"; }
  void operator()(const ast::ExternType&) { head_.kind = "extern type"; }
  void operator()(const ast::Group&) { head_.kind = "group"; }
  void operator()(const ast::Cooldown&) { head_.kind = "cooldown"; }
  void operator()(const ast::Tasks&) { head_.kind = "tasks"; }
  void operator()(const ast::Trait&) { head_.kind = "trait"; }
  void operator()(const ast::Personality&) { head_.kind = "personality"; }
  void operator()(const ast::Struct& node) { read("struct", node.fields); }
  void operator()(const ast::Board& node) { read("board", node.fields); }
  void operator()(const ast::Message& node) { read("message", node.fields); }
  void operator()(const ast::Action& node) { read("action", node.parameters); }
  void operator()(const ast::Agent& node) { read("agent", node.parameters); }

  void operator()(const ast::Import& node) {
    head_.kind = "import";
    head_.name = node.path.text;
  }
  void operator()(const ast::Test& node) {
    head_.kind = "test";
    head_.name = node.title.text;
  }
  void operator()(const ast::Script& node) {
    head_.kind = node.is_target_script ? "target script" : "parent script";
    head_.type = node.network.text;
  }
  void operator()(const ast::Data& node) {
    constexpr const char* kKeywords[] = {"const", "input", "var", "drive"};
    head_.kind = kKeywords[size_t(node.kind)];
    if (node.kind == ast::Data::Kind::Drive) head_.type = "float";
    if (node.type) head_.type = source(node.type->range);
  }
  void operator()(const ast::Enum& node) {
    head_.kind = "enum";
    for (const ast::Enum::Member& each : node.members) head_.members.push_back(each.name.text);
  }
  void operator()(const ast::Descriptor& node) {
    head_.kind = "descriptor";
    read_values(node.values, "");
  }
  void operator()(const ast::Network& node) {
    head_.kind = "network";
    for (const ast::Network::Node& each : node.nodes) head_.members.push_back(each.name.text);
    for (const ast::Word& each : node.tags) head_.members.push_back(each.text);
  }
  void operator()(const ast::Function& node) {
    read(node.body ? "fn" : "extern fn", node.parameters, node.selection);
    if (node.result) head_.type = source(node.result->range);
  }
  void operator()(const ast::Behavior& node) {
    read("behavior", node.parameters, node.selection);
    for (const ast::Member& each : node.members) {
      if (each.kind == ast::Member::Kind::State) head_.members.push_back(each.name.text);
    }
  }

 private:
  std::string source(SourceRange range) const { return std::string(Span{range.begin, range.end}.in(text_)); }

  void read(const char* kind, const std::vector<ast::Parameter>& parameters,
            const std::vector<ast::QualifiedName>& selection = {}) {
    head_.kind = kind;
    for (const ast::Parameter& each : parameters)
      head_.parameters.push_back(
          {each.name.text, source(each.type.range), each.value ? source(each.value->range) : ""});
    for (const ast::QualifiedName& each : selection)
      head_.variant += (head_.variant.empty() ? "" : ", ") + source(each.range);
  }

  void read_values(const std::vector<ast::Descriptor::Value>& values, const std::string& prefix) {
    for (const ast::Descriptor::Value& each : values) {
      head_.members.push_back(prefix + each.name.text);
      read_values(each.values, prefix + each.name.text + ".");
    }
  }

  std::string_view text_;
  Head& head_;
};

Head head_of(const ast::Declaration& declaration, std::string_view text,
             std::span<const syntax::Token> tokens) {
  Head head{.name = declaration.name.text,
            .documentation = declaration.documentation,
            .is_private = declaration.is_private,
            .is_damaged = declaration.is_damaged};
  std::visit(HeadReader(text, head), declaration.node);
  std::set<std::string_view> names;
  const auto start = [](const syntax::Token& token) { return token.range.begin; };
  for (auto token = std::ranges::lower_bound(tokens, declaration.range.begin, {}, start);
       token != tokens.end() && token->range.begin < declaration.range.end; ++token) {
    if (token->kind == syntax::TokenKind::Name && token->text != head.name) names.insert(token->text);
  }
  for (const std::string& member : head.members) names.erase(member);
  head.mentions.assign(names.begin(), names.end());
  return head;
}

}  // namespace

Document::Document(std::string path, std::string bytes, bool has_code)
    : path_(std::move(path)), has_code_(has_code) {
  set_bytes(std::move(bytes));
}

const Entry* Document::find(std::string_view id) const {
  id = id.substr(0, id.find('/'));
  const auto found = std::ranges::find_if(entries_, [&](const Entry& each) { return each.head->id == id; });
  return found != entries_.end() ? &*found : nullptr;
}

const Entry* Document::entry_at(uint32_t offset) const {
  const auto after =
      std::ranges::upper_bound(entries_, offset, {}, [](const Entry& each) { return each.span.begin; });
  return after != entries_.begin() && offset <= after[-1].span.end ? &after[-1] : nullptr;
}

std::shared_ptr<const ast::Declaration> Document::syntax_of(const Entry& entry) const {
  if (entry.syntax) return entry.syntax;
  SourceSet sources;
  Diagnostics ignored;
  ast::File tree = syntax::parse("", "", std::string(entry.span.in(text_)), sources, ignored);
  // The rest of a broken declaration may read differently by itself.
  if (tree.declarations.empty()) tree.declarations.emplace_back();
  return entry.syntax = std::make_shared<ast::Declaration>(std::move(tree.declarations[0]));
}

void Document::apply(std::span<const Edit> edits) {
  std::vector<Replacement> replacements;
  replacements.reserve(edits.size());
  for (const auto& [span, text] : edits) replacements.push_back({{0, span.begin, span.end}, text});
  set_bytes(format::apply_edits(bytes_, replacements));
}

void Document::set_bytes(std::string bytes) {
  Diagnostics ignored;
  DecodedText decoded = decode(bytes_ = std::move(bytes), 0, ignored);
  is_text_ = decoded.quality == DecodedText::Quality::Clean;
  const Edit change = difference(text_, decoded.text);
  const auto shift = uint32_t(decoded.text.size() - text_.size());
  text_ = std::move(decoded.text);
  offsets_ = Utf16Offsets(text_);
  last_syntax_error_.clear();
  if (!has_code_ || (change.span.is_empty() && change.text.empty())) return;

  // A declaration stays if a line end parts it from the change, and from the comments that the change may
  // have added or removed.
  auto first = std::ranges::partition_point(
      entries_, [&](const Entry& each) { return each.span.end < line_start(text_, change.span.begin); });
  auto last = std::partition_point(first, entries_.end(), [&](const Entry& each) {
    return each.span.begin <= change.span.end ||
           start_of_comments(text_, each.span.begin + shift, "///") <= change.span.end + shift;
  });
  // The items of a declaration with a brace too many lie behind it, as broken declarations.
  while (first != entries_.begin() &&
         (first[-1].head->is_damaged || (first != entries_.end() && first->head->is_damaged)))
    --first;
  while (last != entries_.end() && last->head->is_damaged) ++last;
  const Span part{first == entries_.begin() ? 0 : first[-1].span.end,
                  last == entries_.end() ? uint32_t(text_.size()) : last->span.begin + shift};
  std::vector<Entry> found;
  if (!is_truncated_ && index(part, found)) {
    for (Entry& each : std::span(last, entries_.end()))
      each.span = {each.span.begin + shift, each.span.end + shift};
    entries_.insert(entries_.erase(first, last), found.begin(), found.end());
  } else {
    entries_.clear();
    is_truncated_ = !index({0, uint32_t(text_.size())}, entries_);
  }
  give_ids();
}

bool Document::index(Span part, std::vector<Entry>& found) {
  SourceSet sources;
  Diagnostics diagnostics;
  const std::string_view text = part.in(text_);
  const auto tree =
      std::make_shared<ast::File>(syntax::parse("", "", std::string(text), sources, diagnostics));
  const std::vector<syntax::Token> tokens = syntax::tokenize(text, 0).tokens;
  last_syntax_error_ = diagnostics.has_errors() ? diagnostics.all()[0].message : "";
  for (const ast::Declaration& each : tree->declarations) {
    const bool keeps_tree = tree->declarations.size() <= kMostKeptTrees || each.is_damaged;
    found.push_back({std::make_shared<Head>(head_of(each, text, tokens)),
                     {part.begin + each.range.begin, part.begin + each.range.end},
                     keeps_tree ? std::shared_ptr<const ast::Declaration>(tree, &each) : nullptr});
  }
  return !tree->is_truncated;
}

void Document::give_ids() {
  std::unordered_map<std::string, int> counts(entries_.size());
  for (Entry& entry : entries_) {
    const Head& head = *entry.head;
    std::string id = head.kind + (head.name.empty() ? "" : " ") + head.name +
                     (head.variant.empty() ? "" : " as ") + head.variant;
    std::ranges::replace(id, '/', '|');
    if (const int count = ++counts[id]; count > 1) id += " #" + std::to_string(count);
    if (id == head.id) continue;
    auto renamed = std::make_shared<Head>(head);
    renamed->id = std::move(id);
    entry.head = std::move(renamed);
  }
}

}  // namespace bhv::outline
