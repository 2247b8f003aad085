#include "tests/vm/compilation.h"

#include <stdexcept>

#include "compiler/back/codegen/compile.h"
#include "compiler/front/sema/analyze.h"

namespace bhv::test {

Compilation compile(std::string text) {
  SourceSet sources;
  Diagnostics diagnostics;
  const auto program = sema::analyze("main.bhv", std::move(text), {}, sources, diagnostics);
  Compilation result;
  if (!diagnostics.has_errors()) {
    result.bytecode =
        codegen::compile(*program, sources, {.with_tests = true}, diagnostics).value_or(Bytes());
  }
  for (const Diagnostic& each : diagnostics.all()) {
    result.errors.append(each.message).append(" [").append(code_name(each.code)).append("]\n");
  }
  return result;
}

Bytes bytecode_of(std::string text) {
  Compilation result = compile(std::move(text));
  if (result.bytecode.empty()) throw std::runtime_error(result.errors);
  return std::move(result.bytecode);
}

Verdict load(std::span<const uint8_t> bytecode) {
  // In a block of its own size, a read past the end is one that a sanitizer sees.
  const Bytes copy(bytecode.begin(), bytecode.end());
  bhv_program* program = nullptr;
  bhv_error error{};
  const bhv_result code =
      bhv_program_load(copy.empty() ? bytecode.data() : copy.data(), copy.size(), nullptr, &program, &error);
  if ((code == BHV_OK) != (program != nullptr)) throw std::logic_error("the result and the program disagree");
  bhv_program_destroy(program);
  return {code, error.message};
}

}  // namespace bhv::test
