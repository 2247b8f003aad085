#include "compiler/back/native/object.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <algorithm>

#include "compiler/back/native/pipeline.h"
#include "compiler/back/native/targets.h"

namespace bhv::native {
namespace {

bool is_identifier(const std::string& text) {
  return !text.empty() && !llvm::isDigit(text[0]) &&
         std::ranges::all_of(text, [](char each) { return llvm::isAlnum(each) || each == '_'; });
}

// The code may call such a function, and would then call its own symbol.
bool is_reserved(const std::string& symbol, const llvm::Triple& triple) {
  llvm::LibFunc function{};
  return symbol.starts_with('_') || llvm::TargetLibraryInfoImpl(triple).getLibFunc(symbol, function);
}

// An ELF linker turns on CET (x86) or BTI and GCS (Arm) for a game only if every object is marked for them.
// The instructions that they add do nothing on a processor without the feature.
void add_branch_protection(llvm::Module& module, const llvm::Triple& triple) {
  if (!triple.isOSBinFormatELF()) return;
  if (triple.isX86()) {
    module.addModuleFlag(llvm::Module::Min, "cf-protection-branch", 1);
    module.addModuleFlag(llvm::Module::Min, "cf-protection-return", 1);
  } else {
    module.addModuleFlag(llvm::Module::Min, "branch-target-enforcement", 1);
    module.addModuleFlag(llvm::Module::Min, "guarded-control-stack", 1);
    for (llvm::Function& function : module) {
      if (!function.isDeclaration()) function.addFnAttr("branch-target-enforcement");
    }
  }
}

}  // namespace

std::optional<std::string> check_options(const ObjectOptions& options) {
  const auto triple = parse_target(options.triple);
  if (!triple) {
    const std::string subject = options.triple.empty() ? "this machine" : "`" + options.triple + "`";
    return subject + " is not a supported target; --target takes " + list_targets();
  }
  if (!is_identifier(options.symbol)) {
    return "`" + options.symbol + "` cannot be the symbol: write a C name, of letters, digits and `_`";
  }
  if (is_reserved(options.symbol, *triple)) {
    return "`" + options.symbol + "` cannot be the symbol: that name belongs to the C library";
  }
  return std::nullopt;
}

ObjectResult compile_object(const vm::Program& program, std::span<const uint8_t> bytecode,
                            const ObjectOptions& options) {
  if (auto problem = check_options(options)) return {.error = std::move(problem)};
  const llvm::Triple triple = *parse_target(options.triple);
  const auto machine = make_machine(triple);
  if (!machine) return {.error = "LLVM has no code generator for " + triple.str()};

  llvm::LLVMContext context;
  llvm::Module module("bhv", context);
  module.setPICLevel(llvm::PICLevel::BigPIC);
  if (auto error = build_module(program, {options.symbol, bytecode}, *machine, module)) {
    return {.error = "LLVM refused the code: " + llvm::toString(std::move(error))};
  }
  add_branch_protection(module, triple);

  llvm::SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (options.as_ir) {
    module.print(stream, nullptr);
  } else {
    llvm::legacy::PassManager passes;
    if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
      return {.error = "LLVM cannot write an object file for " + triple.str()};
    }
    passes.run(module);
  }
  return {.bytes = {bytes.begin(), bytes.end()}};
}

}  // namespace bhv::native
