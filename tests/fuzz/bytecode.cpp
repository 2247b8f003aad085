// Forged bytecode. What the verifier passes is listed, reflected, run on both backends, traced, saved and
// reloaded.
#include "bhv/compiler.h"
#include "bhv/jit.h"
#include "bhv/reflection.h"
#include "compiler/back/codegen/disassembler.h"
#include "runtime/program/program.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/mutations.h"
#include "tests/fuzz/samples.h"
#include "tests/support/compile.h"
#include "vm/bytecode/format.h"

namespace bhv::fuzz {
namespace {

constexpr size_t kLongestSeed = 6000;

void look_things_up(const bhv_program* program) {
  for (uint32_t index = 0; index < 4; ++index) {
    bhv_string_find(program, bhv_string_text(program, index));
    bhv_node_find(program, bhv_node_name(program, index));
    bhv_node_network(program, index);
    bhv_group_find(program, bhv_group_name(program, index));
    bhv_list_item(program, index, bhv_list_length(program, index) - 1);
  }
}

void check_fields(const bhv_field* const* fields, uint32_t count, uint32_t size = UINT32_MAX) {
  for (const bhv_field* field : std::span(fields, count)) {
    check(field->name != nullptr && field->doc != nullptr && field->type != nullptr,
          "a field has a name and a type");
    check(field->offset + field->type->size <= size, "a field lies inside its value");
  }
}

void reflect(const bhv_program* program) {
  const bhv_reflection* all = nullptr;
  if (bhv_reflection_create(program, &all) != BHV_OK) return;
  for (const bhv_type* type : std::span(all->types, all->type_count)) {
    check_fields(type->fields, type->field_count, type->kind == BHV_TYPE_BOARD ? UINT32_MAX : type->size);
    for (const bhv_member* member : std::span(type->members, type->member_count))
      check_fields(member->fields, member->field_count, type->size);
  }
  for (const auto signatures :
       {std::span(all->kinds, all->kind_count), std::span(all->actions, all->action_count),
        std::span(all->functions, all->function_count), std::span(all->messages, all->message_count)}) {
    for (const bhv_signature* each : signatures) check_fields(each->parameters, each->parameter_count);
  }
  check_fields(all->inputs, all->input_count);
  check_fields(all->variables, all->variable_count);
  bhv_reflection_destroy(all);
}

void play(const bhv_program* program, const bhv_native* native) {
  Host host(program, BHV_INDEPENDENT);
  check(bhv_world_use_native(host.world, native) == BHV_OK, "a world takes its program's native code");
  host.populate();
  host.play(4);
  for (const bhv_agent agent : host.agents()) {
    bhv_set_paused(host.world, agent, 1);
    bhv_set_script(host.world, agent, BHV_PERSONALITY, nullptr);
    bhv_set_paused(host.world, agent, 0);
  }
  host.hash();
  if (native == nullptr) bhv_set_trace(host.world, [](void*, const bhv_trace_event*) {}, nullptr);
  host.load(host.save());
  host.play(2);
  for (const bhv_agent agent : host.agents()) bhv_restart(host.world, agent);
  host.play(1);
  host.reload(program);
  host.play(1);
}

void run(Input input) {
  const Bytes bytecode = sealed(input);
  const Program program = load(bytecode);
  if (program == nullptr) return;
  look_things_up(program.get());
  reflect(program.get());
  codegen::disassemble(program->verified);
  play(program.get(), nullptr);
#ifdef BHV_HAS_JIT
  // One JIT compilation takes about as long as this many inputs on the interpreter. The checksum decides
  // which inputs get one, so a replay makes the same choice.
  constexpr uint32_t kInputsForEachJit = 32;
  if (vm::checksum(bytecode) % kInputsForEachJit != 0) return;
  bhv_native* native = nullptr;
  bhv_error error{};
  check(bhv_jit_compile(program.get(), &native, &error) == BHV_OK, error.message);
  play(program.get(), native);
  bhv_jit_destroy(native);
#endif
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> all{test::compile_project_file("tests/fuzz/scene.bhv"),
                         test::compile_project_file("tests/reflection/mine.bhv")};
  for (const std::string& path : valid_sources()) {
    for (const uint32_t flags : {0U, uint32_t{BHV_COMPILE_STRIP | BHV_COMPILE_UNOPTIMIZED}}) {
      if (Bytes bytes = test::compile_project_file(path, flags); bytes.size() <= kLongestSeed)
        all.push_back(std::move(bytes));
    }
  }
  return all;
}

}  // namespace

const Target kBytecode{"bytecode", run, seeds, mutate_bytecode};

}  // namespace bhv::fuzz
