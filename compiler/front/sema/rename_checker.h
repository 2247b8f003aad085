// Checks the old names that `was` gives, and lists them in the program.
#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "compiler/front/sema/context.h"

namespace bhv::sema {

class RenameChecker : CheckerBase {
 public:
  explicit RenameChecker(Context& context) : CheckerBase(context) {}

  void check(Symbol& symbol);

 private:
  // The names that have an old name, by their owner and that old name.
  using Claims = std::map<std::pair<std::string_view, std::string_view>, const ast::Word*>;

  void check(Symbol& symbol, const ast::Declaration& syntax);
  void report_use(const ast::Word& rival, const ast::Rename& rename);

  Claims top_level_;
};

}  // namespace bhv::sema
