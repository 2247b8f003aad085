#include "tools/project/output_file.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <random>

namespace bhv::project {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReadOnly = "it is read-only";
// Linux's own limit. A longer chain is a cycle, which opening the file will report.
constexpr int kMostLinks = 40;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::string describe(std::error_code error) {
  return error == std::errc::no_such_file_or_directory ? "its folder does not exist" : error.message();
}

// The number in a path such as /dev/fd/1, which names a file that this process already has open.
std::optional<int> descriptor_of(const fs::path& path) {
  const std::string name = path.filename().string();
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  for (const char* folder : {"/dev/fd", "/proc/self/fd"}) {
    if (std::error_code ignored; fs::equivalent(path.parent_path(), folder, ignored)) return number;
  }
  return std::nullopt;
}

// Unlike fs::canonical, this follows a link whose target does not exist yet, and stops at a descriptor.
fs::path follow_links(fs::path path) {
  for (int count = 0; count < kMostLinks && !descriptor_of(path); ++count) {
    std::error_code is_no_link;
    const fs::path target = fs::read_symlink(path, is_no_link);
    if (is_no_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

// Opening /dev/stdout by its name would empty the file that the output is redirected to.
std::FILE* open_descriptor(int descriptor) {
  std::fflush(stdout);
  const int copy = dup(descriptor);
  std::FILE* file = copy >= 0 ? fdopen(copy, "wb") : nullptr;
  if (file == nullptr && copy >= 0) close(copy);
  return file;
}

std::error_code write_and_close(std::FILE* file, std::span<const uint8_t> bytes, bool to_disk) {
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                          std::fflush(file) == 0 && (!to_disk || fsync(fileno(file)) == 0);
  const std::error_code error = is_written ? std::error_code() : last_error();
  return std::fclose(file) != 0 && !error ? last_error() : error;
}

// Only root may give a file to another user. Others can still keep its group, if they belong to it.
std::error_code copy_owner_and_permissions(const fs::path& from, int to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return {};
  [[maybe_unused]] const bool keeps_group =
      fchown(to, old.st_uid, old.st_gid) == 0 || fchown(to, uid_t(-1), old.st_gid) == 0;
  return fchmod(to, old.st_mode & mode_t(fs::perms::mask)) == 0 ? std::error_code() : last_error();
}

std::error_code write_and_rename(const fs::path& target, std::span<const uint8_t> bytes) {
  // The name is random, because a killed run leaves its file behind, and process ids repeat in containers.
  std::random_device random;
  const fs::path temporary = target.parent_path() / fmt::format(".bhv-{:08x}{:08x}.tmp", random(), random());
  std::FILE* file = std::fopen(temporary.c_str(), "wbx");
  if (file == nullptr) return last_error();
  const std::error_code copy_error = copy_owner_and_permissions(target, fileno(file));
  std::error_code error = write_and_close(file, bytes, true);
  if (!error) error = copy_error;
  if (!error) fs::rename(temporary, target, error);
  if (std::error_code ignored; error) fs::remove(temporary, ignored);
  return error;
}

}  // namespace

// The permissions are checked too, because `access` lets root write to any file.
bool is_read_only(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0);
}

std::FILE* open_output(const std::string& path, std::string& cause) {
  const std::optional<int> descriptor = descriptor_of(follow_links(path));
  if (!descriptor && is_read_only(path)) {
    cause = kReadOnly;
    return nullptr;
  }
  std::FILE* file = descriptor ? open_descriptor(*descriptor) : std::fopen(path.c_str(), "wb");
  if (file == nullptr) cause = describe(last_error());
  return file;
}

std::optional<std::string> replace_file(const std::string& path, std::span<const uint8_t> bytes) {
  const fs::path target = follow_links(path);
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (!descriptor_of(target) && (type == fs::file_type::regular || type == fs::file_type::not_found)) {
    if (is_read_only(target.string())) return kReadOnly;
    error = write_and_rename(target, bytes);
  } else {
    // Renaming over a device such as /dev/null would destroy it.
    std::string cause;
    std::FILE* file = open_output(path, cause);
    if (file == nullptr) return cause;
    error = write_and_close(file, bytes, false);
  }
  return error ? std::optional(describe(error)) : std::nullopt;
}

std::optional<std::string> replace_file(const std::string& path, std::string_view text) {
  return replace_file(path, std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

bool names_a_program(const std::string& path) {
  const auto is_program = [](const fs::path& file) {
    return file.extension() == ".bhv" || file.extension() == ".bhc";
  };
  return is_program(path) || is_program(follow_links(path));
}

}  // namespace bhv::project
