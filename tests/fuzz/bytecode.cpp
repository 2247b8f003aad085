// Forged bytecode. What the verifier passes is listed, run on both backends, traced, saved and reloaded.
#include "bhv/compiler.h"
#include "bhv/jit.h"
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
    bhv_list_item(program, index, bhv_list_length(program, index) - 1);
  }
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
  std::vector<Bytes> all{test::compile_project_file("tests/fuzz/scene.bhv")};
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
