// The C API: loading programs, and looking things up in them.
#include "runtime/api/arguments.h"
#include "runtime/program/level_nodes.h"
#include "vm/abi/values.h"

using namespace bhv;
using namespace bhv::runtime;

namespace {

uint32_t find(const bhv_program* program, Space space, const char* name) {
  return program != nullptr && name != nullptr ? program->names.find(space, 0, name) : kNothing;
}

uint32_t find_member(const bhv_program* program, Space owners, Space space, const char* name) {
  return program != nullptr && name != nullptr ? program->names.find_member(owners, space, name) : kNothing;
}

}  // namespace

const char* bhv_version(void) { return BHV_VERSION; }

bhv_result bhv_program_load(const void* bytes, size_t size, const bhv_allocator* allocator,
                            bhv_program** program, bhv_error* error) {
  if (program != nullptr) *program = nullptr;
  if (program == nullptr || (bytes == nullptr && size > 0) || !api::is_usable(allocator))
    return api::null_argument(error, __func__);
  return load_program({static_cast<const uint8_t*>(bytes), size},
                      allocator != nullptr ? *allocator : vm::system_allocator(), program, error);
}

void bhv_program_destroy(bhv_program* program) { destroy(program); }

bhv_id bhv_id_of(const char* declaration) { return declaration != nullptr ? id_of(declaration) : 0; }

const char* bhv_program_declaration(const bhv_program* program, bhv_declaration_kind kind, uint32_t index) {
  return program != nullptr ? program->names.declaration(kind, index) : nullptr;
}

const char* bhv_string_text(const bhv_program* program, uint32_t string) {
  if (program == nullptr) return nullptr;
  return string < program->module().strings.size() || vm::is_kept_value(string)
             ? program->string(string).data()
             : nullptr;
}

int32_t bhv_string_find(const bhv_program* program, const char* text) {
  return int32_t(find(program, Space::String, text));
}

int32_t bhv_enum_find(const bhv_program* program, const char* name) {
  return int32_t(find_member(program, Space::Enum, Space::Member, name));
}

const char* bhv_enum_name(const bhv_program* program, const char* type, uint32_t value) {
  const uint32_t index = find(program, Space::Enum, type);
  if (index == kNothing) return nullptr;
  const vm::Type& found = program->module().types[index];
  return value < found.member_count() ? found.member(value).data() : nullptr;
}

uint32_t bhv_list_length(const bhv_program* program, uint32_t list) {
  return program != nullptr ? program->module().length_of(program->list(list)) : 0;
}

bhv_value bhv_list_item(const bhv_program* program, uint32_t list, uint32_t index) {
  bhv_value item;
  std::memset(&item, 0, sizeof item);
  if (index >= bhv_list_length(program, list)) return item;
  const vm::List& found = program->list(list);
  const vm::Type& type = program->module().types[found.element];
  if (type.is_by_pointer) return item;
  return vm::to_cell(type, vm::value_in(found.words, size_t{index} * type.word_count, type));
}

bhv_result bhv_list_copy_item(const bhv_program* program, uint32_t list, uint32_t index, void* item,
                              size_t size) {
  if (item == nullptr || index >= bhv_list_length(program, list)) return BHV_ERROR_ARGUMENT;
  const vm::List& found = program->list(list);
  const vm::Type& type = program->module().types[found.element];
  if (size != type.extent.size) return BHV_ERROR_TYPE;
  vm::write_value(type, vm::value_in(found.words, size_t{index} * type.word_count, type), item);
  return BHV_OK;
}

uint32_t bhv_node_find(const bhv_program* program, const char* name) {
  const uint32_t node = find_member(program, Space::Network, Space::Node, name);
  return node != kNothing ? node : 0;
}

const char* bhv_node_name(const bhv_program* program, uint32_t node) {
  const vm::Program::NodeEntry* entry = program != nullptr ? program->verified.node(node) : nullptr;
  return entry != nullptr ? entry->node->name.data() : nullptr;
}

const char* bhv_node_network(const bhv_program* program, uint32_t node) {
  if (program == nullptr) return nullptr;
  const vm::Module& module = program->module();
  const vm::Program::NodeEntry* entry = program->verified.node(node);
  const vm::Network* network =
      entry != nullptr ? &module.networks[entry->network] : network_of_level(module, level_in(node));
  return network != nullptr ? network->name.data() : nullptr;
}

const char* bhv_group_name(const bhv_program* program, uint64_t group) {
  if (program == nullptr || group - 1 >= program->module().groups.size()) return nullptr;
  return program->module().groups[size_t(group - 1)].name.data();
}

// For both, kNothing wraps around to 0.
uint64_t bhv_group_find(const bhv_program* program, const char* name) {
  return find(program, Space::Group, name) + 1;
}
uint64_t bhv_board_find(const bhv_program* program, const char* name) {
  return find(program, Space::Board, name) + 1;
}
