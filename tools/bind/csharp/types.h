// The C# types of a program's values. Each has the bytes of its type in C, so that a value crosses by a copy.
#pragma once

#include <map>

#include "tools/bind/csharp/text.h"
#include "tools/bind/interface.h"

namespace bhv::bind::csharp {

class Types {
 public:
  // No type gets one of the `taken` names.
  Types(const Interface& interface, std::string space, const std::vector<std::string>& taken);

  // Null is the type of nothing.
  std::string spell(const Type* type) const;
  // Nothing, the type of the only parameter, or a new struct that is named after the signature.
  std::string spell_arguments(const Signature& signature, const std::string& name);

  const std::string& definitions() const { return text_; }

 private:
  // Fields as they lie in a C struct that begins at some offset.
  struct Record {
    std::vector<const Type*> types;
    std::vector<uint32_t> offsets;
    vm::Extent extent;
  };

  std::string word_for(const Type& type) const;
  Record lay_out(const Type::Fields& fields) const;
  std::string parameter_list(const Record& record, const std::vector<std::string>& names,
                             const char* modifier = "") const;

  vm::Extent define(const Type& type);
  vm::Extent define_record(const std::string& head, const std::string& name, const Type::Fields& fields,
                           const std::vector<std::string>& docs);
  vm::Extent define_union(const Type& type, const std::string& name);
  vm::Extent define_bounded_list(const Type& type, const std::string& name);
  void add_struct(const std::string& summary, const std::string& head, vm::Extent extent,
                  const std::string& body);

  std::string space_;
  Scope scope_;
  std::map<const Type*, std::string> names_;
  std::map<const Type*, vm::Extent> extents_;
  std::string text_;
};

}  // namespace bhv::bind::csharp
