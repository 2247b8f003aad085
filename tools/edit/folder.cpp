#include "tools/edit/folder.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/source/source.h"
#include "compiler/front/source/spelling.h"
#include "tools/project/output_file.h"

namespace bhv::edit {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBackups = ".bhv-unsaved";

bool is_edited(std::string_view path) {
  if (path.ends_with(kLayoutEnding)) path.remove_suffix(kLayoutEnding.size());
  return path.ends_with(".bhv");
}

bool is_hidden(const fs::path& name) { return name.string().starts_with('.') || name == "node_modules"; }

std::string backup_path(const std::string& path) {
  return fmt::format("{}/{}-{}.unsaved", kBackups, checksum_of(path), fs::path(path).filename().string());
}

}  // namespace

std::string Folder::relative(const std::string& absolute) const {
  const fs::path path = fs::path(identity_of(absolute)).lexically_relative(root_);
  return path.empty() || *path.begin() == ".." ? "" : path.generic_string();
}

// No part of it is `..` or a link.
bool Folder::is_direct(const std::string& path) const {
  std::error_code ignored;
  return !path.empty() && relative(absolute(path)) == path && !fs::is_symlink(absolute(path), ignored);
}

void Folder::check(const std::string& path) const {
  const auto is_control = [](char letter) { return uint8_t(letter) < ' '; };
  if (!is_edited(path)) throw Refusal(fmt::format("{} does not end in .bhv", quote(path)));
  if (std::ranges::any_of(path, is_control) || !is_direct(path) ||
      std::ranges::any_of(fs::path(path), is_hidden))
    throw Refusal(fmt::format("{} is no path inside the project", quote(path)));
}

std::map<std::string, Folder::Stamp> Folder::scan() const {
  std::map<std::string, Stamp> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    std::error_code gone;
    if (is_hidden(entry->path().filename())) {
      entry.disable_recursion_pending();
    } else if (is_edited(entry->path().string()) && !entry->is_symlink(gone) &&
               entry->is_regular_file(gone)) {
      found[entry->path().lexically_relative(root_).generic_string()] = {
          entry->last_write_time(gone), entry->file_size(gone),
          project::is_read_only(entry->path().string())};
    }
  }
  return found;
}

ReadResult Folder::read(const std::string& path) const {
  return is_direct(path) ? read_file(absolute(path)) : ReadResult{.error = "it is a link"};
}

void Folder::write_file(const std::string& path, std::string_view bytes) const {
  if (!is_direct(path)) throw Refusal(fmt::format("cannot write {}: it is behind a link", quote(path)));
  std::error_code ignored;
  fs::create_directories(fs::path(absolute(path)).parent_path(), ignored);
  if (const auto cause = project::replace_file(absolute(path), bytes))
    throw Refusal(fmt::format("cannot write {}: {}", quote(path), *cause));
}

void Folder::write(const std::string& path, std::string_view bytes) const {
  check(path);
  write_file(path, bytes);
}

void Folder::remove(const std::string& path) const {
  check(path);
  std::error_code error;
  fs::remove(absolute(path), error);
  if (error) throw Refusal(fmt::format("cannot remove {}: {}", quote(path), error.message()));
}

// A backup has the path and the base on a line each, and then the bytes.
std::vector<Folder::Backup> Folder::backups() const {
  std::vector<Backup> found;
  std::error_code error;
  for (fs::directory_iterator entry(root_ / kBackups, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string own_path = entry->path().lexically_relative(root_).generic_string();
    const std::string content = read(own_path).bytes.value_or("");
    const size_t first = content.find('\n');
    const size_t second = content.find('\n', first + 1);
    const std::string path = content.substr(0, first);
    if (second != std::string::npos && backup_path(path) == own_path && is_edited(path) && is_direct(path))
      found.push_back({path, content.substr(first + 1, second - first - 1), content.substr(second + 1)});
  }
  return found;
}

void Folder::write_backup(const Backup& backup) const {
  const std::string ignore_file = fmt::format("{}/.gitignore", kBackups);
  if (std::error_code ignored; !fs::exists(absolute(ignore_file), ignored)) write_file(ignore_file, "*\n");
  write_file(backup_path(backup.path), backup.path + "\n" + backup.base + "\n" + backup.bytes);
}

void Folder::remove_backup(const std::string& path) const {
  std::error_code ignored;
  if (!is_direct(backup_path(path)) || !fs::remove(absolute(backup_path(path)), ignored)) return;
  if (std::distance(fs::directory_iterator(root_ / kBackups, ignored), {}) > 1) return;
  fs::remove(root_ / kBackups / ".gitignore", ignored);
  fs::remove(root_ / kBackups, ignored);
}

}  // namespace bhv::edit
