// What surrounds a place in file 0. It is read from the tokens, because the item that is being typed is
// nearly always missing from the syntax tree.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/front/syntax/tokens.h"
#include "tools/lsp/index.h"

namespace bhv::lsp {

class Cursor {
 public:
  using Token = syntax::Token;
  using Words = std::span<const Token>;

  // What a level of brackets holds.
  enum class Body {
    File,
    Behavior,
    State,
    Agent,
    Block,
    Parts,  // of `sequence` and the like
    Arms,   // of a `match`
    Tasks,
    Personality,
    Script,
    Network,
    Board,
    NewNames,    // an enum, a descriptor, or the names for a message's fields
    Parameters,  // of a declaration
    Arguments,   // or anything else in `(` or `[`
  };
  struct Local {
    Token name;
    bool outlasts_item = false;
    std::string_view callee;  // if the name is given to a field or parameter of this
    size_t number = 0;
  };
  struct Level {
    Body body = Body::File;
    char opener = 0;
    std::vector<Token> item;  // the current one so far, without what is inside its brackets
    std::vector<Local> locals;

    bool is_in_parentheses() const { return opener == '(' || opener == '['; }
    size_t commas() const;
    bool has(std::string_view word) const;
  };
  struct Call {
    const Definition* callee = nullptr;
    size_t argument = 0;
  };

  Cursor(const Index& index, uint32_t offset);

  // The name, number or string that the cursor is in or at the end of; the levels end before it.
  const std::optional<Token>& word() const { return word_; }
  bool is_in_comment() const { return is_in_comment_; }
  // The file first.
  std::span<const Level> levels() const { return levels_; }
  // Whether what stands here is part of an activity, and not of a statement.
  bool is_in_activity() const;
  // The first word of the declaration, apart from `private`.
  std::string_view keyword() const;
  // The names after this keyword in the whole declaration, even after the cursor.
  std::vector<Token> declared_with(std::string_view keyword) const;
  // Those in the parentheses of a personality.
  std::vector<Token> axes() const;
  // Null if a syntax error has hidden its declaration.
  const Definition* definition_at(const Token& name) const;

  // What the last of the words names, or null.
  const Definition* meaning_of(Words words) const;
  // What can stand after the words and a dot.
  std::vector<const Definition*> members_after(Words words) const;
  // The members of the enum that is the type of what the words end with.
  std::vector<const Definition*> cases_of(Words words) const;
  // The call whose parentheses are that level, if they are a call's.
  std::optional<Call> call_at(size_t level) const;

 private:
  void add(const Token& token);
  void open(const Token& token);
  void close(const Token& token);
  void end_line(const Token& next);
  void end_item();
  void note_local(const Token& token);
  Body body_of_braces() const;
  Body body_of_parentheses() const;
  const Local* find_local(std::string_view name) const;
  const sema::Type* type_of(Words words) const;

  const Index& index_;
  std::optional<Token> word_;
  bool is_in_comment_ = false;
  std::vector<Token> declaration_;
  std::vector<Level> levels_ = std::vector<Level>(1);
};

// The word that many places before the end, or nothing.
std::string_view from_end(Cursor::Words words, size_t places = 0);
bool is_any(std::string_view word, std::initializer_list<std::string_view> choices);
// `speed`, for `speed: float = 1`.
std::string_view name_of_parameter(std::string_view parameter);
// With those below them, for a descriptor.
void add_members(const Definition& owner, std::vector<const Definition*>& members);

}  // namespace bhv::lsp
