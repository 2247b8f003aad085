// From a program's names to identifiers of C and C++. docs/bind.md states the rules.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bhv::bind {

enum class Language { C, Cpp, CSharp, Lua, TypeScript };

// Hands out identifiers, no two alike.
class IdentifierScope {
 public:
  // After a prefix, a name can be neither a keyword nor a macro. A field can have no alias, so it also
  // avoids the macros that only some games have. A verbatim name is an identifier of its language already.
  enum class Use { Bare, AfterPrefix, Field, Verbatim };

  explicit IdentifierScope(Use use, std::set<std::string> taken = {}) : use_(use), taken_(std::move(taken)) {}

  // One identifier for each name. Names that can stay as they are have the first choice.
  std::vector<std::string> claim_all(const std::vector<std::string>& names);

  std::string claim(const std::string& name);

 private:
  Use use_;
  std::set<std::string> taken_;
  std::map<std::string, unsigned> repeats_;
};

// Whether Qt, Unreal or windows.h defines the word as a macro that would break a use of it as a name.
bool is_engine_macro(const std::string& word);

// The prefix or namespace for a file with this stem.
std::string default_prefix(const std::string& stem);

// Why the user's prefix or namespace cannot be used, if it cannot.
std::optional<std::string> refuse_prefix(const std::string& prefix, Language language);

}  // namespace bhv::bind
