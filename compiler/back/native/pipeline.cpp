#include "compiler/back/native/pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/back/native/builder.h"
#include "compiler/back/native/early_targets.h"

namespace bhv::native {
namespace {

bool is_in_large_function(llvm::Any unit) {
  if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit)) return is_large(**function);
  const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit);
  return loop != nullptr && is_large(*(*loop)->getHeader()->getParent());
}

// Our own optimizer has been over the bytecode, so a large function gets only the passes that tidy up.
void optimize(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassInstrumentationCallbacks callbacks;
  bool skips_large = false;
  callbacks.registerShouldRunOptionalPassCallback([&](llvm::StringRef, llvm::Any unit) {
    return !skips_large || !is_in_large_function(std::move(unit));
  });
  llvm::PassBuilder passes(&machine, {}, std::nullopt, &callbacks);
  passes.registerModuleAnalyses(modules);
  passes.registerCGSCCAnalyses(call_graph);
  passes.registerFunctionAnalyses(functions);
  passes.registerLoopAnalyses(loops);
  passes.crossRegisterProxies(loops, functions, call_graph, modules);
  llvm::FunctionPassManager tidying;
  // Without CSE: an address that is shared across the function costs more in spills than it saves.
  llvm::cantFail(passes.parsePassPipeline(tidying, "mem2reg,simplifycfg"));
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && is_large(function)) tidying.run(function, functions);
  }
  skips_large = true;
  passes.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
  // WebAssembly has no jump to an address.
  if (machine.getTargetTriple().isWasm()) return;
  for (llvm::Function& function : module) look_up_targets_early(function);
}

}  // namespace

llvm::Error build_module(const vm::Program& program, const EmitOptions& options, llvm::TargetMachine& machine,
                         llvm::Module& module) {
  module.setDataLayout(machine.createDataLayout());
  module.setTargetTriple(machine.getTargetTriple().str());
  emit_program(program, options, module);
  std::string problems;
  if (llvm::raw_string_ostream stream(problems); llvm::verifyModule(module, &stream)) {
    return llvm::createStringError(llvm::inconvertibleErrorCode(), problems);
  }
  optimize(module, machine);
  return llvm::Error::success();
}

}  // namespace bhv::native
