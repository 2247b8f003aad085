#include "runtime/program/program.h"

#include "runtime/support/error.h"

namespace bhv::runtime {
namespace {

bhv_result result_of(vm::LoadProblem problem) {
  switch (problem) {
    case vm::LoadProblem::OutOfMemory: return BHV_ERROR_MEMORY;
    case vm::LoadProblem::NotBytecode: return BHV_ERROR_NOT_BYTECODE;
    case vm::LoadProblem::Newer: return BHV_ERROR_VERSION;
    case vm::LoadProblem::TooLarge: return BHV_ERROR_TOO_LARGE;
    default: return BHV_ERROR_CORRUPT;
  }
}

bool calls(const vm::Module& module, vm::Service service) {
  for (const vm::Function& function : module.functions) {
    for (const vm::Instruction& each : function.code) {
      if (each.op == vm::Op::CallService && vm::Service(each.operands[0]) == service) return true;
    }
  }
  return false;
}

}  // namespace

bhv_result load_program(std::span<const uint8_t> bytes, const vm::Allocator& memory, bhv_program** program,
                        bhv_error* error) {
  auto* loaded = vm::create<bhv_program>(memory, memory);
  if (loaded == nullptr) return out_of_memory(error);
  vm::LoadError problem;
  if (loaded->verified.load(bytes, problem) &&
      !(loaded->interpreter.prepare(false) && loaded->names.build(loaded->verified))) {
    problem.out_of_memory();
  }
  if (loaded->is_at_memory_limit) {
    problem = {};
    problem.fail(vm::LoadProblem::TooLarge, "the program needs more than %u MiB of memory",
                 vm::kMaxProgramMemory >> 20);
  }
  if (!problem.ok()) {
    vm::destroy(memory, loaded);
    return set_error(error, result_of(problem.problem), "%s", problem.message);
  }
  loaded->walks_groups = calls(loaded->module(), vm::Service::NextMember);
  *program = loaded;
  return BHV_OK;
}

void destroy(bhv_program* program) {
  if (program != nullptr) vm::destroy(program->memory.source(), program);
}

}  // namespace bhv::runtime
