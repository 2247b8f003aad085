// The command line. This is the only file that sees CLI11.
#include <CLI/CLI.hpp>
#include <charconv>

#include "bhv/bhv.h"
#include "compiler/front/source/paths.h"
#include "compiler/front/source/spelling.h"
#include "tools/cli/commands.h"
#include "tools/cli/terminal.h"
#include "tools/os/streams.h"

namespace bhv::cli {
namespace {

using Command = ExitStatus (*)(const Arguments&);

// CLI11's own conversion would take -1 for a huge number, and 010 for eight.
CLI::Validator whole_number(uint64_t most) {
  const auto check = [most](std::string& text) {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || *end != '\0' || value > most) {
      return "`" + text + "` is not a whole number from 0 to " + std::to_string(most);
    }
    text = std::to_string(value);
    return std::string();
  };
  return {check, ""};
}

void use_slashes(Arguments& arguments) {
  for (std::string* path : {&arguments.file, &arguments.old_file, &arguments.output, &arguments.depfile})
    *path = with_slashes(*path);
  for (std::optional<std::string>* path : {&arguments.record, &arguments.junit, &arguments.lcov}) {
    if (*path) *path = with_slashes(**path);
  }
  for (std::vector<std::string>* paths : {&arguments.paths, &arguments.import_paths, &arguments.sources})
    std::ranges::transform(*paths, paths->begin(), with_slashes);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", std::string("bhv ") + bhv_version());
    app_.require_subcommand(0, 1);
    // On Windows, CLI11 would take a path that starts with `/` for an option.
    app_.allow_windows_style_options(false);
    app_.footer(
        "Exit status: 0 fine, 1 the program is wrong or a test failed, 2 a wrong call or an unreadable "
        "file.");

    add_paths(command("check", check, "Find the errors in source files"));
    add_lint_options(command("lint", lint_files, "Find the errors and the likely mistakes in source files"));

    CLI::App& explaining = *app_.add_subcommand("explain", "Explain the code of an error, a rule or a fault");
    explaining.callback([this] { chosen_ = explain; });
    explaining.add_option("CODE", arguments_.code, "Such as percent-sum (default: list them all)")
        ->type_name("");

    CLI::App& building = command("build", build, "Compile a source file to bytecode or to native code");
    add_file(building, "A .bhv file; for native code, also a .bhc file");
    add_build_options(building);

    CLI::App& running = command("run", run, "Run a test, or some agents, and print what happens and why");
    add_file(running, "A .bhv or .bhc file");
    add_run_options(running);

    CLI::App& testing = command("test", test, "Run every test");
    add_paths(testing);
    add_test_options(testing);

    add_compat_options(
        command("compat", check_compatibility, "List what saves of one program could lose under another"));
    add_format_options(command("fmt", format_files, "Format source files"));
    add_graph_options(
        command("graph", draw_graph, "Draw a behavior, the calls, a descriptor, a personality or a script"));
    add_edit_options(command("edit", edit_project, "Draw, try and debug behaviors in a browser"));
    add_view_options(command("view", write_view, "Turn a program or a recording into an HTML page"));

    CLI::App& listing = command("dis", disassemble, "List the bytecode of a .bhc or .bhv file");
    add_file(listing, "A .bhc or .bhv file");
    add_content_flags(listing);

    add_bind_options(command("bind", write_bindings, "Write typed code for a game, in its own language"));

    CLI::App& serving = command("lsp", serve_editor, "Serve an editor, with the Language Server Protocol");
    serving.add_flag("--stdio")->description("Use the standard input and output, as it does anyway");
    serving.add_option("--clientProcessId")
        ->description("Ignored, since the server ends when its input does")
        ->type_name("PID");
    command("dap", serve_debugger, "Serve a debugger, with the Debug Adapter Protocol");
  }

