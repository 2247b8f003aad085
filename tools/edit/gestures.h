// What a user does in a picture or a form, worked out as an edit of the source.
#pragma once

#include "tools/edit/snippets.h"

namespace bhv::edit {

// | Verb       | Nodes                     | Values                                                     |
// |------------|---------------------------|------------------------------------------------------------|
// | set        | one                       | the new text of each field; for a flag, "" or anything     |
// | add        | the target, or none       | `what`, `where`, and those of the snippet                  |
// | paste      | the target, or none       | `text`, `where`                                            |
// | move       | some, and then the target | `where`                                                    |
// | remove     | some                      |                                                            |
// | wrap       | neighbors                 | `in`: a combination, a modifier, "if" or "try"             |
// | unwrap     | one                       |                                                            |
// | code       | one                       | `text`, which replaces it                                  |
// | rename     | a state                   | `name`                                                     |
// | position   | a behavior                | "x y" for the names of states; none forgets all positions  |
// | unlink     | a network                 | `from`, `to`                                               |
// | split      | a personality             | `cell`, from 0 to 8, which gets an entry of its own        |
// | extract    | activities or states      | `name`                                                     |
// | specialize | a behavior or function    | `for`, the descriptor values                               |
// | declare    | the one that has the name | `name`, and `as`: a kind of declaration, "state", "import" |
struct Gesture {
  std::string verb;
  std::string file;
  std::vector<std::string> nodes;
  std::map<std::string, std::string> values;

  // Empty if there is none.
  std::string value(const std::string& key) const;
};

// For the names that code can see at a node, which only the checker knows.
struct Local {
  std::string name;
  std::string type;
  bool is_mutable = false;
};

// Makes it one step of the project's history, and returns the id of the node to select, or "". Throws
// Refusal, and then changes nothing. "extract" and "declare" use `locals`.
std::string perform(Project& project, const Gesture& gesture, const std::vector<Local>& locals = {});

// The source of the nodes, for the clipboard.
std::string copy(const Project& project, const Gesture& gesture);

// declaring.cpp
void declare(Draft& draft, const Gesture& gesture, const std::vector<Local>& locals);
void specialize(Draft& draft, const Gesture& gesture);
// What the name in this span of the node could be declared as.
std::vector<std::string> ways_to_declare(const Draft& draft, const Node& node, Span name);
// extraction.cpp
void extract(Draft& draft, const std::vector<Path>& paths, const std::string& name,
             const std::vector<Local>& locals);

}  // namespace bhv::edit
