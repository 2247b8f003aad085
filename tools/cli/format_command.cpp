// bhv fmt.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"
#include "tools/cli/test_failure.h"
#include "tools/format/format.h"
#include "tools/format/saved_form.h"
#include "tools/project/output_file.h"

namespace bhv::cli {
namespace {

constexpr const char* kStandardInput = "<stdin>";

ReadResult read_standard_input() {
  std::string bytes;
  std::array<char, 16384> buffer{};
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin)) {
    bytes.append(buffer.data(), count);
    if (bytes.size() > kMaxSourceBytes) return too_large_to_read();
  }
  if (std::ferror(stdin) != 0) return {.error = std::generic_category().message(errno)};
  return {.bytes = std::move(bytes)};
}

void report_difference(const SourceSet& sources, std::string_view formatted) {
  const SourceFile& file = sources.file(0);
  const auto offset = uint32_t(std::ranges::mismatch(file.text, formatted).in1 - file.text.begin());
  const LineColumn place = sources.start({0, offset, offset});
  complain(fmt::format("{}:{}:{}", file.path, place.line, place.column),
           "this is not formatted; run `bhv fmt`");
  const size_t start = file.line_starts[place.line - 1];
  const auto line_of = [&](std::string_view text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  if (line_of(file.text) == line_of(formatted)) {
    print_error(offset == file.text.size() ? "  note: the last line has no line end\n"
                                           : "  note: the file ends with an empty line\n");
  } else if (const std::string_view line = line_of(file.text); line.ends_with(' ') || line.ends_with('\t')) {
    print_error("  note: the line ends with a space or a tab\n");
  } else {
    print_error(
        printable_lines(fmt::format("  has:   |{}\n  wants: |{}", line_of(file.text), line_of(formatted))));
  }
}

class FormatRun {
 public:
  explicit FormatRun(const Arguments& arguments) : arguments_(arguments), loader_(arguments) {}

  ExitStatus run() {
    if (std::ranges::count(arguments_.paths, "-") == 0) {
      for (const std::string& path : loader_.find_files()) format(path, read_file(path), false);
    } else if (arguments_.paths.size() == 1) {
      format(kStandardInput, read_standard_input(), true);
    } else {
      loader_.refuse("bhv", "`-`, the standard input, must be the only PATH");
    }
    return loader_.status();
  }

 private:
  void format(const std::string& path, const ReadResult& file, bool is_filter) {
    if (!file.bytes || path.ends_with(".bhc")) {
      loader_.refuse(path, file.bytes ? "this is a bytecode file, and this command needs .bhv source"
                                      : "cannot read it: " + file.error);
      return;
    }
    SourceSet sources;
    const std::optional<std::string> text = formatted(path, *file.bytes, sources);
    if (!text) return;
    if (is_filter && !arguments_.only_check) return print(*text);
    if (*text == sources.file(0).text) return;
    if (arguments_.only_check) {
      report_difference(sources, *text);
      loader_.note_status(kProgramIsWrong);
    } else if (const auto cause = project::replace_file(path, format::saved_like(*file.bytes, *text))) {
      loader_.refuse(path, "cannot write it: " + *cause);
    } else {
      print(fmt::format("formatted {}\n", printable(path)));
    }
  }

  std::optional<std::string> formatted(const std::string& path, const std::string& bytes,
                                       SourceSet& sources) {
    Diagnostics diagnostics;
    try {
      if (auto text = format::format_file(path, bytes, sources, diagnostics)) return text;
    } catch (const format::ChangedProgram& failure) {
      loader_.refuse(
          path, fmt::format("{}, so it is left as it is; please report this bug in bhv", failure.what()));
    }
    for (const Diagnostic& each : diagnostics.all()) print_error(render(each, sources, wants_color(stderr)));
    loader_.note_status(kProgramIsWrong);
    return std::nullopt;
  }

  const Arguments& arguments_;
  Loader loader_;
};

}  // namespace

ExitStatus format_files(const Arguments& arguments) { return FormatRun(arguments).run(); }

}  // namespace bhv::cli
