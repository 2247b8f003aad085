#include "compiler/front/source/diagnostics.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "compiler/front/source/limits.h"

namespace bhv {
namespace {

#define BHV_NAME(id, name) std::string_view(name),
constexpr std::array kNames{BHV_DIAGNOSTIC_CODES(BHV_NAME)};
#define BHV_CODE(id, name) Code::id,
constexpr std::array kCodes{BHV_DIAGNOSTIC_CODES(BHV_CODE)};
constexpr std::array kRules{BHV_RULE_CODES(BHV_CODE)};

}  // namespace

std::string_view code_name(Code code) { return kNames[size_t(code)]; }
std::span<const Code> all_codes() { return kCodes; }
std::span<const Code> rule_codes() { return kRules; }
bool is_rule(Code code) { return code >= kRules.front(); }

std::optional<Code> find_code(std::string_view name) {
  const auto found = std::ranges::find(kNames, name);
  return found != kNames.end() ? std::optional(Code(found - kNames.begin())) : std::nullopt;
}

Diagnostic& Diagnostic::note(std::string text) {
  notes.push_back({std::nullopt, std::move(text)});
  return *this;
}

Diagnostic& Diagnostic::note(SourceRange where, std::string text) {
  notes.push_back({where, std::move(text)});
  return *this;
}

Diagnostic& Diagnostic::with_help(std::string text) {
  help = std::move(text);
  return *this;
}

Diagnostic& Diagnostic::with_fix(std::string help_text, SourceRange where, std::string new_text) {
  replacement = Replacement{where, std::move(new_text)};
  return with_help(std::move(help_text));
}

Diagnostic& Diagnostics::error(Code code, SourceRange range, std::string message) {
  ++error_count_;
  is_sorted_ = false;
  // The caller may still add to the surplus one, which `all` then drops.
  if (diagnostics_.size() > kMaxReportedErrors) diagnostics_.pop_back();
  return diagnostics_.emplace_back(Diagnostic{.code = code, .range = range, .message = std::move(message)});
}

const std::vector<Diagnostic>& Diagnostics::all() const {
  if (!is_sorted_) {
    if (diagnostics_.size() > kMaxReportedErrors) diagnostics_.pop_back();
    const auto key = [](const Diagnostic& it) {
      return std::tie(it.range.file, it.range.begin, it.code, it.message);
    };
    std::ranges::stable_sort(diagnostics_, {}, key);
    // The code of a trait is checked for each kind that has it.
    diagnostics_.erase(std::ranges::unique(diagnostics_, {}, key).begin(), diagnostics_.end());
    is_sorted_ = true;
  }
  return diagnostics_;
}

}  // namespace bhv
