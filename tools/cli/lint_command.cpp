// bhv lint and explain.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bhv/bhv.h"
#include "compiler/front/source/spelling.h"
#include "tools/cli/loader.h"
#include "tools/cli/terminal.h"
#include "tools/format/saved_form.h"
#include "tools/lint/explain.h"
#include "tools/lint/formats.h"
#include "tools/project/output_file.h"

namespace bhv::cli {
namespace {

using Reports = std::vector<lint::Report>;

// One fix can lay open the next, as when an import's only user was another import.
constexpr int kMostFixRounds = 8;

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

size_t count_compile_errors(const Reports& reports) {
  return size_t(
      std::ranges::count_if(reports, [](const lint::Report& each) { return !is_rule(each.finding.code); }));
}

class Lint {
 public:
  explicit Lint(const Arguments& arguments)
      : arguments_(arguments), loader_(arguments, [this](const std::string& path) { return read(path); }) {}

  ExitStatus run() {
    for (const std::string& path : loader_.find_files()) add(path);
    Reports reports = find();
    if (arguments_.fix) fix(reports);
    const auto errors = size_t(std::ranges::count_if(
        reports, [](const lint::Report& each) { return each.finding.severity == Severity::Error; }));
    if (arguments_.format != "text") {
      print(lint::as_format(arguments_.format, reports, bhv_version(), loader_.status() != kCallIsWrong));
    } else {
      print_text(reports, errors);
    }
    if (errors != 0 || (arguments_.deny_warnings && !reports.empty())) loader_.note_status(kProgramIsWrong);
    return loader_.status();
  }

 private:
  // A fix is tried out before it is written.
  ReadResult read(const std::string& path) const {
    const auto named = is_fixing_ ? named_.find(identity_of(path)) : named_.end();
    return named != named_.end() ? ReadResult{inputs_[named->second].bytes} : read_file(path);
  }

  void add(const std::string& path) {
    std::optional<std::string> bytes = loader_.read(path, Loader::Accepts::Source);
    std::optional<sema::AnalyzeOptions> analysis = bytes ? loader_.options_for(path) : std::nullopt;
    if (!analysis) return;
    named_.emplace(identity_of(path), inputs_.size());
    inputs_.push_back({path, std::move(*bytes), std::move(*analysis), loader_.settings_for(path)->game_uses});
  }

  // Each at the level that its own file's bhv.toml gives it.
  Reports find() {
    Reports kept;
    for (lint::Report& report : lint::lint_together(inputs_)) {
      if (is_rule(report.finding.code)) {
        const std::string& path = report.file().path;
        if (!named_.contains(report.identity) && loader_.is_excluded(path)) continue;
        const project::Settings* settings = loader_.settings_for(path);
        const project::Level level =
            settings != nullptr ? settings->level_of(report.finding.code) : project::Level::Allow;
        if (level == project::Level::Allow) continue;
        if (level == project::Level::Error) report.finding.severity = Severity::Error;
        if (!named_.contains(report.identity)) report.finding.safe_fix.reset();
      }
      kept.push_back(std::move(report));
    }
    return kept;
  }

  void fix(Reports& reports) {
    is_fixing_ = true;
    std::map<size_t, std::string> saved;
    std::map<size_t, size_t> counts;
    for (int round = 0; round < kMostFixRounds; ++round) {
      std::map<size_t, std::vector<Replacement>> edits;
      for (const lint::Report& report : reports) {
        if (report.finding.safe_fix) edits[named_.at(report.identity)].push_back(*report.finding.safe_fix);
      }
      if (edits.empty()) break;
      std::map<size_t, std::string> before;
      for (const auto& [input, list] : edits)
        before[input] = std::exchange(inputs_[input].bytes, format::apply_edits(inputs_[input].bytes, list));
      Reports after = find();
      if (count_compile_errors(after) > count_compile_errors(reports)) {
        for (auto& [input, bytes] : before) inputs_[input].bytes = std::move(bytes);
        loader_.refuse("bhv", "these fixes would cause an error, so they are left to be made by hand");
        break;
      }
      saved.merge(before);
      for (const auto& [input, list] : edits) counts[input] += list.size();
      reports = std::move(after);
    }
    bool is_all_written = true;
    for (auto& [input, original] : saved) {
      if (write(inputs_[input], counts[input])) continue;
      inputs_[input].bytes = std::move(original);
      is_all_written = false;
    }
    if (!is_all_written) reports = find();
  }

  bool write(const lint::Input& input, size_t count) {
    if (const std::optional<std::string> cause = project::replace_file(input.path, input.bytes)) {
      loader_.refuse(input.path, "cannot write it: " + *cause);
      return false;
    }
    print_error(fmt::format("{}: fixed {}\n", printable(input.path), count_of(count, "finding")));
    return true;
  }

  void print_text(const Reports& reports, size_t errors) const {
    if (reports.empty()) return;
    for (const lint::Report& report : reports)
      print_error(render(report.finding, *report.sources, wants_color(stderr)));
    const auto fixable = std::ranges::count_if(
        reports, [](const lint::Report& each) { return each.finding.safe_fix.has_value(); });
    print_error(
        fmt::format("{}, {}{}\n", count_of(errors, "error"), count_of(reports.size() - errors, "warning"),
                    fixable != 0 && !arguments_.fix ? fmt::format("; `--fix` mends {}", fixable) : ""));
  }

  const Arguments& arguments_;
  Loader loader_;
  std::vector<lint::Input> inputs_;
  std::map<std::string, size_t> named_;  // in inputs_, by identity
  bool is_fixing_ = false;
};

// The examples lose their fences, and are indented instead.
std::string as_plain_text(std::string_view markdown) {
  constexpr std::string_view kFileMark = "file=";
  std::string text;
  bool is_code = false;
  for (size_t end = 0; (end = markdown.find('\n')) != std::string_view::npos;
       markdown.remove_prefix(end + 1)) {
    const std::string_view line = markdown.substr(0, end + 1);
    if (!line.starts_with("```")) {
      text.append(is_code && end != 0 ? "    " : "").append(line);
      continue;
    }
    is_code = !is_code;
    if (const size_t at = line.find(kFileMark); at != std::string_view::npos)
      text.append("    // ").append(line.substr(at + kFileMark.size()));
  }
  return text;
}

}  // namespace

ExitStatus lint_files(const Arguments& arguments) { return Lint(arguments).run(); }

ExitStatus explain(const Arguments& arguments) {
  const std::vector<lint::Topic> topics = lint::all_topics();
  if (arguments.code.empty()) {
    for (const lint::Topic& topic : topics)
      print(fmt::format("{:<22} {:<6} {}\n", topic.name, topic.kind, lint::summary_of(topic.name)));
    return kFine;
  }
  // It may be copied from a message, brackets and all.
  std::string name = ascii_lowercase(arguments.code);
  std::erase_if(name, [](char each) { return each == '[' || each == ']'; });
  if (const auto topic = std::ranges::find(topics, name, &lint::Topic::name); topic != topics.end()) {
    print(fmt::format("{} ({})\n\n{}", name, topic->kind, as_plain_text(lint::explanation_of(name))));
    return kFine;
  }
  NearestWord nearest(name);
  for (const lint::Topic& topic : topics) nearest.consider(topic.name);
  complain("bhv", fmt::format("there is no code {}; {}", quote(arguments.code),
                              nearest.best().empty() ? "`bhv explain` lists them all"
                                                     : fmt::format("did you mean `{}`?", nearest.best())));
  return kCallIsWrong;
}

}  // namespace bhv::cli
