// Puts items into the lists of the source, and takes them out, with the separators and lines that go with
// them.
#pragma once

#include "tools/edit/draft.h"

namespace bhv::edit {

// Source text on its way to a place.
struct Item {
  Sort sort = Sort::Other;
  std::string kind;
  std::string text;  // its lines are indented as if the first were not
  size_t start = 0;  // of the node to select, after any comments
  bool is_loose = false;
};

// As a rule with the comments that belong to the node.
Item item_of(std::string_view text, const Node& node, bool with_comments = true);

// `next` is the item of the list before which it goes, or null for the end.
void insert(Draft& draft, const Node& parent, int list, const Node* next, const Item& item);
// Among the declarations of the file. `next` may be null too.
void insert_declaration(Draft& draft, const outline::Entry* next, const Item& item);
// With the parentheses that the place needs.
void replace(Draft& draft, const Node& node, const Item& item);

// A node that its parent cannot do without takes the parent with it. This gives the path to what would go.
Path removed_with(Path path);
// With `takes_comments`, also the plain comments above it.
void remove(Draft& draft, const Path& path, bool takes_comments = false);

std::string indented(std::string_view text, std::string_view indentation);

}  // namespace bhv::edit
