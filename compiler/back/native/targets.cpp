#include "compiler/back/native/targets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace bhv::native {
namespace {

using llvm::Triple;

// LLVM takes any text for a triple, and aborts on some, so only those that resemble one of these pass.
constexpr std::array kTargets{
    "x86_64-linux-gnu",        "aarch64-linux-gnu",          "x86_64-linux-android",
    "aarch64-linux-android",   "x86_64-pc-windows-msvc",     "x86_64-w64-mingw32",
    "aarch64-pc-windows-msvc", "x86_64-apple-macos",         "arm64-apple-macos",
    "arm64-apple-ios",         "x86_64-unknown-freebsd",     "x86_64-none-elf",
    "aarch64-none-elf",        "wasm32-unknown-emscripten",  "wasm32-wasi",
    "aarch64-w64-mingw32",     "x86_64-apple-ios-simulator", "aarch64-unknown-freebsd",
};

bool is_unnamed(llvm::StringRef part) { return part.empty() || part == "unknown" || part == "none"; }

bool has_same_system(const Triple& given, const Triple& known) {
  if (known.isMacOSX()) return given.isMacOSX();
  if (known.getOS() == Triple::UnknownOS) {
    // A misspelled system is unknown too, and may have been taken for the vendor.
    return is_unnamed(given.getOSName()) && given.getEnvironmentName() == "elf" &&
           (is_unnamed(given.getVendorName()) || given.getVendor() != Triple::UnknownVendor);
  }
  return given.getOS() == known.getOS();
}

// Others, such as gnux32, change the size of a pointer or the way of calling.
bool has_same_environment(const Triple& given, const Triple& known) {
  if (given.getEnvironment() == Triple::UnknownEnvironment) {
    return is_unnamed(given.getEnvironmentName()) || given.getEnvironmentName() == "elf";
  }
  return given.getEnvironment() == known.getEnvironment() ||
         (known.isOSLinux() && given.getEnvironment() == Triple::Musl) ||
         (known.isiOS() && given.isSimulatorEnvironment());
}

bool resembles(const Triple& given, const Triple& known) {
  return given.getArch() == known.getArch() && given.getSubArch() == known.getSubArch() &&
         given.getObjectFormat() == known.getObjectFormat() && has_same_system(given, known) &&
         has_same_environment(given, known);
}

// LLVM records the platform in a Mach-O object only if the triple has a version, and Apple's linker warns
// about an object without one. The defaults are the oldest versions that have LC_BUILD_VERSION. LLVM raises
// them where the processor needs a newer system.
Triple with_apple_platform(Triple triple) {
  if (!triple.isOSDarwin()) return triple;
  if (triple.getOSMajorVersion() == 0) triple.setOSName(triple.isiOS() ? "ios12.0" : "macos10.14");
  if (triple.isiOS() && triple.isX86()) triple.setEnvironment(Triple::Simulator);
  return triple;
}

void register_targets() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  LLVMInitializeWebAssemblyTargetInfo();
  LLVMInitializeWebAssemblyTarget();
  LLVMInitializeWebAssemblyTargetMC();
  LLVMInitializeWebAssemblyAsmPrinter();
}

}  // namespace

std::optional<Triple> parse_target(const std::string& text) {
  const auto is_plain = [](char each) {
    return llvm::isAlnum(each) || llvm::StringRef("-_.").contains(each);
  };
  if (!std::ranges::all_of(text, is_plain)) return std::nullopt;
  const Triple triple(Triple::normalize(text.empty() ? llvm::sys::getProcessTriple() : text));
  // Normalizing turns a misspelled Windows environment into msvc.
  if (triple.isWindowsMSVCEnvironment() && !text.empty() && !text.ends_with("windows") &&
      text.find("-msvc") == std::string::npos) {
    return std::nullopt;
  }
  const bool is_supported = std::ranges::any_of(
      kTargets, [&](const char* known) { return resembles(triple, Triple(Triple::normalize(known))); });
  return is_supported ? std::optional(with_apple_platform(triple)) : std::nullopt;
}

std::string list_targets() {
  return llvm::join(std::vector<std::string>(kTargets.begin(), kTargets.end()), ", ");
}

std::unique_ptr<llvm::TargetMachine> make_machine(const Triple& triple) {
  static std::once_flag registered;
  std::call_once(registered, register_targets);
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple.str(), error);
  if (target == nullptr) return nullptr;
  llvm::TargetOptions options;
  // A fused multiply-add would round differently from the interpreter.
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  const char* processor = triple.isX86() ? "x86-64" : triple.isWasm() ? "mvp" : "generic";
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple.str(), processor, "", options, llvm::Reloc::PIC_));
}

}  // namespace bhv::native
