// bhv bind.
#include <filesystem>

#include "compiler/front/source/files.h"
#include "tools/bind/headers.h"
#include "tools/bind/identifiers.h"
#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"
#include "tools/project/output_file.h"

namespace bhv::cli {
namespace {

namespace fs = std::filesystem;
using bind::Language;

std::optional<Language> language_of(const Arguments& arguments) {
  const fs::path extension = fs::path(arguments.output).extension();
  if (!arguments.language.empty()) return arguments.language == "c" ? Language::C : Language::Cpp;
  if (extension == ".h") return Language::C;
  if (extension == ".hpp" || extension == ".hh" || extension == ".hxx") return Language::Cpp;
  return std::nullopt;
}

bool is_part_of(const LoadedProgram& program, const std::string& path) {
  std::error_code ignored;
  bool is_part =
      path.ends_with(".bhv") || path.ends_with(".bhc") || fs::equivalent(path, program.path, ignored);
  for (uint32_t file = 0; program.sources && file < program.sources->size(); ++file)
    is_part = is_part || fs::equivalent(path, program.sources->file(file).path, ignored);
  return is_part;
}

}  // namespace

ExitStatus write_bindings(const Arguments& arguments) {
  Loader loader(arguments);
  const std::string& output = arguments.output;
  const std::optional<Language> language = language_of(arguments);
  if (!language)
    return loader.refuse(output, "name a .h file for C or a .hpp file for C++, or give --language");
  if (const auto cause = arguments.prefix ? bind::refuse_prefix(*arguments.prefix, *language) : std::nullopt)
    return loader.refuse("bhv", "`" + *arguments.prefix + "` cannot be the prefix: " + *cause);
  const std::string prefix =
      arguments.prefix.value_or(bind::default_prefix(fs::path(arguments.file).stem().string()));

  const auto program = loader.load(arguments.file, Loader::Accepts::SourceOrBytecode, {});
  const auto executable = program ? loader.make_executable(*program, false) : nullptr;
  if (!executable) return loader.status();
  if (is_part_of(*program, output)) return loader.refuse(output, "this is source or bytecode; name a header");

  std::string header;
  try {
    const bind::Interface interface(executable->module());
    header =
        *language == Language::C ? bind::c_header(interface, prefix) : bind::cpp_header(interface, prefix);
  } catch (const bind::Unbindable& problem) {
    complain(arguments.file, problem.what());
    return kProgramIsWrong;
  }
  // A new date would rebuild all of the game that includes it.
  if (read_file(output).bytes == header) return loader.status();
  if (const auto cause =
          project::replace_file(output, {reinterpret_cast<const uint8_t*>(header.data()), header.size()}))
    return loader.refuse(output, "cannot write it: " + *cause);
  return loader.status();
}

}  // namespace bhv::cli
