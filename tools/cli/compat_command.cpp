// bhv compat.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/front/syntax/tokens.h"
#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"
#include "tools/compat/losses.h"
#include "tools/lint/formats.h"

namespace bhv::cli {
namespace {

// One of the two programs, and the places of its names.
class Side {
 public:
  explicit Side(LoadedProgram program)
      : has_source_(bool(program.sources)),
        model_(std::move(program.model)),
        sources_(std::move(program.sources)) {
    if (has_source_) return;
    sources_ = std::make_shared<SourceSet>();
    sources_->add(program.path, program.path, "");
  }

  bool has_source() const { return has_source_; }
  std::shared_ptr<const SourceSet> sources() const { return sources_; }

  // The start of the program's file, if nothing better is known.
  SourceRange find(const compat::Place& place) {
    if (!has_source_) return {};
    const SourceRange start = place.element != 0
                                  ? model_->elements[place.element].range
                                  : declaration(place.owner.empty() ? place.name : place.owner);
    auto [entry, is_new] = tokens_.try_emplace(start.file);
    if (is_new) entry->second = syntax::tokenize(sources_->file(start.file).text, start.file).tokens;
    const std::vector<syntax::Token>& tokens = entry->second;
    const auto from = std::ranges::lower_bound(tokens, start.begin, {},
                                               [](const syntax::Token& each) { return each.range.begin; });
    const auto found = std::ranges::find(from, tokens.end(), place.name, &syntax::Token::text);
    return found != tokens.end() && !place.name.empty() ? found->range : start;
  }

 private:
  SourceRange declaration(const std::string& name) {
    if (declarations_.empty()) {
      for (const sema::Element& each : model_->elements) {
        if (each.parent == sema::kNoElement) declarations_.emplace(sources_->text(each.range), each.range);
      }
    }
    const auto found = declarations_.find(name);
    return found != declarations_.end() ? found->second : SourceRange();
  }

  bool has_source_;
  std::unique_ptr<sema::Program> model_;
  std::shared_ptr<SourceSet> sources_;
  std::map<std::string_view, SourceRange> declarations_;
  std::map<uint32_t, std::vector<syntax::Token>> tokens_;
};

// A likely rename is shown in the new program, where it can be mended.
lint::Report report_of(const compat::Loss& loss, Side& old, Side& next) {
  const bool is_in_new = loss.rename && (next.has_source() || !old.has_source());
  Side& side = is_in_new ? next : old;
  lint::Finding finding;
  finding.code = Code::SaveLoss;
  finding.message = loss.message;
  finding.range =
      is_in_new ? side.find(loss.rename->place)
                : side.find(loss.is_whole_element ? compat::Place{loss.place.owner, "", loss.place.element}
                                                  : loss.place);
  finding.help = fmt::format("if that is meant, pass `--accept {}`", loss.name());
  if (loss.rename) {
    const std::string renamed = fmt::format("{} was {}", loss.rename->place.name, loss.rename->old_name);
    finding.help = fmt::format("if it was renamed, write `{}`; if the loss is meant, pass `--accept {}`",
                               renamed, loss.name());
    if (next.has_source()) finding.replacement = Replacement{finding.range, renamed};
  }
  return {finding, side.sources()};
}

void print_text(const std::vector<lint::Report>& reports) {
  for (const lint::Report& each : reports) {
    if (!each.file().text.empty()) {
      print_error(render(each.finding, *each.sources, wants_color(stderr)));
      continue;
    }
    complain(each.file().path, fmt::format("{} [{}]", each.finding.message, code_name(each.finding.code)));
    print_error(fmt::format("  help: {}\n", printable(each.finding.help)));
  }
  if (!reports.empty())
    print_error(fmt::format("{} possible {}\n", reports.size(), reports.size() == 1 ? "loss" : "losses"));
}

}  // namespace

ExitStatus check_compatibility(const Arguments& arguments) {
  Loader loader(arguments);
  auto old = loader.load(arguments.old_file, Loader::Accepts::SourceOrBytecode, {});
  auto next = loader.load(arguments.file, Loader::Accepts::SourceOrBytecode, {});
  const auto old_code = old ? loader.make_executable(*old, false) : nullptr;
  const auto next_code = next ? loader.make_executable(*next, false) : nullptr;
  std::vector<lint::Report> reports;
  if (old_code && next_code) {
    Side old_side(std::move(*old));
    Side next_side(std::move(*next));
    for (const compat::Loss& loss : compat::find_losses(*old_code->program(), *next_code->program())) {
      const auto covers = [name = loss.name() + "."](const std::string& accepted) {
        return name.starts_with(accepted + ".");
      };
      if (std::ranges::none_of(arguments.accepted, covers))
        reports.push_back(report_of(loss, old_side, next_side));
    }
  }
  if (arguments.format == "text") {
    print_text(reports);
  } else {
    print(lint::as_format(arguments.format, reports, bhv_version(), old_code && next_code));
  }
  if (!reports.empty()) loader.note_status(kProgramIsWrong);
  return loader.status();
}

}  // namespace bhv::cli
