// A source file with an index of its declarations. An edit parses only the declarations that it touches.
#pragma once

#include <memory>
#include <span>

#include "compiler/front/syntax/ast.h"
#include "tools/outline/text.h"

namespace bhv::outline {

struct Parameter {
  std::string name;
  std::string type;
  std::string initial;  // empty without a default

  bool operator==(const Parameter&) const = default;
};

// What can be said of a declaration without opening it.
struct Head {
  std::string id;    // "behavior Work as Skill.Master"; unique in its file
  std::string kind;  // its keywords, such as "extern fn"; or "broken"
  std::string name;  // of an import, the path
  std::string variant;
  std::string type;
  std::string documentation;
  std::vector<Parameter> parameters;  // or the fields
  std::vector<std::string>
      members;  // states, nodes or an enum's members; a descriptor's values as "Trained.Master"
  std::vector<std::string> mentions;  // the names in its code
  bool is_private = false;
  bool is_damaged = false;

  bool operator==(const Head&) const = default;
};

struct Entry {
  std::shared_ptr<const Head> head;
  Span span;
  // Its ranges are not those of the file. Only Document::syntax_of uses it.
  mutable std::shared_ptr<const ast::Declaration> syntax;
};

class Document {
 public:
  Document(std::string path, std::string bytes, bool has_code = true);

  const std::string& path() const { return path_; }
  const std::string& bytes() const { return bytes_; }
  const std::string& text() const { return text_; }
  const Utf16Offsets& offsets() const { return offsets_; }
  std::span<const Entry> entries() const { return entries_; }
  // Whether its bytes are text in an encoding that bhv reads.
  bool is_text() const { return is_text_; }
  // Whether an error, such as a comment that is never closed, hides its end.
  bool is_truncated() const { return is_truncated_; }
  // The first in the part of the text that was parsed last, or "".
  const std::string& last_syntax_error() const { return last_syntax_error_; }

  // Null if there is none. `id` may be that of a node inside the declaration.
  const Entry* find(std::string_view id) const;
  const Entry* entry_at(uint32_t offset) const;
  std::shared_ptr<const ast::Declaration> syntax_of(const Entry& entry) const;

  void set_bytes(std::string bytes);
  // The edits must not overlap. All other bytes stay, and the new text gets the file's encoding and line
  // ends.
  void apply(std::span<const Edit> edits);

 private:
  // Returns false if the part may mean something else in the whole file.
  bool index(Span part, std::vector<Entry>& found);
  void give_ids();

  std::string path_;
  std::string bytes_;
  std::string text_;
  Utf16Offsets offsets_{""};
  std::vector<Entry> entries_;
  bool has_code_;
  bool is_text_ = true;
  bool is_truncated_ = false;
  std::string last_syntax_error_;
};

}  // namespace bhv::outline
