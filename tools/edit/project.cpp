#include "tools/edit/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "compiler/front/source/spelling.h"
#include "compiler/front/stdlib/modules.h"

namespace bhv::edit {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostSteps = 2000;
// Two saves this close may have the same time and size.
constexpr std::chrono::seconds kTimeResolution(2);

Document document_at(const std::string& path, std::string bytes) {
  return {path, std::move(bytes), !path.ends_with(kLayoutEnding)};
}

std::string base_of(const std::optional<std::string>& saved) { return saved ? checksum_of(*saved) : "new"; }

}  // namespace

Project::Project(Folder folder) : folder_(std::move(folder)) {
  for (const stdlib::Module& module : stdlib::modules()) {
    const std::string path = "std." + std::string(module.name);
    files_.emplace(
        path, File{Document(path, std::string(module.text)), std::string(module.text), false, true, true});
  }
  for (Folder::Backup& backup : folder_.backups()) {
    File& edited = file(backup.path);
    edited.saved = folder_.read(backup.path).bytes;
    edited.has_conflict = base_of(edited.saved) != backup.base && edited.saved != backup.bytes;
    edited.document.set_bytes(std::move(backup.bytes));
  }
  follow_disk(folder_.scan());
  done_.clear();
}

File& Project::file(const std::string& path) {
  auto found = files_.find(path);
  if (found == files_.end()) found = files_.emplace(path, File{document_at(path, "")}).first;
  return found->second;
}

const Document& Project::document(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) throw Refusal(fmt::format("the project has no file {}", quote(path)));
  return found->second.document;
}

Document Project::document_or_new(const std::string& path) const {
  return files_.contains(path) ? document(path) : document_at(path, "");
}

// ---- Names

Project::Found Project::find(const std::string& path, std::string_view name) const {
  Found best;
  int best_rank = 0;
  for (const auto& [other, each] : files_) {
    for (const outline::Entry& entry : each.document.entries()) {
      const outline::Head& head = *entry.head;
      if (head.name != name || head.kind == "test" || head.kind == "import" ||
          (head.is_private && other != path))
        continue;
      const int rank = (each.is_library        ? 1
                        : other == path        ? 3
                        : imports(path, other) ? 2
                                               : 1) *
                           2 +
                       (each.is_library ? 0 : 1) + (head.variant.empty() ? 8 : 0);
      if (rank > best_rank) best = {&head, &each};
      best_rank = std::max(best_rank, rank);
    }
  }
  return best;
}

outline::Node Project::outline(const Document& document, const outline::Entry& entry) const {
  std::map<std::string, const outline::Head*, std::less<>> known;
  return outline_of(document, entry, [&](std::string_view name) {
    const auto found = known.find(name);
    return found != known.end() ? found->second
                                : known.emplace(name, find(document.path(), name).head).first->second;
  });
}

bool Project::imports(const std::string& path, const std::string& other) const {
  std::set<std::string> reached{path};
  for (std::vector<std::string> pending{path}; !pending.empty() && !reached.contains(other);) {
    const auto from = files_.find(pending.back());
    pending.pop_back();
    if (from == files_.end()) continue;
    for (const outline::Entry& entry : from->second.document.entries()) {
      if (entry.head->kind != "import") continue;
      const std::string& name = entry.head->name;
      std::string next =
          name.ends_with(".bhv")
              ? (fs::path(from->first).parent_path() / name).lexically_normal().generic_string()
              : name;
      if (reached.insert(next).second) pending.push_back(std::move(next));
    }
  }
  return reached.contains(other);
}

// ---- Changes

void Project::back_up(const File& file, const Document& document) const {
  if (!file.has_conflict && file.saved.value_or("") == document.bytes())
    return folder_.remove_backup(document.path());
  folder_.write_backup(
      {document.path(), file.has_conflict ? "conflict" : base_of(file.saved), document.bytes()});
}

void Project::set_document(File& file, Document document, Step& inverse) {
  inverse.edits.emplace_back(document.path(), outline::difference(document.bytes(), file.document.bytes()));
  ++revision_;
  if (listener_) listener_(file.document, document);
  file.document = std::move(document);
}

// Returns the step that takes it back.
Project::Step Project::replace(std::string label, std::vector<Document> documents) {
  std::erase_if(documents, [&](const Document& each) {
    const auto found = files_.find(each.path());
    if (found == files_.end()) folder_.check(each.path());
    if (found == files_.end() || found->second.document.bytes() != each.bytes()) {
      if (found != files_.end() && found->second.is_read_only)
        throw Refusal(fmt::format("{} is read-only", quote(each.path())));
      return false;
    }
    return true;
  });
  for (const Document& each : documents) back_up(file(each.path()), each);
  Step inverse{.label = std::move(label)};
  for (Document& each : documents) {
    File& changed = file(each.path());
    set_document(changed, std::move(each), inverse);
  }
  return inverse;
}

