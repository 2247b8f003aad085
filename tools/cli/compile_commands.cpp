// bhv check and dis.
#include "compiler/back/codegen/disassembler.h"
#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"

namespace bhv::cli {

// It compiles too, because only the lowering knows whether an agent fits the limits.
ExitStatus check(const Arguments& arguments) {
  Loader loader(arguments);
  for (const std::string& path : loader.find_files())
    loader.load(path, Loader::Accepts::Source, {.with_tests = true, .optimize = false});
  return loader.status();
}

ExitStatus disassemble(const Arguments& arguments) {
  Loader loader(arguments);
  const auto program =
      loader.load(arguments.file, Loader::Accepts::SourceOrBytecode, {arguments.with_tests, arguments.strip});
  const auto executable = program ? loader.make_executable(*program, false) : nullptr;
  if (executable) print(codegen::disassemble(executable->program()->verified));
  return loader.status();
}

}  // namespace bhv::cli
