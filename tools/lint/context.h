// What the rules share while they look at one program.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <vector>

#include "compiler/front/source/spelling.h"
#include "tools/lint/endings.h"
#include "tools/lint/lint.h"
#include "tools/lint/survey.h"

namespace bhv::lint {

class Context {
 public:
  Context(const sema::Program& program, const sema::Outline& outline, const SourceSet& sources,
          const Options& options);

  const sema::Program& program;
  const sema::Outline& outline;
  const SourceSet& sources;
  const Survey survey;
  Endings endings;
  std::vector<Finding> findings;

  // The reference lasts until the next call.
  template <typename... Values>
  Finding& warn(Code code, SourceRange range, fmt::format_string<Values...> format, Values&&... values) {
    return add(code, range, fmt::format(format, std::forward<Values>(values)...));
  }
  std::string quoted(SourceRange range) const { return quote(sources.text(range)); }

  // A program without a public agent is a library, which others will add to.
  bool is_library() const { return is_library_; }
  bool has_agent(uint32_t file) const { return has_agent_[file]; }
  // Whether no code outside this program can use it.
  bool are_all_uses_known(const sema::Declaration& declaration) const;
  bool has_game_list() const { return options_.game_uses.has_value(); }
  // Whether the game may write, set or receive it, or this member of it.
  bool may_game_use(const sema::Declaration& declaration, std::string_view member = "") const;

  // Removes the range, and its line if nothing else is on it.
  Replacement removal(SourceRange range) const;

 private:
  Finding& add(Code code, SourceRange range, std::string message);

  const Options& options_;
  std::vector<bool> has_agent_;
  bool is_library_ = true;
};

// The rules, by file. The first also fills in `endings`, which the second needs.
void check_behaviors(Context& context);
void check_tasks(Context& context);
void check_conditions(Context& context);
void check_places(Context& context);
void check_sharing(Context& context);
void check_handles(Context& context);
void check_unused(Context& context);
// Removes the findings that a comment allows, and reports the comments that are wrong or idle.
void apply_suppressions(Context& context);

}  // namespace bhv::lint
