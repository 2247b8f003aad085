#include "tests/support/compile.h"

#include <memory>
#include <stdexcept>
#include <string_view>

#include "bhv/compiler.h"

namespace bhv::test {
namespace {

std::vector<uint8_t> compile(const std::string& path, const bhv_compile_options& options) {
  bhv_compilation* compilation = nullptr;
  bhv_error error{};
  const bhv_result result = bhv_compile(path.c_str(), &options, &compilation, &error);
  const std::unique_ptr<bhv_compilation, void (*)(bhv_compilation*)> owner(compilation,
                                                                           bhv_compilation_destroy);
  if (result != BHV_OK) throw std::runtime_error(error.message);
  size_t size = 0;
  const auto* bytes = static_cast<const uint8_t*>(bhv_compilation_bytecode(compilation, &size));
  return {bytes, bytes + size};
}

}  // namespace

std::vector<uint8_t> compile_project_file(const std::string& path, uint32_t flags) {
  return compile(BHV_SOURCE_DIR "/" + path, {.size = sizeof(bhv_compile_options), .flags = flags});
}

std::vector<uint8_t> compile_text(const std::string& name, const std::string& source, uint32_t flags) {
  struct File {
    std::string_view name;
    std::string_view text;
  } only{name, source};
  const bhv_read read = [](void* user, const char* path, bhv_source* destination) -> bhv_read_answer {
    const auto& file = *static_cast<const File*>(user);
    if (file.name != path) return BHV_READ_MISSING;
    bhv_source_append(destination, file.text.data(), file.text.size());
    return BHV_READ_DONE;
  };
  return compile(name, {.size = sizeof(bhv_compile_options), .flags = flags, .read = read, .user = &only});
}

}  // namespace bhv::test
