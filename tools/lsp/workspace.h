// The files that the editor has open, those in its folders, and which of them imports which.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/front/sema/parse_cache.h"
#include "tools/lsp/index.h"
#include "tools/lsp/protocol.h"

namespace bhv::lsp {

struct Document {
  std::string uri;
  std::string path;      // for a buffer that is no file, its URI
  std::string identity;  // see identity_of
  std::string text;
  int64_t version = 0;
};

class Workspace {
 public:
  struct Import {
    Range range;  // of the path or module name
    std::string identity;
  };
  struct File {
    std::string path;
    std::string text;  // as it was when last read, decoded
    std::vector<Import> imports;
    mutable std::optional<std::vector<Symbol>> symbols;  // once they have been asked for
  };
  using Identities = std::set<std::string>;

  using Read = std::function<ReadResult(const std::string& path)>;

  // With a `read` of its own, it touches the disk in no other way than to list folders and to read bhv.toml.
  explicit Workspace(std::vector<std::string> import_paths, Read read = nullptr);

  void add_folder(const std::string& path);
  void remove_folder(const std::string& path);
  // Both give the open documents whose problems may have changed.
  std::vector<std::string> set_text(const std::string& uri, std::string text, int64_t version);
  std::vector<std::string> close(const std::string& uri);
  // Forgets what was read from the disk.
  void refresh();

  const std::map<std::string, Document>& documents() const { return documents_; }
  // The open document, or else the file as it is on the disk. Throws Refusal.
  Document document(const std::string& uri) const;
  // An open document's text, or else what is on the disk.
  ReadResult read(const std::string& path) const;
  sema::AnalyzeOptions options_for(const std::string& path);
  // With the document as its root, which gives its names the meaning that they have in any program. It lasts
  // until the next change.
  const Index& index_of(const Document& document);

  // By identity: those in the folders, those that are open, and all that these import.
  const std::map<std::string, File>& files();
  // The folders outside the editor's own in which a change could matter: those that hold one of the files or
  // its bhv.toml, and those in which an import was looked for.
  std::set<std::string> outside_folders();
  // Whether it could matter that this file or folder was created, changed or deleted.
  bool depends_on(const std::string& path) const;
  // The file, and all that it imports, directly or not.
  Identities imported_by(const std::string& identity);
  // The other files, each as the document could import it.
  std::vector<std::string> importable_by(const Document& document);
  // The fewest files whose programs together are all the programs with any of these.
  std::vector<std::string> roots_above(const Identities& identities);

  // Editors can only open files, so a standard module is known by a read-only copy in the user's cache.
  std::string identity_of_module(const sema::Module& module) const;
  bool is_library(const std::string& identity) const { return identity.starts_with(library_folder_); }
  // The editor's own spelling, if it has the file open. Writes a standard module's copy if that is missing.
  std::string uri_of(const std::string& path) const;
  Location locate(const SourceSet& sources, SourceRange range) const;

 private:
  const Document* find_open(const std::string& identity) const;
  std::string library_path(std::string_view module) const;
  void scan(const std::string& path);
  void scan_folder(const std::string& folder);
  void note_searched(const std::string& path);
  std::vector<Import> imports_of(const File& file, std::vector<std::string>& paths);
  std::vector<std::string> documents_near(const std::string& identity);

  std::vector<std::string> import_paths_;
  Read read_;
  std::string library_folder_;
  std::set<std::string> folders_;
  std::map<std::string, Document> documents_;
  sema::ParseCache cache_;

  std::map<std::string, File> files_;
  Identities searched_folders_;  // in which a scan has looked for a file
  bool are_files_known_ = false;
  Document indexed_;
  std::unique_ptr<Index> index_;
};

}  // namespace bhv::lsp
