// The edits of one gesture in one file. They all refer to the text as it is before the gesture.
#pragma once

#include "tools/edit/project.h"

namespace bhv::edit {

using outline::Edit;
using outline::Node;
using outline::Sort;
using outline::Span;

// From a declaration down to one of its nodes.
using Path = std::vector<const Node*>;

class Draft {
 public:
  struct Result {
    Document document;
    std::string selected;  // a node's id, or ""
  };

  Draft(const Project& project, const std::string& path)
      : project_(project), document_(project.document(path)) {}

  const Project& project() const { return project_; }
  const Document& document() const { return document_; }
  std::string_view text() const { return document_.text(); }
  // Of a declaration of the program, or of a built-in. Null if there is none.
  const outline::Head* find(std::string_view name) const;

  // Throws Refusal if there is no such node.
  Path path_to(const std::string& id);
  // The same, and it also refuses a declaration with a syntax error, whose nodes may lack parts.
  Path sound_path_to(const std::string& id);

  // Removals may overlap each other, and hold insertions.
  void add(Edit edit) { edits_.push_back(std::move(edit)); }
  // Selects the node that begins so far into the text of the last edit.
  void select_in_last_edit(size_t offset) { selection_ = {edits_.size() - 1, offset}; }
  void select_nothing() { selection_.reset(); }

  // Keeps shares at 100, and the layout of `bhv fmt`. Throws Refusal if the edits would cause a syntax error.
  Result finish() const;

 private:
  const Project& project_;
  const Document& document_;
  std::map<const outline::Entry*, Node> outlines_;
  std::vector<Edit> edits_;
  std::optional<std::pair<size_t, size_t>> selection_;
};

}  // namespace bhv::edit
