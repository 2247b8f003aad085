#include "tools/cli/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

namespace bhv::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_and_close(std::FILE* file, std::span<const uint8_t> bytes, bool to_disk) {
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                          std::fflush(file) == 0 && (!to_disk || fsync(fileno(file)) == 0);
  const std::error_code error = is_written ? std::error_code() : last_error();
  return std::fclose(file) != 0 && !error ? last_error() : error;
}

std::error_code replace(const std::string& path, std::span<const uint8_t> bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    // Renaming over a device such as /dev/null would destroy it.
    std::FILE* device = std::fopen(path.c_str(), "wb");
    return device != nullptr ? write_and_close(device, bytes, false) : last_error();
  }
  // Through a symbolic link, it is the file behind it that is replaced.
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return error;
  const fs::path temporary = target.parent_path() / fmt::format(".bhv-{}.tmp", getpid());
  std::FILE* file = std::fopen(temporary.c_str(), "wbx");
  if (file == nullptr) return last_error();
  error = write_and_close(file, bytes, true);
  if (!error && fs::exists(status)) fs::permissions(temporary, status.permissions(), error);
  if (!error) fs::rename(temporary, target, error);
  if (std::error_code ignored; error) fs::remove(temporary, ignored);
  return error;
}

}  // namespace

std::optional<std::string> replace_file(const std::string& path, std::span<const uint8_t> bytes) {
  const std::error_code error = replace(path, bytes);
  if (error == std::errc::no_such_file_or_directory) return "its folder does not exist";
  return error ? std::optional(error.message()) : std::nullopt;
}

std::optional<std::string> replace_file(const std::string& path, std::string_view text) {
  return replace_file(path, std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

bool is_read_only(const std::string& path) {
  constexpr fs::perms kWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  std::error_code ignored;
  return (fs::status(path, ignored).permissions() & kWrite) == fs::perms::none ||
         access(path.c_str(), W_OK) != 0;
}

bool names_a_program(const std::string& path) {
  const auto is_program = [](const fs::path& file) {
    return file.extension() == ".bhv" || file.extension() == ".bhc";
  };
  std::error_code ignored;
  return is_program(path) || is_program(fs::weakly_canonical(path, ignored));
}

}  // namespace bhv::cli