void Project::commit(std::string label, std::vector<Document> documents, bool is_typing) {
  Step step = replace(std::move(label), std::move(documents));
  if (step.edits.empty()) return;
  undone_.clear();
  if (is_typing && !done_.empty() && done_.back().is_typing &&
      done_.back().edits[0].first == step.edits[0].first) {
    done_.back().edits.push_back(std::move(step.edits[0]));
    return;
  }
  step.is_typing = is_typing;
  done_.push_back(std::move(step));
  if (done_.size() > kMostSteps) done_.pop_front();
}

std::string Project::replay(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty()) throw Refusal(&from == &done_ ? "there is nothing to undo" : "there is nothing to redo");
  std::map<std::string, std::string> bytes;
  for (const auto& [path, edit] : std::views::reverse(from.back().edits)) {
    if (!bytes.contains(path)) bytes[path] = document(path).bytes();
    bytes[path].replace(edit.span.begin, edit.span.end - edit.span.begin, edit.text);
  }
  std::vector<Document> documents;
  for (auto& [path, content] : bytes) documents.emplace_back(document(path)).set_bytes(std::move(content));
  to.push_back(replace(from.back().label, std::move(documents)));
  from.pop_back();
  if (!done_.empty()) done_.back().is_typing = false;
  ++revision_;
  return bytes.empty() ? "" : bytes.begin()->first;
}

std::string Project::undo() { return replay(done_, undone_); }
std::string Project::redo() { return replay(undone_, done_); }

// ---- The disk

void Project::save() {
  std::string problem;
  for (auto& [path, each] : files_) {
    if (!each.is_unsaved()) continue;
    try {
      compare_with_disk(path);
      if (each.has_conflict)
        throw Refusal(fmt::format("{} has changed on the disk; choose which version to keep", quote(path)));
      const bool is_empty_layout = path.ends_with(kLayoutEnding) && each.document.bytes().empty();
      is_empty_layout ? folder_.remove(path) : folder_.write(path, each.document.bytes());
      each.saved = is_empty_layout ? std::nullopt : std::optional(each.document.bytes());
      folder_.remove_backup(path);
      ++revision_;
      ++disk_revision_;
    } catch (const Refusal& refusal) {
      if (problem.empty()) problem = refusal.what();
    }
  }
  if (!problem.empty()) throw Refusal(problem);
}

// It is a step of the history, so the text that it replaces is not lost.
void Project::take_from_disk(File& file, std::optional<std::string> bytes) {
  Document document = file.document;
  document.set_bytes(bytes.value_or(""));
  const bool is_new = !file.exists();
  file.saved = std::move(bytes);
  file.has_conflict = false;
  folder_.remove_backup(document.path());
  ++revision_;
  if (document.bytes() == file.document.bytes()) return;
  Step step{.label = "the change of " + document.path() + " on the disk"};
  set_document(file, std::move(document), step);
  const auto touches_it = [&](const Step& each) {
    return std::ranges::any_of(each.edits,
                               [&](const auto& edit) { return edit.first == file.document.path(); });
  };
  if (std::ranges::any_of(undone_, touches_it)) undone_.clear();
  if (!is_new || std::ranges::any_of(done_, touches_it)) done_.push_back(std::move(step));
}

void Project::compare_with_disk(const std::string& path) {
  ReadResult read = folder_.read(path);
  File& known = file(path);
  if (!read.bytes && !read.is_missing) return;
  if (read.bytes == known.saved) return;
  ++disk_revision_;
  if (!known.is_unsaved() || read.bytes == known.document.bytes())
    return take_from_disk(known, std::move(read.bytes));
  known.saved = std::move(read.bytes);
  known.has_conflict = true;
  ++revision_;
}

void Project::resolve_conflict(const std::string& path, bool keeps_edits) {
  document(path);
  File& known = file(path);
  if (!known.has_conflict) return;
  if (!keeps_edits) return take_from_disk(known, known.saved);
  known.has_conflict = false;
  ++revision_;
  back_up(known, known.document);
}

void Project::follow_disk(const std::map<std::string, Folder::Stamp>& stamps) {
  const auto now = fs::file_time_type::clock::now();
  for (const auto& [path, stamp] : stamps) {
    File& known = file(path);
    if (std::exchange(known.is_read_only, stamp.is_read_only) != stamp.is_read_only) ++revision_;
    const bool is_recent = now - stamp.time < kTimeResolution && stamp.time - now < kTimeResolution;
    if (std::exchange(known.stamp, stamp) != stamp || is_recent) compare_with_disk(path);
  }
  for (auto& [path, known] : files_) {
    if (known.is_library || !known.saved || stamps.contains(path)) continue;
    known.stamp.reset();
    known.is_read_only = false;
    compare_with_disk(path);
  }
}

}  // namespace bhv::edit
