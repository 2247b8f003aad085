// Interned types, and how they relate.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "compiler/front/model/types.h"

namespace bhv::sema {

// `none` and `[]` are *loose* until their context is known: the one has the kind None, and the other is a
// list of Void. No loose type is left in a checked program.
class TypeTable {
 public:
  explicit TypeTable(std::deque<Type>& storage);

  const Type* get(TypeKind kind) const { return plain_[size_t(kind)]; }
  // Of an enum, a struct, a board or an extern type.
  const Type* declared(const Declaration& declaration) { return entry_for(declaration); }
  // Gives the type of a struct or an enum the fields that its declaration has.
  const Type* complete(const Declaration& declaration);
  const Type* list(const Type* element);
  const Type* bounded_list(const Type* element, uint32_t capacity);
  const Type* map(const Type* key, const Type* value);
  const Type* activity(std::vector<const Type*> parameters);

  // What literals of both types can be converted to, or null.
  const Type* common(const Type* a, const Type* b);
  // What a loose type becomes where any type would do.
  const Type* settled(const Type* type);

 private:
  Type* intern(Type type);
  Type* entry_for(const Declaration& declaration);

  std::deque<Type>& storage_;
  std::array<const Type*, size_t(TypeKind::Activity) + 1> plain_{};
  std::map<
      std::tuple<TypeKind, const Declaration*, const Type*, const Type*, std::vector<const Type*>, uint32_t>,
      Type*>
      known_;
};

}  // namespace bhv::sema
