// From the syntax tree of one declaration to its nodes.
#pragma once

#include "compiler/front/syntax/tokens.h"
#include "tools/outline/node.h"

namespace bhv::outline {

// Makes the fields and lists that many kinds of node have.
class Outliner {
 public:
  using Input = Field::Input;

  Outliner(const Document& document, const Entry& entry, const FindHead& find_head);

  const ast::Declaration& declaration() const { return *syntax_; }
  const Head* find_head(std::string_view name) const;

  // ---- Places, all in the file's text

  Span span(SourceRange range) const { return {range.begin + shift_, range.end + shift_}; }
  std::string text(Span part) const { return std::string(part.in(text_)); }
  std::string text(SourceRange range) const { return text(span(range)); }
  // The first token that begins at the offset or later, and the last that ends there or earlier.
  Span token_after(uint32_t offset) const;
  Span token_before(uint32_t offset) const;
  // If the next token is the opener, it with all up to its partner. Otherwise the empty span at the offset.
  Span brackets_after(uint32_t offset, char opener) const;

  // ---- Nodes

  Node node(std::string kind, Sort sort, SourceRange range) const;
  static void add(Node& parent, Node child, int list = Node::kFixed);
  static int add_list(Node& node, std::vector<Sort> sorts, Span brackets, char opener = '{',
                      bool has_commas = false);
  // Adds the fields for the name, its old names and its comment. Returns the end of the names.
  uint32_t add_name(Node& node, const ast::Word& name) const;
  // Returns the end of the brackets.
  uint32_t add_parameters(Node& node, const std::vector<ast::Parameter>& parameters, uint32_t offset,
                          char opener = '(') const;

  // ---- Fields

  static Field& add_field(Node& node, std::string key, std::string label, Input input, Span span,
                          std::string wants = "");
  // `present` is empty if the field is absent, and `place` is then where it goes.
  Field& add_optional(Node& node, std::string key, std::string label, Input input, Span present,
                      uint32_t place, std::string before, std::string after = "") const;
  void add_flag(Node& node, const std::string& word, std::string label, bool is_set, uint32_t place) const;
  static void add_options(Node& node, std::string label, Span span, std::vector<std::string> options);
  Field& add_value(Node& node, std::string key, std::string label, const ast::Expr& value,
                   std::string type) const;
  void make_condition(Field& field, const ast::Expr* condition) const;
  // A field for each parameter, but a child for each activity. `place` is the end of the callee's name, whose
  // field must be the last. Its `outer` then includes the arguments.
  void add_arguments(Node& node, const std::vector<Parameter>& parameters,
                     const std::vector<ast::Expr>& arguments, uint32_t place) const;

 private:
  void add_terms(Field& field, const ast::Expr& condition, const std::string& joiner) const;

  std::string_view text_;
  std::shared_ptr<const ast::Declaration> syntax_;
  const FindHead& find_head_;
  uint32_t shift_;
  std::vector<syntax::Token> tokens_;  // without the line ends, and with the ranges of the file
};

// activities.cpp
Node activity_node(const Outliner& outliner, const ast::Expr& activity);
Node task_node(const Outliner& outliner, const ast::Task& task);
void add_tasks(const Outliner& outliner, Node& node, const ast::TaskList& list);
// statements.cpp
Node statement_node(const Outliner& outliner, const ast::Stmt& statement);
void add_block(const Outliner& outliner, Node& node, const ast::Block& block);
// members.cpp. The body's brace is the first token from `offset` on.
void add_members(const Outliner& outliner, Node& node, const std::vector<ast::Member>& members,
                 uint32_t offset);

}  // namespace bhv::outline
