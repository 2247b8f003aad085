#include "tools/testing/executable.h"

#include <fmt/format.h>

#include "compiler/back/native/jit.h"

namespace bhv::testing {

Executable::Executable(std::span<const uint8_t> bytecode, Backend backend, bool with_traces,
                       std::vector<std::string> paths)
    : program_(nullptr, bhv_program_destroy), native_(nullptr, bhv_jit_destroy), paths_(std::move(paths)) {
  bhv_error error{};
  bhv_program* loaded = nullptr;
  if (bhv_program_load(bytecode.data(), bytecode.size(), nullptr, &loaded, &error) != BHV_OK)
    throw LoadFailure(error);
  program_.reset(loaded);
  if (backend == Backend::Jit) {
    bhv_native* compiled = nullptr;
    if (native::compile(loaded, with_traces, &compiled, &error) != BHV_OK) throw LoadFailure(error);
    native_.reset(compiled);
  } else if (with_traces) {
    traced_ = std::make_unique<vm::Interpreter>(loaded->verified, vm::system_allocator());
    if (!traced_->prepare(true)) throw std::bad_alloc();
  }
  if (paths_.empty()) paths_.assign(module().files.begin(), module().files.end());
}

std::string Executable::describe(const vm::Location& location) const {
  return location.line == 0 ? ""
                            : fmt::format("{}:{}:{}", paths_[location.file], location.line, location.column);
}

}  // namespace bhv::testing
