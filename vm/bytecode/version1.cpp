#include "vm/bytecode/version1.h"

#include "vm/bytecode/wait_table_builder.h"

namespace bhv::vm {
namespace {

// The only record of version 1 is vec3, and the file does not list its fields. If no float type comes before
// it, its fields get a type that the verifier refuses.
bool add_vec3_fields(Module& module, Arena& arena) {
  const Table<Parameter> fields = arena.make<Parameter>(std::size(kVec3Fields));
  const auto is_float = [](const Type& type) { return type.kind == TypeKind::Float; };
  const auto float_type =
      uint32_t(std::find_if(module.types.begin(), module.types.end(), is_float) - module.types.begin());
  for (size_t index = 0; index < fields.size(); ++index) fields[index] = {kVec3Fields[index], float_type};
  for (Type& type : module.types) {
    if (type.kind == TypeKind::Record) type.fields = fields;
  }
  return !arena.failed();
}

void trim_initial_values(Module& module) {
  const auto trim = [&](auto& declaration) {
    const bool is_vec3 =
        declaration.type < module.types.size() && module.kind_of(declaration.type) == TypeKind::Record;
    if (!is_vec3 && !declaration.initial.empty()) declaration.initial = declaration.initial.first(1);
  };
  for (Input& input : module.inputs) {
    trim(input);
    // The file does not tell a default of zero from no default.
    input.has_default =
        std::any_of(input.initial.begin(), input.initial.end(), [](uint64_t word) { return word != 0; });
  }
  for (Field& field : module.fields) trim(field);
  for (Board& board : module.boards) {
    for (BoardField& field : board.fields) trim(field);
  }
  for (Frame& frame : module.frames) {
    for (Scope& scope : frame.scopes) {
      for (Slot& slot : scope.slots) trim(slot);
    }
  }
}

}  // namespace

bool finish_version1(Module& module, Arena& arena) {
  module.has_element_ids = false;
  trim_initial_values(module);
  return add_vec3_fields(module, arena) && build_wait_tables(module, arena);
}

}  // namespace bhv::vm
