// Names, strings and doc comments as C# source. docs/csharp.md states the rules for names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/bind/identifiers.h"

namespace bhv::bind::csharp {

// Hands out identifiers in Pascal case, no two alike and none of `taken`. None can be a keyword.
class Scope {
 public:
  explicit Scope(const std::vector<std::string>& taken);

  // One for each name. Names that can stay as they are have the first choice.
  std::vector<std::string> claim_all(const std::vector<std::string>& names);
  std::string claim(const std::string& name);

 private:
  IdentifierScope words_;
};

// For a scope that has only these names.
std::vector<std::string> identifiers(const std::vector<std::string>& names,
                                     const std::vector<std::string>& taken = {});

// The parameters that go with the members of these identifiers. In a script without capitals, the two are
// alike.
std::vector<std::string> parameters(const std::vector<std::string>& members);

// The namespace for a file whose prefix in C is `prefix`.
std::string default_namespace(const std::string& prefix);

// With `@` before each part that is a keyword.
std::string escape_namespace(const std::string& name);

// With its quotes, in ASCII.
std::string literal(std::string_view text);

// A summary of the doc comment, if there is one, and of the declaration. It ends with a line break.
std::string summary(std::string_view doc, std::string_view declaration);

// `head`, and the lines of `body` indented between braces.
std::string block(std::string_view head, std::string_view body);

}  // namespace bhv::bind::csharp
