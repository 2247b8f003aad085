// A declaration as the editor shows it: a tree of nodes, each with the fields of its form and the places
// where more can be added. It is made from the syntax alone, and made anew after each edit.
#pragma once

#include <functional>
#include <optional>

#include "tools/outline/document.h"

namespace bhv::outline {

// What a node is, as far as that decides where it can stand.
enum class Sort {
  Declaration,
  State,
  Rule,
  Member,  // any other item of a behavior, state or agent
  Activity,
  Statement,
  Task,
  Parameter,
  Case,   // a member of an enum
  Value,  // of a descriptor
  NetworkItem,
  Entry,
  Other,
};

struct Field {
  enum class Input { Name, Text, Documentation, Flag, Choice, Value, Condition };
  // One of the comparisons that `and` and `or` join.
  struct Term {
    std::string joiner;
    std::string left;
    std::string relation;  // empty if `left` is all
    std::string right;
  };

  std::string key;
  std::string label;
  Input input = Input::Text;
  Span span;  // if the field is absent, the place where it would stand
  // For a Value its type, or "" for any. For a Choice, what kind of name it is, such as "state".
  std::string wants;
  std::vector<std::string> options;  // of a Choice that has only these

  // An optional field comes and goes with the text before and after it, which `outer` includes.
  bool is_optional = false;
  Span outer;
  std::string before;
  std::string after;

  std::vector<Term> terms;  // of a Condition
};

// A place for items, in brackets.
struct List {
  std::vector<Sort> sorts;
  Span span;  // with the brackets. If those are absent, the place where they would stand.
  char opener = '{';
  bool has_commas = false;

  bool takes(Sort sort) const;
};

struct Node {
  static constexpr int kFixed = -1;

  std::string id;  // such as "behavior Watch/state Fight/rule 2"
  std::string kind;
  Sort sort = Sort::Other;
  std::string label;
  std::string name;    // that it declares
  std::string refers;  // the name of what it calls, leads to or uses
  Span span;
  Span anchor;        // its name, or the head of an entry: the range that the checked model has for it
  int list = kFixed;  // the parent's list that it is an item of
  // An activity with `for` or `try` is loose, and needs parentheses in a tight place, such as after `loop`.
  bool is_loose = false;
  bool is_in_tight_place = false;
  // A personality has the index of the entry for each cell, a link "from", arrow and "to" for each of its
  // links, and a script's entry its nodes.
  std::vector<std::string> facts;
  std::vector<Field> fields;
  std::vector<List> lists;
  std::vector<Node> children;

  const Field* field(std::string_view key) const;
  const Node* child_of_kind(std::string_view wanted) const;
  // From this node down to the one with the id. Empty if there is none.
  std::vector<const Node*> path_to(std::string_view wanted) const;
  // From this node down to the innermost one that contains the span.
  std::vector<const Node*> path_to(Span inner) const;

  template <class Visit>
  void for_each(const Visit& visit) const {
    visit(*this);
    for (const Node& child : children) child.for_each(visit);
  }
};

// Finds a declaration of the program by its name, or gives null.
using FindHead = std::function<const Head*(std::string_view name)>;

Node outline_of(const Document& document, const Entry& entry, const FindHead& find_head);

// The activity that stands where the language needs one, and the author has not chosen yet.
inline constexpr std::string_view kPlaceholder = "wait(0s)";

// Of a built-in function or activity. Null for another name.
const Head* builtin_head(std::string_view name);

// Faster than the outline, for the state with this id.
std::optional<Span> state_span(const Document& document, const Entry& behavior, std::string_view id);

}  // namespace bhv::outline
