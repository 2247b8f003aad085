#include "examples/shared/recording.h"

#include <filesystem>
#include <utility>

namespace games {

Recording::Recording(bhv_world* world, std::string path, const std::string& source)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  const std::string full_source = source.empty() ? "" : std::filesystem::absolute(source).string();
  bhv_recorder_options options{};
  options.size = sizeof options;
  options.source = full_source.c_str();
  options.user = &file_;
  // With each tick flushed, a crash loses only the tick that it happens in.
  options.write = [](void* user, const void* bytes, size_t size) {
    auto& file = *static_cast<std::ofstream*>(user);
    return file.write(static_cast<const char*>(bytes), std::streamsize(size)).flush() ? 1 : 0;
  };
  bhv_error error;
  if (bhv_recorder_create(world, &options, &recorder_, &error) != BHV_OK)
    throw std::runtime_error(path_ + ": " + error.message);
}

void Recording::end() {
  bhv_error error;
  if (bhv_recorder_destroy(std::exchange(recorder_, nullptr), &error) != BHV_OK)
    throw std::runtime_error(path_ + ": " + error.message);
}

}  // namespace games
