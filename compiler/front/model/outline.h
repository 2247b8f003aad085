// What tools need to know of a program's files, and the checked model does not keep.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/front/model/program.h"

namespace bhv::sema {

struct Outline {
  struct Import {
    SourceRange range;
    uint32_t file = 0;
  };
  // Each list is in the order of the text.
  struct File {
    std::string identity;     // see identity_of; for a standard module, its name
    bool is_library = false;  // a standard module
    bool has_precedence = false;
    std::vector<Import> imports;
    std::vector<SourceRange> comments;
    std::vector<SourceRange> declarations;
    std::vector<SourceRange> states;
  };
  struct Name {
    const Declaration* declaration = nullptr;
    std::vector<SourceRange> places;  // the name in its declaration, and in each repeat or variant
    std::vector<uint32_t> users;      // the files that mention it or a member of it, tests included
  };

  std::vector<File> files;  // as in the SourceSet
  std::vector<Name> names;
};

}  // namespace bhv::sema
