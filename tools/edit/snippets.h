// The text of all that can be added.
#pragma once

#include <map>

#include "tools/edit/splicing.h"

namespace bhv::edit {

struct Snippet {
  std::string_view what;
  std::string_view title;
  Sort sort;
  std::string_view kind;
  // The kinds of node that offer it, each between bars. "file" is the list of declarations, and "palette" the
  // list of activities.
  std::string_view owners;
  // In it, `$name` is a name that is not taken yet, and others such as `$message` the first declaration of
  // that kind.
  std::string_view text;
  std::string_view name = {};  // what `$name` begins with
};

std::span<const Snippet> snippets();

// `values` replace the snippet's `$` words. The snippet "call" takes the `name` of what it calls. Throws
// Refusal.
Item make_item(const Draft& draft, const Path& target, std::string_view what,
               const std::map<std::string, std::string>& values);

// With an argument for each parameter that has no default.
std::string arguments_for(const Draft& draft, const std::vector<outline::Parameter>& parameters);
// "walk_to(here)", or just the name of a task list.
std::string call_of(const Draft& draft, const std::string& name);
// "Got(item)": the message with names for its fields.
std::string pattern_of(const Draft& draft, const std::string& message);
// The name, or it with a number.
std::string free_name(const Draft& draft, const Path& target, const std::string& name);
std::string string_literal(std::string_view text);
// Throws Refusal unless the text is one name.
void check_name(const std::string& name);

// Adds an import if the file does not see that declaration yet.
void import_for(Draft& draft, std::string_view name);

}  // namespace bhv::edit
