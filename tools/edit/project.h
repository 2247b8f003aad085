// The files that the editor shows, with their unsaved edits and one history for all.
//
// Each edit is backed up before it counts, so a crash loses none. A file on the disk is only ever replaced by
// a save, and only if it still has the bytes that the edits began from.
#pragma once

#include <deque>
#include <functional>

#include "tools/edit/folder.h"
#include "tools/outline/node.h"

namespace bhv::edit {

using outline::Document;

struct File {
  Document document;
  std::optional<std::string> saved;  // what the edits began from; nothing for a new file
  // The disk has something else by now, and the user must choose.
  bool has_conflict = false;
  bool is_read_only = false;
  bool is_library = false;  // a standard module, whose path is like "std.nav"
  std::optional<Folder::Stamp> stamp;

  bool exists() const { return saved || !document.bytes().empty(); }
  bool is_unsaved() const {
    return has_conflict || (saved ? *saved != document.bytes() : !document.bytes().empty());
  }
};

// What fails throws Refusal, and changes nothing.
class Project {
 public:
  // Told of each change of a file's bytes, with its document before and after.
  using Listener = std::function<void(const Document& before, const Document& after)>;

  explicit Project(Folder folder);

  const Folder& folder() const { return folder_; }
  const std::map<std::string, File>& files() const { return files_; }
  const Document& document(const std::string& path) const;
  // An empty one if there is no such file yet.
  Document document_or_new(const std::string& path) const;
  void listen(Listener listener) { listener_ = std::move(listener); }

  // It rises with any change, and the second with a change on the disk.
  uint64_t revision() const { return revision_; }
  uint64_t disk_revision() const { return disk_revision_; }

  // ---- Names

  struct Found {
    const outline::Head* head = nullptr;
    const File* file = nullptr;
  };
  // The declaration that code in the file would mean, or could import. Of a behavior, the default.
  Found find(const std::string& path, std::string_view name) const;
  outline::Node outline(const Document& document, const outline::Entry& entry) const;
  bool imports(const std::string& path, const std::string& other) const;

  // ---- Changes

  // One step of the history. Typing in one file joins the step before, if that was typing too.
  void commit(std::string label, std::vector<Document> documents, bool is_typing = false);
  // Both return the path of a file that they have changed.
  std::string undo();
  std::string redo();
  // Empty if there is no such step.
  std::string undo_label() const { return done_.empty() ? "" : done_.back().label; }
  std::string redo_label() const { return undone_.empty() ? "" : undone_.back().label; }

  // Saves all that it can, and then throws for the first file that it could not.
  void save();
  void resolve_conflict(const std::string& path, bool keeps_edits);
  // Takes in what has changed on the disk.
  void follow_disk(const std::map<std::string, Folder::Stamp>& stamps);

 private:
  struct Step {
    // In the bytes. Applying the edits from last to first takes the step.
    std::vector<std::pair<std::string, outline::Edit>> edits;
    std::string label;
    bool is_typing = false;
  };

  File& file(const std::string& path);
  void back_up(const File& file, const Document& document) const;
  Step replace(std::string label, std::vector<Document> documents);
  void set_document(File& file, Document document, Step& inverse);
  std::string replay(std::deque<Step>& from, std::deque<Step>& to);
  void compare_with_disk(const std::string& path);
  void take_from_disk(File& file, std::optional<std::string> bytes);

  Folder folder_;
  std::map<std::string, File> files_;
  std::deque<Step> done_;
  std::deque<Step> undone_;
  Listener listener_;
  uint64_t revision_ = 1;
  uint64_t disk_revision_ = 1;
};

}  // namespace bhv::edit
