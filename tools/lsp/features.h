// What the server does for each request. Those that cannot do what is asked throw Refusal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/lsp/workspace.h"

namespace bhv::lsp {

// ---- problems.cpp

struct Fix {
  std::string title;
  TextEdit edit;
  bool is_safe = false;  // it keeps the program's meaning
  bool is_preferred = false;
};

struct Problem {
  struct Related {
    Location location;
    std::string message;
  };
  Range range;
  Severity severity = Severity::Error;
  std::optional<Code> code;
  std::string message;
  std::vector<Related> related;
  std::vector<Fix> fixes;
};

// What `bhv lint` finds in the document when it is given the whole workspace. An error in an import is
// shown at that import.
std::vector<Problem> problems_of(Workspace& workspace, const Document& document);

// ---- completion.cpp

struct Completions {
  struct Item {
    std::string label;
    Kind kind = Kind::Keyword;
    std::string detail;
    std::string documentation;
    std::string type;  // of a value or a result, where that is known
  };
  Range replaced;
  std::vector<Item> items;  // the likeliest first
};

Completions complete(Workspace& workspace, const Document& document, Position position);
// The values and functions that an expression at this offset of file 0 can name.
std::vector<Completions::Item> values_at(const Index& index, uint32_t offset);

// ---- help.cpp

struct Meaning {
  Range range;                                 // of the name at the position
  std::vector<const Definition*> definitions;  // several only for a state that several variants have
  bool is_builtin = false;
};

struct Hover {
  Range range;
  std::string code;
  std::string documentation;
};

struct Signature {
  const Definition* callee = nullptr;
  size_t argument = 0;
};

std::optional<Meaning> meaning_at(const Index& index, Position position);
std::optional<Hover> hover(const Index& index, Position position);
std::optional<Signature> signature_at(const Index& index, Position position);

// ---- navigation.cpp

std::vector<Location> find_definition(Workspace& workspace, const Document& document, Position position);
// A behavior's default and its variants.
std::vector<Location> find_implementations(Workspace& workspace, const Document& document, Position position);
std::vector<Location> find_references(Workspace& workspace, const Document& document, Position position,
                                      bool with_declarations);
// Only those in the document.
std::vector<Range> find_highlights(const Index& index, Position position);
Range prepare_rename(Workspace& workspace, const Document& document, Position position);
EditsByUri rename(Workspace& workspace, const Document& document, Position position, const std::string& name);

// The edit that adds a `was` to the declaration of the name here, so that saves keep what it stands for.
struct OldNameOffer {
  std::string uri;
  TextEdit edit;
  std::string name;  // that the declaration has at present
  std::string old_name;
};
// Without `old_name`, the present name is about to become the old one. Empty if no save holds such a name.
std::optional<OldNameOffer> offer_old_name(Workspace& workspace, const Document& document, Position position,
                                           const std::string& old_name = "");

// ---- formatting.cpp

// There is no edit if the document is formatted, or has a syntax error.
std::optional<TextEdit> format_document(const Document& document);
// The text, with the document's kind of line end.
std::string with_line_ends_of(const Document& document, std::string_view text);

}  // namespace bhv::lsp
