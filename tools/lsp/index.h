// The names of one program: where each is declared, and where it is mentioned.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/front/sema/names.h"
#include "tools/lsp/definitions.h"

namespace bhv::lsp {

class Index {
 public:
  struct Occurrence {
    SourceRange range;
    const Definition* definition = nullptr;  // of a behavior, its default
    const Definition* declares = nullptr;    // what is declared right here: that, a repeat or a variant
  };

  Index(const std::string& path, std::string text, const sema::AnalyzeOptions& options);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  const SourceSet& sources() const { return sources_; }
  const sema::Module& module(uint32_t file) const { return names_.modules[file]; }
  // Not for showing; see sema::find_names.
  const Diagnostics& errors() const { return errors_; }

  // By file and position. A built-in's name is none of them.
  std::span<const Occurrence> occurrences() const { return occurrences_; }
  // Those of the name that the offset is in, or at the end of.
  std::span<const Occurrence> occurrences_at(uint32_t offset, uint32_t file = 0) const;
  std::optional<SourceRange> builtin_at(uint32_t offset, uint32_t file = 0) const;
  // The declaration, and each repeat or variant of it.
  std::vector<const Definition*> declarations_of(const Definition& first) const;

  // The top-level declarations that file 0 sees, by name.
  const std::map<std::string_view, const Definition*>& visible() const { return visible_; }
  const Definition* find_visible(std::string_view name) const;
  // The enum or board that a type names, or null.
  const Definition* definition_of(const sema::Type& type) const;
  // Null if there is no such parameter.
  const sema::Type* parameter_type(const Definition& callee, size_t number) const;

 private:
  using Place = std::pair<uint32_t, uint32_t>;  // a file and an offset
  static Place place_of(SourceRange range) { return {range.file, range.begin}; }

  void add(Definition& definition);
  void add_top_level(const sema::Names::TopLevel& name);
  void add_locals();
  void add_occurrences();

  SourceSet sources_;
  Diagnostics errors_;
  sema::Names names_;
  std::deque<Definition> definitions_;
  std::map<Place, Definition*> declared_;
  std::map<const Definition*, const Definition*> firsts_;  // for each repeat and variant
  std::map<std::string_view, const Definition*> visible_;
  std::vector<Occurrence> occurrences_;
};

}  // namespace bhv::lsp