  int execute(int count, char** words) {
    if (count > 1 && refuse_unknown_command(words[1])) return kCallIsWrong;
    try {
      app_.parse(count, words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      complain("bhv", std::string(error.what()) + "; see `bhv " +
                          (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help`");
      return kCallIsWrong;
    }
    if (chosen_ == nullptr) {
      print_error(app_.help());
      return kCallIsWrong;
    }
    arguments_.backend = backend_ == "jit" ? testing::Backend::Jit : testing::Backend::Vm;
    use_slashes(arguments_);
    return chosen_(arguments_);
  }

 private:
  CLI::App& command(const char* name, Command function, const char* description) {
    CLI::App& sub = *app_.add_subcommand(name, description);
    sub.callback([this, function] { chosen_ = function; });
    sub.add_option("-I,--import-path", arguments_.import_paths, "Also look for imports in this folder")
        ->type_name("FOLDER")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory.description(""));
    return sub;
  }

  void add_paths(CLI::App& sub) {
    sub.add_option("PATH", arguments_.paths, "Files, or folders to search for .bhv files")
        ->required()
        ->type_name("");
  }

  void add_file(CLI::App& sub, const char* description) {
    sub.add_option("FILE", arguments_.file, description)->required()->type_name("");
  }

  void add_report_format(CLI::App& sub) {
    sub.add_option("--format", arguments_.format, "Text on stderr (the default), or a report on stdout")
        ->check(CLI::IsMember({"text", "json", "sarif", "github"}))
        ->type_name("");
  }

  void add_compat_options(CLI::App& sub) {
    sub.add_option("OLD", arguments_.old_file, "The .bhv or .bhc file that made the saves")
        ->required()
        ->type_name("");
    sub.add_option("NEW", arguments_.file, "The .bhv or .bhc file that will load them")
        ->required()
        ->type_name("");
    add_report_format(sub);
    sub.add_option("--accept", arguments_.accepted, "The loss of this name, and of all inside it, is meant")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->delimiter(',');
  }

  void add_lint_options(CLI::App& sub) {
    add_paths(sub);
    add_report_format(sub);
    sub.add_flag("--deny-warnings", arguments_.deny_warnings, "Exit with status 1 if there is a warning");
    sub.add_flag("--fix", arguments_.fix, "Make the fixes that are safe, in the named files");
  }

  void add_content_flags(CLI::App& sub) {
    sub.add_flag("--with-tests", arguments_.with_tests, "Compile the file's tests too");
    sub.add_flag("--strip", arguments_.strip, "Leave out source places and explanations");
    add_optimization(sub);
  }

  void add_optimization(CLI::App& sub) {
    sub.add_option("-O", arguments_.optimization, "-O0 turns the optimizer off; the results stay the same")
        ->check(CLI::IsMember({"0", "1"}))
        ->type_name("");
  }

  void add_build_options(CLI::App& sub) {
    sub.add_option("-o,--output", arguments_.output,
                   "Where to write it (default: FILE with .bhc or .o; llvm is printed)")
        ->type_name("OUT");
    add_content_flags(sub);
    const auto set_emit = [this](const std::string& what) {
      arguments_.emit = what == "object" ? Emit::Object : what == "llvm" ? Emit::Llvm : Emit::Bytecode;
    };
    sub.add_option_function<std::string>("--emit", set_emit, "What to write (default: bytecode)")
        ->check(CLI::IsMember({"bytecode", "object", "llvm"}))
        ->type_name("");
    sub.add_option("--target", arguments_.target, "The native code's platform (default: this machine's)")
        ->type_name("TRIPLE");
    sub.add_option("--symbol", arguments_.symbol, "The object's C name (default: bhv_aot_ and OUT's name)")
        ->type_name("NAME");
    sub.add_option("--depfile", arguments_.depfile, "Also write which files were read, for Make or Ninja")
        ->type_name("OUT.d");
    sub.add_flag("--watch", arguments_.watch, "Build again whenever FILE or an import changes");
  }

  // CLI11 would call it an unexpected argument.
  bool refuse_unknown_command(const std::string& word) {
    if (word.starts_with('-')) return false;
    std::vector<std::string> names;
    NearestWord nearest(word);
    for (const CLI::App* each : std::as_const(app_).get_subcommands({})) {
      if (each->get_name() == word) return false;
      names.push_back(each->get_name());
      nearest.consider(each->get_name());
    }
    complain("bhv", "there is no command `" + word + "`; " +
                        (nearest.best().empty() ? "the commands are " + join_words(names, "and")
                                                : "did you mean `" + nearest.best() + "`?"));
    return true;
  }

  void add_bind_options(CLI::App& sub) {
    add_file(sub, "A .bhv or .bhc file");
    sub.add_option("-o,--output", arguments_.output, "Where to write it: a .h, .hpp, .cs, .lua or .ts file")
        ->required()
        ->type_name("OUT");
    sub.add_option("--language", arguments_.language, "The language, whatever OUT's extension")
        ->check(CLI::IsMember({"c", "c++", "csharp", "lua", "typescript"}))
        ->type_name("");
    sub.add_option(
           "--prefix,--namespace", arguments_.prefix,
           "What the generated names begin with (default for guard.bhv: guard_bhv, or GuardBhv in C#)")
        ->type_name("NAME");
  }

  void add_world_options(CLI::App& sub) {
    add_optimization(sub);
    sub.add_option("--backend", backend_, "Interpret (the default) or compile to native code")
        ->check(CLI::IsMember({"vm", "jit"}))
        ->type_name("");
    sub.add_option("--seed", arguments_.seed, "The random seed, in place of a test's own")
        ->transform(whole_number(UINT64_MAX))
        ->type_name("N");
  }

  void add_run_options(CLI::App& sub) {
    CLI::Option* named =
        sub.add_option("--test", arguments_.test, "The test to run (default: the first)")->type_name("NAME");
    CLI::Option* spawn = sub.add_option("--spawn", arguments_.spawn, "Run N agents of a kind, and no test")
                             ->type_name("KIND:N")
                             ->allow_extra_args(false)
                             ->excludes(named);
    sub.add_option("--ticks", arguments_.ticks, "How many ticks of 100 ms they run (default: 10)")
        ->transform(whole_number(INT32_MAX))
        ->type_name("N")
        ->needs(spawn);
    sub.add_option("--show", arguments_.show,
                   "The kinds of line to print, with commas between (default: all)")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"actions", "log", "states", "variants", "tasks", "messages", "all", "none"}))
        ->type_name("");
    sub.add_option("--record", arguments_.record, "Also write a recording, for bhv view")
        ->type_name("OUT.bhvr");
    add_world_options(sub);
  }

  void add_format_options(CLI::App& sub) {
    sub.add_option("PATH", arguments_.paths, "Files, folders, or - to format the standard input")
        ->required()
        ->type_name("");
    sub.add_flag("--check", arguments_.only_check, "Write nothing, and fail if a file is not formatted");
  }

  void add_graph_options(CLI::App& sub) {
    add_file(sub, "A .bhv file");
    CLI::Option* name =
        sub.add_option("NAME", arguments_.subject, "The declaration to draw (default: the call hierarchy)")
            ->type_name("");
    CLI::Option* calls = sub.add_flag("--calls", arguments_.calls, "Draw the call hierarchy below NAME");
    CLI::Option* format =
        sub.add_option("--format", arguments_.picture_format, "The default is OUT's, or else dot")
            ->check(CLI::IsMember({"dot", "mermaid", "svg"}))
            ->type_name("");
    CLI::Option* output =
        sub.add_option("-o,--output", arguments_.output, "Where to write it (default: print it)")
            ->type_name("OUT");
    sub.add_flag("--list", arguments_.list, "Print the names that can be drawn")
        ->excludes(name, calls, format, output);
  }

  void add_edit_options(CLI::App& sub) {
    sub.add_option("PATH", arguments_.file, "The project's folder, or a file in it (default: this folder)")
        ->type_name("");
    sub.add_option("--port", arguments_.port, "The port of the page (default: any free one)")
        ->transform(whole_number(UINT16_MAX))
        ->type_name("N");
    sub.add_flag("--no-open", arguments_.opens_no_browser, "Only print the address, and open no browser");
    sub.add_flag("--until-eof", arguments_.ends_with_input, "End when the standard input does");
    sub.add_option("--attach", arguments_.game_address, "Debug the game that listens there")
        ->type_name("HOST:PORT");
    sub.add_option("--token", arguments_.game_token, "The game's token")
        ->envname("BHV_TOKEN")
        ->type_name("TEXT");
  }

  void add_view_options(CLI::App& sub) {
    add_file(sub, "A .bhv file, or a .bhvr recording");
    sub.add_option("-o,--output", arguments_.output, "Where to write the page")
        ->required()
        ->type_name("PAGE.html");
    sub.add_option("--source", arguments_.sources, "The recorded program's main file, if it is not found")
        ->type_name("FILE")
        ->allow_extra_args(false);
  }

  void add_test_options(CLI::App& sub) {
    sub.add_option("--filter", arguments_.filters, "Run only the tests whose `FILE: TITLE` contains this")
        ->type_name("TEXT")
        ->allow_extra_args(false);
    add_world_options(sub);
    sub.add_option("--seeds", arguments_.seeds, "Repeat each test under N seeds, from --seed or 0 upward")
        ->transform(whole_number(UINT32_MAX))
        ->type_name("N");
    sub.add_option("--junit", arguments_.junit, "Also write the results as JUnit XML")->type_name("FILE");
    sub.add_flag("--coverage", arguments_.coverage, "Show what the tests never reached");
    sub.add_option("--lcov", arguments_.lcov, "Also write the coverage as LCOV; implies --coverage")
        ->type_name("FILE");
  }

  CLI::App app_{"bhv: compile, check and run the behavior of game characters", "bhv"};
  Arguments arguments_;
  std::string backend_ = "vm";
  Command chosen_ = nullptr;
};

}  // namespace
}  // namespace bhv::cli

int main(int argc, char** argv) {
  using namespace bhv::cli;
  bhv::os::prepare_streams();
  try {
    const int status = CommandLine().execute(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    complain("bhv", "cannot write to the standard output");
  } catch (const std::bad_alloc&) {
    std::fputs("bhv: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bhv: internal error: %s\nThis is a bug in bhv; please report it with the input.\n",
                 error.what());
  }
  return kCallIsWrong;
}
