#include "tools/cli/recording_file.h"

#include <cerrno>
#include <filesystem>
#include <utility>

#include "tools/project/output_file.h"

namespace bhv::cli {

namespace fs = std::filesystem;

// From the recording's folder, the path stays right when a whole project moves.
RecordingFile::RecordingFile(std::string path, const std::string& source) : path_(std::move(path)) {
  std::error_code ignored;
  if (source.empty()) return;
  source_ = fs::relative(fs::absolute(source, ignored), fs::absolute(path_, ignored).parent_path(), ignored)
                .generic_string();
}

void RecordingFile::note_system_error() {
  if (!failure_) failure_ = std::generic_category().message(errno);
}

bool RecordingFile::start(bhv_world* world) {
  std::string cause;
  file_ = project::open_output(path_, cause);
  if (file_ == nullptr) {
    failure_ = std::move(cause);
    return false;
  }
  const bhv_write write = [](void* user, const void* bytes, size_t size) {
    auto& self = *static_cast<RecordingFile*>(user);
    if (std::fwrite(bytes, 1, size, self.file_) != size || std::fflush(self.file_) != 0)
      self.note_system_error();
    return self.failure_ ? 0 : 1;
  };
  const bhv_recorder_options options{
      .size = sizeof options, .write = write, .user = this, .source = source_.c_str()};
  bhv_error error;
  if (bhv_recorder_create(world, &options, &recorder_, &error) != BHV_OK && !failure_)
    failure_ = error.message;
  return !failure_;
}

std::optional<std::string> RecordingFile::close() {
  bhv_error error;
  if (bhv_recorder_destroy(std::exchange(recorder_, nullptr), &error) != BHV_OK && !failure_)
    failure_ = error.message;
  if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) note_system_error();
  return failure_;
}

}  // namespace bhv::cli
