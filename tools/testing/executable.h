// A loaded program with the backend that runs it.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/program/program.h"

namespace bhv::testing {

enum class Backend { Vm, Jit };

struct LoadFailure : std::runtime_error {
  explicit LoadFailure(const bhv_error& error) : std::runtime_error(error.message), code(error.code) {}
  bhv_result code;
};

class Executable {
 public:
  // Throws LoadFailure. `paths` replaces the names of the program's source files in messages.
  Executable(std::span<const uint8_t> bytecode, Backend backend, bool with_traces,
             std::vector<std::string> paths = {});

  const bhv_program* program() const { return program_.get(); }
  const vm::Module& module() const { return program_->verified.module(); }

  // Null for the program's own interpreter.
  const vm::Engine* engine() const { return native_ ? native_->engine : traced_.get(); }

  // "file:line:column", or "" if the place is not known.
  std::string describe(const vm::Location& location) const;

 private:
  std::unique_ptr<bhv_program, void (*)(bhv_program*)> program_;
  std::unique_ptr<bhv_native, void (*)(bhv_native*)> native_;
  std::unique_ptr<vm::Interpreter> traced_;
  std::vector<std::string> paths_;
};

}  // namespace bhv::testing
