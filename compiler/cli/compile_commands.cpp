// bhv check, build and dis.
#include <filesystem>

#include "compiler/cli/loader.h"
#include "compiler/cli/output_file.h"
#include "compiler/cli/terminal.h"
#include "compiler/codegen/disassembler.h"

namespace bhv::cli {

// It compiles too, because only the lowering knows whether an agent fits the limits.
ExitStatus check(const Arguments& arguments) {
  Loader loader(arguments);
  for (const std::string& path : loader.find_files())
    loader.load(path, Loader::Accepts::Source, {.with_tests = true});
  return loader.status();
}

ExitStatus build(const Arguments& arguments) {
  namespace fs = std::filesystem;
  Loader loader(arguments);
  const auto program =
      loader.load(arguments.file, Loader::Accepts::Source, {arguments.with_tests, arguments.strip});
  if (!program) return loader.status();
  const std::string output = arguments.output.empty()
                                 ? fs::path(arguments.file).replace_extension(".bhc").string()
                                 : arguments.output;
  bool is_source = output.ends_with(".bhv");
  for (uint32_t file = 0; file < program->sources->size(); ++file) {
    std::error_code ignored;
    is_source = is_source || fs::equivalent(output, program->sources->file(file).path, ignored);
  }
  if (is_source)
    return loader.refuse(output, "this is a source file; name another output, such as a .bhc file");
  if (const auto cause = replace_file(output, program->bytecode))
    return loader.refuse(output, "cannot write it: " + *cause);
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
