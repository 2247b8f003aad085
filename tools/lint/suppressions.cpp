// Comments of the form `// bhv: allow(rule, rule) and why`.
#include <algorithm>
#include <array>
#include <ranges>

#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

constexpr std::string_view kBlanks = " \t";

// Whether these fire depends on which files are linted, so a comment that is idle now may be needed later.
constexpr std::array kRulesAcrossFiles{
    Code::DeadEndState,      Code::EndlessTask,        Code::MissedMessage,     Code::NeverDestroyed,
    Code::UncheckedEntity,   Code::UnreachableVariant, Code::UnreceivedMessage, Code::UntakenMessage,
    Code::UnusedDeclaration, Code::UnusedImport,       Code::UnwrittenField,    Code::UnusedSuppression};

struct Suppression {
  Code rule;
  SourceRange name;
  SourceRange comment;
  SourceRange scope;
  bool is_alone = false;  // its comment names no other rule
  bool is_used = false;
};

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

// Takes the word, in capitals or not, and the blanks after it.
bool take(std::string_view& text, std::string_view word) {
  if (ascii_lowercase(text.substr(0, word.size())) != word) return false;
  text.remove_prefix(word.size());
  skip(text, kBlanks);
  return true;
}

class CommentReader {
 public:
  CommentReader(Context& context, uint32_t file)
      : context_(context),
        file_(file),
        source_(context.sources.file(file)),
        text_(source_.text),
        outline_(context.outline.files[file]) {}

  std::vector<Suppression> run() {
    // Backward, so that each comment knows where the code after it starts.
    size_t next_code = text_.size();
    size_t next_comment = text_.size();
    for (const SourceRange& comment : std::views::reverse(outline_.comments)) {
      const size_t next = text_.find_first_not_of(" \t\n", comment.end);
      if (next < next_comment) next_code = next;
      next_comment = comment.begin;
      read(comment, uint32_t(next_code));
    }
    return std::move(found_);
  }

 private:
  SourceRange range_of(std::string_view part) const {
    const auto begin = uint32_t(part.data() - text_.data());
    return {file_, begin, begin + uint32_t(part.size())};
  }

  SourceRange line_at(uint32_t offset) const {
    const auto next = std::ranges::upper_bound(source_.line_starts, offset);
    return {file_, next[-1], next != source_.line_starts.end() ? *next : uint32_t(text_.size())};
  }

  SourceRange scope_of(SourceRange comment, uint32_t next_code) const {
    const SourceRange line = line_at(comment.begin);
    if (text_.find_first_not_of(kBlanks, line.begin) < comment.begin) return line;
    for (const std::vector<SourceRange>* items : {&outline_.declarations, &outline_.states}) {
      const auto item = std::ranges::lower_bound(*items, next_code, {}, &SourceRange::begin);
      if (item != items->end() && item->begin == next_code) return *item;
    }
    return line_at(next_code);
  }

  void read(SourceRange comment, uint32_t next_code) {
    std::string_view rest = context_.sources.text(comment);
    skip(rest, "/* \t");
    if (!take(rest, "bhv") || !take(rest, ":")) return;
    const bool says_allow = take(rest, "allow");
    // Anything else is prose.
    if (!says_allow && !take(rest, "ignore") && !take(rest, "disable")) return;
    const size_t close = rest.find(')');
    if (!says_allow || !rest.starts_with('(') || close == std::string_view::npos) {
      context_.warn(Code::InvalidSuppression, comment, "this comment allows nothing")
          .with_help("write `// bhv: allow(rule)`, with commas between several rules");
      return;
    }
    const std::string_view list = rest.substr(1, close - 1);
    for (size_t at = 0; at <= list.size();) {
      std::string_view name = list.substr(at, list.find(',', at) - at);
      at += name.size() + 1;
      skip(name, kBlanks);
      name = name.substr(0, name.find_last_not_of(kBlanks) + 1);
      const std::optional<Code> rule = find_code(name);
      if (rule && is_rule(*rule)) {
        found_.push_back({*rule, range_of(name), comment, scope_of(comment, next_code),
                          list.find(',') == std::string_view::npos});
      } else if (!name.empty() || list.find_first_not_of(kBlanks) == std::string_view::npos) {
        report_unknown(name, rule.has_value());
      }
    }
  }

  void report_unknown(std::string_view name, bool is_error) {
    Finding& finding =
        context_.warn(Code::InvalidSuppression, range_of(name), "there is no rule {}", quote(name));
    NearestWord nearest(name);
    for (const Code each : rule_codes()) nearest.consider(code_name(each));
    if (is_error) {
      finding.with_help("that is an error, which no comment can allow");
    } else if (!nearest.best().empty()) {
      finding.with_fix(fmt::format("did you mean `{}`?", nearest.best()), range_of(name), nearest.best());
    }
  }

  Context& context_;
  uint32_t file_;
  const SourceFile& source_;
  std::string_view text_;
  const sema::Outline::File& outline_;
  std::vector<Suppression> found_;
};

}  // namespace

void apply_suppressions(Context& context) {
  std::vector<std::vector<Suppression>> by_file;
  by_file.reserve(context.sources.size());
  for (uint32_t file = 0; file < context.sources.size(); ++file)
    by_file.push_back(CommentReader(context, file).run());
  const auto is_allowed = [&](const Finding& finding) {
    bool allowed = false;
    for (Suppression& each : by_file[finding.range.file]) {
      if (each.rule == finding.code && each.scope.begin <= finding.range.begin &&
          finding.range.begin < each.scope.end)
        allowed = each.is_used = true;
    }
    return allowed;
  };
  std::erase_if(context.findings, is_allowed);
  for (const std::vector<Suppression>& suppressions : by_file) {
    for (const Suppression& each : suppressions) {
      if (each.is_used || std::ranges::count(kRulesAcrossFiles, each.rule) > 0) continue;
      Finding& finding = context.warn(Code::UnusedSuppression, each.name, "there is no `{}` here to allow",
                                      code_name(each.rule));
      finding.with_help("remove it");
      // A `/* */` may hold a line end that parts two items.
      if (each.is_alone && context.sources.text(each.comment).starts_with("//"))
        finding.safe_fix = context.removal(each.comment);
    }
  }
  std::erase_if(context.findings, is_allowed);
}

}  // namespace bhv::lint
