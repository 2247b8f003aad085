// bhv build.
#include <fmt/format.h>

#include <filesystem>

#include "compiler/back/native/object.h"
#include "tools/cli/depfile.h"
#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"
#include "tools/cli/watch.h"
#include "tools/project/output_file.h"

namespace bhv::cli {
namespace {

namespace fs = std::filesystem;

// Empty for the standard output.
std::string output_of(const Arguments& arguments) {
  if (!arguments.output.empty() || arguments.emit == Emit::Llvm) return arguments.output;
  return fs::path(arguments.file).replace_extension(arguments.emit == Emit::Object ? ".o" : ".bhc").string();
}

// cmake/bhvBehaviors.cmake and docs/aot.md promise this name.
std::string default_symbol(const std::string& path) {
  std::string name = fs::path(path).stem().string();
  std::ranges::replace_if(name, [](unsigned char each) { return std::isalnum(each) == 0; }, '_');
  return "bhv_aot_" + name;
}

native::ObjectOptions object_options(const Arguments& arguments) {
  const std::string output = output_of(arguments);
  return {.triple = arguments.target.value_or(""),
          .symbol = arguments.symbol.value_or(default_symbol(output.empty() ? arguments.file : output)),
          .as_ir = arguments.emit == Emit::Llvm};
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code error;
  if (fs::equivalent(one, other, error)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(one, error), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(other, error), error);
}

std::optional<std::string> check_call(const Arguments& arguments) {
  const std::string output = output_of(arguments);
  if (output.empty() && (arguments.watch || !arguments.depfile.empty()))
    return "--watch and --depfile need an output file; name one with -o";
  if (!arguments.depfile.empty() && is_same_file(arguments.depfile, output))
    return "--depfile and -o name the same file";
  if (arguments.emit != Emit::Bytecode) return native::check_options(object_options(arguments));
  if (arguments.target || arguments.symbol)
    return "--target and --symbol need --emit object or --emit llvm; bytecode runs on every platform";
  return std::nullopt;
}

// One attempt. Nothing is written until all is known to be well.
class Build {
 public:
  Build(const Arguments& arguments, ReadLog& log)
      : arguments_(arguments),
        log_(log),
        loader_(arguments, [&log](const std::string& path) { return log.read(path); }),
        output_(output_of(arguments)) {}

  ExitStatus run() {
    const bool is_native = arguments_.emit != Emit::Bytecode;
    const auto accepts = is_native ? Loader::Accepts::SourceOrBytecode : Loader::Accepts::Source;
    const auto program = loader_.load(arguments_.file, accepts, {arguments_.with_tests, arguments_.strip});
    if (!program) return loader_.status();
    if (!program->sources && (arguments_.with_tests || arguments_.strip))
      return loader_.refuse(arguments_.file, "this is bytecode, and --with-tests and --strip need source");
    if (!may_replace(output_) || !may_replace(arguments_.depfile)) return loader_.status();

    const auto bytes = is_native ? native_code(*program) : program->bytecode;
    // The depfile goes first: a new output must never stand beside an old list of its inputs.
    if (bytes && (arguments_.depfile.empty() || write_depfile())) write(output_, *bytes);
    return loader_.status();
  }

 private:
  bool may_replace(const std::string& path) {
    const auto is_it = [&](const std::string& input) { return is_same_file(path, input); };
    if (path.empty() || (!path.ends_with(".bhv") && std::ranges::none_of(log_.files(), is_it))) return true;
    loader_.refuse(path, "this is a source file, or the input; name another output");
    return false;
  }

  std::optional<std::vector<uint8_t>> native_code(const LoadedProgram& program) {
    const auto executable = loader_.make_executable(program, false);
    if (!executable) return std::nullopt;
    native::ObjectResult result =
        native::compile_object(executable->program()->verified, program.bytecode, object_options(arguments_));
    if (!result.error) return std::move(result.bytes);
    loader_.refuse(program.path, *result.error);
    return std::nullopt;
  }

  bool write_depfile() {
    const std::vector<std::string> inputs = log_.files();
    std::vector<std::string> paths = inputs;
    paths.push_back(output_);
    if (const auto unfit = std::ranges::find_if_not(paths, fits_depfile); unfit != paths.end()) {
      loader_.refuse(*unfit, "a depfile cannot hold a path with `;`, `|`, `\\`, `!=` or a control character");
      return false;
    }
    const std::string text = depfile_text(output_, inputs);
    return write(arguments_.depfile, {text.begin(), text.end()});
  }

  bool write(const std::string& path, const std::vector<uint8_t>& bytes) {
    if (path.empty()) {
      print(std::string(bytes.begin(), bytes.end()));
      return true;
    }
    const auto cause = project::replace_file(path, bytes);
    if (cause) loader_.refuse(path, "cannot write it: " + *cause);
    return !cause;
  }

  const Arguments& arguments_;
  const ReadLog& log_;
  Loader loader_;
  std::string output_;
};

ExitStatus watch(const Arguments& arguments) {
  catch_interrupts();
  for (bool is_first = true;; is_first = false) {
    ReadLog log;
    const ExitStatus status = Build(arguments, log).run();
    // A misspelled name is not worth waiting for.
    if (is_first && status == kCallIsWrong) return status;
    print(fmt::format("{} {}\n", status == kFine ? "built" : "not built:", printable(output_of(arguments))));
    std::fflush(stdout);
    if (!log.wait_for_change(pause_unless_interrupted)) return kFine;
  }
}

}  // namespace

ExitStatus build(const Arguments& arguments) {
  if (const auto problem = check_call(arguments)) {
    complain("bhv", *problem);
    return kCallIsWrong;
  }
  if (arguments.watch) return watch(arguments);
  ReadLog log;
  return Build(arguments, log).run();
}

}  // namespace bhv::cli
