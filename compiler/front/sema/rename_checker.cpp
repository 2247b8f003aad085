#include "compiler/front/sema/rename_checker.h"

#include <algorithm>
#include <string>

namespace bhv::sema {

void RenameChecker::check(Symbol& symbol) {
  if (symbol.declaration == nullptr) return;
  check(symbol, *symbol.syntax);
  for (const ast::Declaration* other : symbol.others) check(symbol, *other);
}

void RenameChecker::check(Symbol& symbol, const ast::Declaration& syntax) {
  Claims inside;
  for (const ast::Rename& rename : syntax.renames) {
    const bool is_top_level = rename.name.range.begin == syntax.name.range.begin;
    if (rename.rival.is_written()) report_use(rename.rival, rename);
    for (const ast::Word& old : rename.old_names) {
      // A private name belongs to its file.
      const std::string_view scope =
          syntax.is_private ? sources().file(old.range.file).path : std::string_view();
      const ast::Word*& first = (is_top_level ? top_level_ : inside)[{scope, old.text}];
      if (first != nullptr && first->text != rename.name.text) {
        error(Code::Duplicate, old.range, "both {} and {} say that they were {}", quote(first->text),
              quote(rename.name.text), quote(old.text))
            .note(first->range, "the first is here");
      }
      first = &rename.name;
      program().renames.push_back({is_top_level ? "" : syntax.name.text, old.text, rename.name.text});
      if (!is_top_level || rename.rival.is_written()) continue;
      const Symbol* rival = symbols().find(old.text, old.range.file);
      if (rival != nullptr && rival->is(symbol.declaration->kind) && rival->is_library == symbol.is_library)
        report_use(rival->syntax->name, rename);
      symbols().publish_old_name(old.text, symbol);
    }
  }
}

void RenameChecker::report_use(const ast::Word& rival, const ast::Rename& rename) {
  const ast::Word& old = *std::ranges::find(rename.old_names, rival.text, &ast::Word::text);
  error(Code::Duplicate, old.range, "the old name {} is still in use", quote(old.text))
      .note(rival.range, "it is declared here")
      .with_help("a save could not tell the two apart, so give that one another name");
}

}  // namespace bhv::sema
