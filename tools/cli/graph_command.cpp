// bhv graph.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/source/spelling.h"
#include "tools/cli/graphviz.h"
#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"
#include "tools/graph/draw.h"
#include "tools/graph/writers.h"
#include "tools/project/output_file.h"

namespace bhv::cli {
namespace {

// Empty if the output's name does not tell.
std::string format_of(const Arguments& arguments) {
  if (!arguments.picture_format.empty()) return arguments.picture_format;
  const std::string output = ascii_lowercase(arguments.output);
  if (output.empty() || output.ends_with(".dot") || output.ends_with(".gv")) return "dot";
  if (output.ends_with(".mmd") || output.ends_with(".mermaid")) return "mermaid";
  return output.ends_with(".svg") ? "svg" : "";
}

// A private declaration of an imported file is taken only if the file itself sees none of that name.
const sema::Declaration* find(const sema::Program& program, const Arguments& arguments, Loader& loader) {
  const sema::Declaration* found = nullptr;
  NearestWord nearest(arguments.subject);
  for (const sema::Declaration* each : graph::drawable(program)) {
    nearest.consider(each->name);
    if (each->name != arguments.subject) continue;
    if (each->range.file == 0 || !each->is_private) return each;
    if (found == nullptr) found = each;
  }
  if (found != nullptr) return found;
  loader.refuse(arguments.file,
                fmt::format("there is nothing named {} to draw; {}", quote(arguments.subject),
                            nearest.best().empty() ? "--list shows what there is"
                                                   : "did you mean `" + nearest.best() + "`?"));
  return nullptr;
}

std::optional<graph::Picture> draw(graph::Subject subject, const Arguments& arguments, Loader& loader) {
  if (arguments.subject.empty()) return graph::draw_calls(subject, nullptr);
  const sema::Declaration* declaration = find(subject.program, arguments, loader);
  if (declaration == nullptr) return std::nullopt;
  if (!arguments.calls) return graph::draw(subject, *declaration);
  if (graph::can_call(*declaration)) return graph::draw_calls(subject, declaration);
  loader.refuse(arguments.file, fmt::format("{} is a {}, which calls nothing", quote(declaration->name),
                                            graph::sort_of(*declaration)));
  return std::nullopt;
}

}  // namespace

ExitStatus draw_graph(const Arguments& arguments) {
  Loader loader(arguments);
  const std::string& output = arguments.output;
  if (!output.empty() && project::names_a_program(output))
    return loader.refuse(output, "this is source or bytecode; name a file for the picture");
  const std::string format = format_of(arguments);
  if (format.empty()) return loader.refuse(output, "name a .dot, .mmd or .svg file, or give --format");
  const auto program = loader.load(arguments.file, Loader::Accepts::Source, {});
  if (!program) return loader.status();
  const sema::Program& model = *program->model;

  if (arguments.list) {
    for (const sema::Declaration* each : graph::drawable(model))
      print(fmt::format("{} {}\n", graph::sort_of(*each), each->name));
    return kFine;
  }
  const std::optional<graph::Picture> picture = draw({model, *program->sources}, arguments, loader);
  if (!picture) return loader.status();
  std::string text = format == "mermaid" ? graph::to_mermaid(*picture) : graph::to_dot(*picture);
  if (format == "svg") {
    Rendering rendering = render_svg(text);
    if (!rendering.svg) return loader.refuse("bhv", rendering.error);
    text = std::move(*rendering.svg);
  }
  if (output.empty()) {
    print(text);
  } else if (const auto cause = project::replace_file(output, text)) {
    return loader.refuse(output, "cannot write it: " + *cause);
  }
  return kFine;
}

}  // namespace bhv::cli
