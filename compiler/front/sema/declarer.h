// Gives every top-level name its symbol and its empty declaration in the model, and numbers its members.
#pragma once

#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class Declarer : CheckerBase {
 public:
  Declarer(Context& context, NameLookup& names) : CheckerBase(context), names_(names) {}

  void declare(const ast::Declaration& syntax);
  void declare_variant(const ast::Declaration& syntax);

 private:
  void create_declaration(Symbol& symbol);
  bool add_member(Symbol& symbol, const ast::Word& name, Seen& seen);
  void declare_enum(Symbol& symbol, const ast::Enum& syntax);
  void declare_struct(Symbol& symbol, const ast::Struct& syntax);
  void declare_network(Symbol& symbol, const ast::Network& syntax);
  void declare_board(Symbol& symbol, const ast::Board& syntax);
  void declare_descriptor(Symbol& symbol, const ast::Word& name,
                          const std::vector<ast::Descriptor::Value>& below, uint32_t depth, Seen& seen);

  NameLookup& names_;
};

}  // namespace bhv::sema
