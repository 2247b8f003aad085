#include "compiler/native/jit.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

#include "compiler/native/emitter.h"
#include "runtime/error.h"
#include "runtime/float_mode.h"
#include "runtime/handles.h"

namespace bhv::native {
namespace {

namespace orc = llvm::orc;

void optimize(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder passes(&machine);
  passes.registerModuleAnalyses(modules);
  passes.registerCGSCCAnalyses(call_graph);
  passes.registerFunctionAnalyses(functions);
  passes.registerLoopAnalyses(loops);
  passes.crossRegisterProxies(loops, functions, call_graph, modules);
  passes.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
}

class Jit final : public bhv_native, public vm::Engine {
 public:
  explicit Jit(const bhv_program& loaded) : bhv_native{&loaded, nullptr, vm::kNativeAbi} { engine = this; }

  llvm::Error compile(bool with_traces) {
    auto host = orc::JITTargetMachineBuilder::detectHost();
    if (!host) return host.takeError();
    // A fused multiply-add would round differently from the interpreter.
    host->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    auto machine = host->createTargetMachine();
    if (!machine) return machine.takeError();

    auto context = std::make_unique<llvm::LLVMContext>();
    auto module = std::make_unique<llvm::Module>("bhv", *context);
    module->setDataLayout((*machine)->createDataLayout());
    module->setTargetTriple((*machine)->getTargetTriple().str());
    emit_program(program->verified, with_traces, *module);
    std::string problems;
    if (llvm::raw_string_ostream stream(problems); llvm::verifyModule(*module, &stream)) {
      return llvm::createStringError(llvm::inconvertibleErrorCode(), problems);
    }
    optimize(*module, **machine);

    if (auto error =
            orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(*host)).create().moveInto(session_))
      return error;
    if (auto error = session_->addIRModule({std::move(module), std::move(context)})) return error;
    return find_functions();
  }

  bool take_turns(vm::Context& context, uint32_t kind, uint8_t* first, uint8_t* end) const override {
    return turns_[kind](&context, first, end);
  }

  bool invoke(vm::Context& context, uint32_t function, uint8_t* frame, vm::Lane* lanes) const override {
    return entries_[function](&context, frame, lanes);
  }

 private:
  using Export = bool (*)(vm::Context*, void*, void*);

  llvm::Error find(const std::string& symbol, Export& function) {
    auto address = session_->lookup(symbol);
    if (address) function = address->toPtr<Export>();
    return address.takeError();
  }

  llvm::Error find_functions() {
    turns_.resize(program->verified.module().kinds.size());
    entries_.resize(program->verified.module().functions.size());
    for (uint32_t kind = 0; kind < turns_.size(); ++kind) {
      if (auto error = find(turns_symbol(kind), turns_[kind])) return error;
    }
    for (uint32_t function = 0; function < entries_.size(); ++function) {
      if (!has_entry(program->verified, function)) continue;
      if (auto error = find(entry_symbol(function), entries_[function])) return error;
    }
    return llvm::Error::success();
  }

  std::unique_ptr<orc::LLJIT> session_;
  std::vector<Export> turns_;
  std::vector<Export> entries_;
};

}  // namespace

bhv_result compile(const bhv_program* program, bool with_traces, bhv_native** native, bhv_error* error) {
  if (native != nullptr) *native = nullptr;
  if (program == nullptr || native == nullptr) {
    return runtime::set_error(error, BHV_ERROR_ARGUMENT, "bhv_jit_compile was given a null pointer");
  }
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  // LLVM folds some constants with the processor's own arithmetic.
  const runtime::StandardFloatMode float_mode;
  auto jit = std::make_unique<Jit>(*program);
  if (llvm::Error problem = jit->compile(with_traces)) {
    return runtime::set_error(error, BHV_ERROR_NATIVE, "the JIT failed: %s",
                              llvm::toString(std::move(problem)).c_str());
  }
  *native = jit.release();
  return BHV_OK;
}

}  // namespace bhv::native

bhv_result bhv_jit_compile(const bhv_program* program, bhv_native** native, bhv_error* error) {
  return bhv::native::compile(program, false, native, error);
}

void bhv_jit_destroy(bhv_native* native) { delete static_cast<bhv::native::Jit*>(native); }
