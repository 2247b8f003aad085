#include "compiler/back/native/jit.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>
#include <string>

#include "compiler/back/native/pipeline.h"
#include "runtime/program/aot.h"
#include "runtime/program/program.h"
#include "runtime/support/error.h"
#include "runtime/support/float_mode.h"

namespace bhv::native {
namespace {

namespace orc = llvm::orc;

constexpr const char* kSymbol = "bhv_jit_code";

class Jit final : public bhv_native {
 public:
  explicit Jit(const bhv_program& loaded) : bhv_native{&loaded, nullptr, vm::kNativeAbi} {
    engine = &engine_;
  }

  llvm::Error compile(bool with_traces) {
    auto host = orc::JITTargetMachineBuilder::detectHost();
    if (!host) return host.takeError();
    // A fused multiply-add would round differently from the interpreter.
    host->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    auto machine = host->createTargetMachine();
    if (!machine) return machine.takeError();

    auto context = std::make_unique<llvm::LLVMContext>();
    auto module = std::make_unique<llvm::Module>("bhv", *context);
    const EmitOptions options{.symbol = kSymbol, .with_traces = with_traces};
    if (auto error = build_module(program->verified, options, **machine, *module)) return error;

    if (auto error =
            orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(*host)).create().moveInto(session_))
      return error;
    // By default, LLVM prints the cause of a failure on stderr, and `lookup` only says which symbol failed.
    session_->getExecutionSession().setErrorReporter([this](llvm::Error error) {
      std::string text = llvm::toString(std::move(error));
      if (cause_.empty()) cause_ = std::move(text);
    });
    if (auto error = session_->addIRModule({std::move(module), std::move(context)})) return error;
    auto address = session_->lookup(kSymbol);
    if (address) engine_ = runtime::NativeEngine(address->toPtr<const bhv_aot*>());
    if (address || cause_.empty()) return address.takeError();
    llvm::consumeError(address.takeError());
    return llvm::createStringError(llvm::inconvertibleErrorCode(),
                                   llvm::Twine("cannot load the native code: ") + cause_);
  }

 private:
  std::string cause_;  // before the session, which may still report errors while it is destroyed
  std::unique_ptr<orc::LLJIT> session_;
  runtime::NativeEngine engine_;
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
