// The types of a C header. Each handle is a struct of its own, so that C tells them apart.
#pragma once

#include "tools/bind/c_file.h"

namespace bhv::bind {

struct CType {
  std::string word;  // its part in other identifiers
  std::string name;
  std::string parameter;  // the name, or a pointer to it
  bool is_by_pointer = false;
  std::string read;    // the function from a bhv_value
  std::string write;   // and the one to it
  std::string column;  // only if an input has this type
};

using CTypes = std::map<const Type*, CType>;

// Writes the types with their functions, and `check_program`, which compares the enums.
CTypes write_c_types(const Interface& interface, CFile& file);

}  // namespace bhv::bind
