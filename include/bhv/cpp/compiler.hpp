// bhv/compiler.h for C++. Link bhv::compiler.
#ifndef BHV_CPP_COMPILER_HPP
#define BHV_CPP_COMPILER_HPP

#include <map>
#include <memory>
#include <string>

#include "bhv/bhv.hpp"
#include "bhv/compiler.h"

namespace bhv {
inline namespace cpp1 {

// How to compile.
struct CompileOptions {
  std::vector<std::string> import_paths;  // folders, as given with -I
  bool strip = false;
  bool unoptimized = false;
  bool with_tests = false;
  // Files by their paths as Compilation::files gives them, such as an editor's unsaved buffers.
  std::map<std::string, std::string, std::less<>> buffers;
  // Is asked for every other file, with `user`. Null reads them from disk.
  bhv_read read = nullptr;
  void* user = nullptr;
};

// The outcome of compiling a file and all that it imports. Its texts last as long as it does.
class Compilation {
 public:
  // Compiles. Whether that succeeded is told by program() and bytecode().
  explicit Compilation(const std::string& path, const CompileOptions& options = {}) {
    std::vector<const char*> folders;
    folders.reserve(options.import_paths.size());
    for (const std::string& folder : options.import_paths) folders.push_back(folder.c_str());
    bhv_compile_options plain{};
    plain.size = sizeof plain;
    plain.import_paths = folders.data();
    plain.import_path_count = static_cast<uint32_t>(folders.size());
    if (options.strip) plain.flags |= BHV_COMPILE_STRIP;
    if (options.unoptimized) plain.flags |= BHV_COMPILE_UNOPTIMIZED;
    if (options.with_tests) plain.flags |= BHV_COMPILE_WITH_TESTS;
    plain.read = read;
    plain.user = const_cast<CompileOptions*>(&options);

    bhv_compilation* made = nullptr;
    bhv_error error{};
    const bhv_result code = bhv_compile(path.c_str(), &plain, &made, &error);
    outcome_ = {code, error.message};
    compilation_.reset(made);
  }

  // Loads the bytecode, or gives the first error.
  Result<Program> program(const bhv_allocator* allocator = nullptr) const {
    if (!outcome_) return outcome_;
    size_t size = 0;
    const void* bytes = bhv_compilation_bytecode(get(), &size);
    return Program::load(bytes, size, allocator);
  }

  // The bytes of a .bhc file, or the first error.
  Result<std::vector<uint8_t>> bytecode() const {
    size_t size = 0;
    const auto* bytes = static_cast<const uint8_t*>(bhv_compilation_bytecode(get(), &size));
    return {outcome_, std::vector<uint8_t>(bytes, bytes + size)};
  }

  // The diagnostics by file and position.
  std::vector<bhv_diagnostic> diagnostics() const {
    std::vector<bhv_diagnostic> all;
    for (uint32_t index = 0; const bhv_diagnostic* each = bhv_compilation_diagnostic(get(), index); ++index)
      all.push_back(*each);
    return all;
  }

  // All of them as `bhv build` prints them.
  const char* text() const noexcept { return bhv_compilation_text(get()); }

  // The paths that were read or looked for: the files to watch, also after an error.
  std::vector<std::string> files() const {
    std::vector<std::string> all;
    for (uint32_t index = 0; const char* each = bhv_compilation_file(get(), index); ++index)
      all.emplace_back(each);
    return all;
  }

  // For the C API. Null if memory ran out.
  const bhv_compilation* get() const noexcept { return compilation_.get(); }

 private:
  static bhv_read_answer read(void* user, const char* path, bhv_source* source) {
    const auto& options = *static_cast<const CompileOptions*>(user);
    const auto buffer = options.buffers.find(path);
    if (buffer == options.buffers.end())
      return options.read != nullptr ? options.read(options.user, path, source) : BHV_READ_FROM_DISK;
    bhv_source_append(source, buffer->second.data(), buffer->second.size());
    return BHV_READ_DONE;
  }

  Result<> outcome_;
  std::unique_ptr<bhv_compilation, void (*)(bhv_compilation*)> compilation_{nullptr, bhv_compilation_destroy};
};

}  // namespace cpp1
}  // namespace bhv

#endif
