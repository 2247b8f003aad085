// The statement `patch`: a stage for the new program takes over the world, with all that the test has set up.
#include <fmt/format.h>

#include <algorithm>

#include "tools/testing/stage.h"
#include "vm/abi/values.h"

namespace bhv::testing {

using runtime::kNothing;
using runtime::Space;

bool Stage::carry_locals(const Stage& previous, const vm::Test& before) {
  for (const vm::Slot& local : module_.tests.front().locals) {
    const vm::Slot& old = *std::ranges::find(before.locals, local.name, &vm::Slot::name);
    std::vector<uint64_t> given(previous.module_.word_count_of(old.type));
    std::vector<uint64_t> words(module_.word_count_of(local.type));
    // The cells of unused bytes may never have been written.
    for (size_t word = 0; word < given.size(); ++word) {
      const auto found = previous.cells_.find(old.offset + word);
      if (found != previous.cells_.end()) given[word] = found->second;
    }
    if (!runtime::translate({*previous.executable_.program(), old.type, given},
                            {*executable_.program(), local.type, words}, vm::system_allocator()))
      return fail(
          fmt::format("the new program does not have the value of the test's local `{}`", local.name));
    for (size_t word = 0; word < words.size(); ++word) cell(local.offset + word) = words[word];
  }
  return true;
}

// The stubs must be there when the reload first calls the game. So they are set in a world of their own.
bool Stage::carry_stubs(const Stage& previous) {
  const RunOptions quiet;
  Stage rehearsal(executable_, quiet);
  rehearsal.cells_ = cells_;
  if (!rehearsal.run_body(module_.tests.front().function))
    return fail("its stubs cannot be set again: " + rehearsal.failure_->message);
  // A running action knows its stub by its number.
  const runtime::Names& names = executable_.program()->names;
  for (const Stub& old : previous.stubs_) {
    const vm::Text callee = names.new_name({}, old.callee);
    const auto found = std::ranges::find(rehearsal.stubs_, callee, &Stub::callee);
    stubs_.push_back(found != rehearsal.stubs_.end() ? std::exchange(*found, {})
                                                     : Stub{.callee = old.callee});
    stubs_.back().calls = old.calls;
    for (std::deque<Callable>* callables : {&actions_, &externs_}) {
      for (Callable& each : *callables) {
        if (found != rehearsal.stubs_.end() && each.signature.name == callee)
          each.stub = uint32_t(stubs_.size());
      }
    }
  }
  return true;
}

void Stage::carry_inputs(const Stage& previous) {
  for (size_t row = 0; row <= spawned_kinds_.size(); ++row) add_input_row();
  for (size_t index = 0; index < previous.inputs_.size(); ++index) {
    const vm::Input& old = previous.module_.inputs[index];
    const uint32_t input = executable_.program()->names.find_saved(Space::Input, 0, {}, old.name);
    for (size_t row = 0; input != kNothing && row <= spawned_kinds_.size(); ++row) {
      const uint32_t type = module_.inputs[input].type;
      runtime::translate_bytes({*previous.executable_.program(), old.type},
                               &previous.inputs_[index][row * previous.module_.size_of(old.type)],
                               {*executable_.program(), type}, &inputs_[input][row * module_.size_of(type)],
                               vm::system_allocator());
    }
  }
}

bool Stage::take_over(Stage& previous, const vm::Test& before) {
  patches_ = previous.patches_ + 1;
  step_ = previous.step_;
  faults_ = previous.faults_;
  spawned_kinds_ = previous.spawned_kinds_;
  for (const auto& [what, count] : previous.starts_) {
    if (what.second >= previous.module_.actions.size()) continue;
    const vm::Text action = previous.module_.actions[what.second].name;
    starts_[{what.first, executable_.program()->names.find_saved(Space::Action, 0, {}, action)}] += count;
  }
  carry_inputs(previous);
  if (!carry_locals(previous, before) || !carry_stubs(previous))
    return previous.fail(fmt::format("cannot go on under \"{}\": {}", before.patch, failure_->message));

  std::vector<std::string> losses;
  struct Reload {
    Stage& stage;
    std::vector<std::string>& losses;
  } reload{*this, losses};
  const bhv_native native{executable_.program(), executable_.engine(), vm::kNativeAbi};
  bhv_reload_options options{sizeof options, executable_.engine() != nullptr ? &native : nullptr, &reload};
  options.on_bind = [](void* user, bhv_world*) -> bhv_result {
    Stage& stage = static_cast<Reload*>(user)->stage;
    stage.bind(stage.world_.reloader.instance_to_bind().bindings);
    return BHV_OK;
  };
  options.on_reset = [](void* user, const bhv_reset* reset) {
    Reload& self = *static_cast<Reload*>(user);
    self.stage.printer_.line(0, std::string("reset ") + reset->text);
    if (runtime::Reset{reset->kind}.loses_data()) self.losses.emplace_back(reset->text);
  };
  previous.next_ = this;
  if (world_.reloader.reload(*executable_.program(), options) != BHV_OK) {
    previous.next_ = nullptr;
    return previous.fail(executor_.error().message);
  }
  executor_.set_test_host(this);
  owns_world_ = std::exchange(previous.owns_world_, false);
  constexpr size_t kMostLosses = 20;
  losses.resize(std::min(losses.size(), kMostLosses));
  if (!losses.empty()) previous.fail(fmt::format("the patch to \"{}\" loses data", before.patch), losses);
  return !previous.failure_;
}

}  // namespace bhv::testing
