// A syntax tree as a flat list. It tells the formatter what a token is for, and whether two texts are read
// alike.
#pragma once

#include <vector>

#include "compiler/front/syntax/ast.h"

namespace bhv::format {

struct Part {
  enum class Kind : uint8_t {
    Declaration,
    Table,     // a personality or script, where a comma does not part two entries
    Grouping,  // starts with a `(` or `[` that is no call and no index
    Sign,      // a unary `-`
    Operator,  // a binary one, or a link between nodes; `--` is two tokens
    Percent,   // starts at a task's `%`
    NodeName,  // where a node is declared
    MapType,
    Whole,  // a pattern, or the inside of `[T; N]`: its commas and semicolon part no items
    Catch,
    PrefixCall,  // `loop (A)`, which the parser takes for a call
    Expression,
    Statement,
    Member,
    Other,
  };

  Kind kind = Kind::Other;
  SourceRange range;
  uint8_t detail = 0;  // the tree's own kind, where it has one
};

std::vector<Part> outline_of(const ast::File& file);

}  // namespace bhv::format
