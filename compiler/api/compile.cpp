// bhv_compile: the compiler's stages, run inside a program that is not ours.
#include "compiler/back/codegen/compile.h"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <mutex>

#include "compiler/api/compilation.h"
#include "compiler/api/source_reader.h"
#include "compiler/front/sema/analyze.h"
#include "compiler/front/source/utf8.h"

namespace bhv::api {
namespace {

// All of ANTLR's parsers fill one prediction cache, and its runtime 4.9 does not guard all of that.
std::mutex front_end_mutex;

// Constants must fold as in `bhv build`, though the game's thread may flush to zero, or trap.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&outer_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() { std::fesetenv(&outer_); }

 private:
  std::fenv_t outer_{};
};

bhv_result report(bhv_error* error, bhv_result code, std::string_view message) {
  if (error == nullptr) return code;
  const size_t size = character_boundary(message, sizeof error->message - 1);
  error->code = code;
  error->message[message.copy(error->message, size)] = '\0';
  return code;
}

// Null if there is none.
const char* find_mistake(const bhv_compile_options& options) {
  if (options.size < sizeof options) return "set the options' `size` to sizeof(bhv_compile_options)";
  const auto* bytes = reinterpret_cast<const uint8_t*>(&options);
  if (std::any_of(bytes + sizeof options, bytes + options.size, [](uint8_t byte) { return byte != 0; }) ||
      (options.flags & ~uint32_t{BHV_COMPILE_STRIP | BHV_COMPILE_WITH_TESTS | BHV_COMPILE_UNOPTIMIZED}) !=
          0) {
    return "the options ask for something that this version of bhv does not have";
  }
  for (uint32_t index = 0; index < options.import_path_count; ++index) {
    if (options.import_paths == nullptr || options.import_paths[index] == nullptr)
      return "an import path is null";
  }
  return nullptr;
}

std::unique_ptr<sema::Program> analyze(const std::string& path, std::string bytes,
                                       const bhv_compile_options& options, SourceReader& reader,
                                       SourceSet& sources, Diagnostics& diagnostics) {
  std::unique_lock lock(front_end_mutex);
  sema::AnalyzeOptions analysis;
  analysis.import_paths.assign(options.import_paths, options.import_paths + options.import_path_count);
  analysis.read = [&](const std::string& imported) {
    // The game's function may be slow, or wait for a thread that compiles.
    lock.unlock();
    ReadResult file = reader.read(imported);
    lock.lock();
    return file;
  };
  return sema::analyze(path, std::move(bytes), analysis, sources, diagnostics);
}

void run_stages(const std::string& path, const bhv_compile_options& options, SourceReader& reader,
                bhv_compilation& outcome) {
  ReadResult file = reader.read(path);
  if (!file.bytes) {
    outcome.add_file_error(path, "unreadable", "cannot read it: " + file.error);
    return;
  }
  SourceSet sources;
  Diagnostics diagnostics;
  const auto program = analyze(path, std::move(*file.bytes), options, reader, sources, diagnostics);
  std::optional<std::vector<uint8_t>> bytecode;
  if (!diagnostics.has_errors()) {
    bytecode = codegen::compile(*program, sources,
                                {.with_tests = (options.flags & BHV_COMPILE_WITH_TESTS) != 0,
                                 .strip = (options.flags & BHV_COMPILE_STRIP) != 0,
                                 .optimize = (options.flags & BHV_COMPILE_UNOPTIMIZED) == 0},
                                diagnostics);
  }
  for (const Diagnostic& each : diagnostics.all()) outcome.add(each, sources);
  if (bytecode) outcome.bytecode = std::move(*bytecode);
}

std::unique_ptr<bhv_compilation> compile(const std::string& path, const bhv_compile_options& options) {
  const DefaultFloatMode float_mode;
  auto outcome = std::make_unique<bhv_compilation>();
  SourceReader reader(options.read, options.user);
  try {
    run_stages(path, options, reader, *outcome);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& bug) {
    outcome->add_file_error(path, "internal", std::string("a bug in bhv stopped it: ") + bug.what());
  } catch (...) {
    outcome->add_file_error(path, "internal", "a bug in bhv stopped it");
  }
  outcome->files = reader.paths();
  return outcome;
}

std::string_view first_error_line(const bhv_compilation& compilation) {
  for (const bhv_diagnostic& each : compilation.diagnostics) {
    if (each.severity == BHV_SEVERITY_ERROR) return {each.text, std::strcspn(each.text, "\n")};
  }
  return "the source has errors";
}

}  // namespace
}  // namespace bhv::api

bhv_result bhv_compile(const char* path, const bhv_compile_options* options, bhv_compilation** compilation,
                       bhv_error* error) {
  using namespace bhv::api;
  if (compilation == nullptr) return report(error, BHV_ERROR_ARGUMENT, "`compilation` is null");
  *compilation = nullptr;
  if (path == nullptr) return report(error, BHV_ERROR_ARGUMENT, "`path` is null");
  if (const char* mistake = options != nullptr ? find_mistake(*options) : nullptr)
    return report(error, BHV_ERROR_ARGUMENT, mistake);
  try {
    *compilation = compile(path, options != nullptr ? *options : bhv_compile_options{}).release();
  } catch (const std::bad_alloc&) {
    return report(error, BHV_ERROR_MEMORY, "out of memory");
  }
  if ((*compilation)->bytecode.empty())
    return report(error, BHV_ERROR_SOURCE, first_error_line(**compilation));
  return report(error, BHV_OK, "");
}
