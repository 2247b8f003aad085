#include "tools/live/stand_in.h"

#include <fmt/core.h>

#include <charconv>

#include "link/value_parser.h"
#include "link/wire.h"
#include "runtime/state/scopes.h"
#include "runtime/state/value_text.h"

namespace bhv::live {
namespace {

using runtime::AgentRef;
using runtime::kNothing;
using runtime::Space;
using runtime::World;

constexpr uint32_t kMostAgents = 200;

bhv_program* load(const Compiled& compiled) {
  bhv_program* program = nullptr;
  bhv_error error;
  if (bhv_program_load(compiled.bytecode.data(), compiled.bytecode.size(), nullptr, &program, &error) !=
      BHV_OK)
    throw Refusal(error.message);
  return program;
}

// `user` is how many calls a run takes that starts now, or 0.
bhv_answer act(void* user, const bhv_call* call) {
  const uint32_t left = call->first != 0 ? *static_cast<uint32_t*>(user) : vm::read<uint32_t>(call->scratch);
  if (left > 0) vm::write(call->scratch, left - 1);
  return left == 1 ? BHV_SUCCESS : BHV_RUNNING;
}

}  // namespace

StandIn::StandIn(std::shared_ptr<const Compiled> program, Feed* feed)
    : source_(std::move(program)), program_(load(*source_), bhv_program_destroy) {
  bhv_world_options options{.size = sizeof options, .user = this};
  options.on_drop = [](void*, bhv_agent, const char*) {};
  options.on_fault = [](void* user, const bhv_fault* fault) {
    auto& self = *static_cast<StandIn*>(user);
    self.faults_.push_back(fmt::format("expect fault {} \"{}\"",
                                       link::local_name(self.state(), self.state().agents.find(fault->agent)),
                                       fault->name));
  };
  if (bhv_world_create(program_.get(), &options, &world_, nullptr) != BHV_OK) throw std::bad_alloc();
  bind(*program_, World::of(world_).instance->bindings, inputs_);
  if (feed == nullptr) return;
  feed->restart();
  bhv_recorder_options settings{.size = sizeof settings, .user = feed};
  settings.write = [](void* user, const void* bytes, size_t size) {
    return static_cast<Feed*>(user)->add({static_cast<const char*>(bytes), size}) ? 1 : 0;
  };
  recorder_ = std::make_unique<recorder::Recorder>(World::of(world_), settings);
  recorder_->write_key_frames(link::kTicksBetweenKeyFrames);
  if (!recorder::Hub::add(World::of(world_), *recorder_) || recorder_->prepare(settings) != BHV_OK)
    throw std::bad_alloc();
  feed->set_source(source_.get());
}

StandIn::~StandIn() {
  if (recorder_ != nullptr) recorder::Hub::remove(World::of(world_), *recorder_);
  bhv_world_destroy(world_);
}

void StandIn::check(bhv_result result) const {
  if (result != BHV_OK) throw Refusal(bhv_world_error(world_));
}

void StandIn::bind(const bhv_program& program, runtime::Bindings& bindings,
                   std::vector<std::vector<uint8_t>>& inputs) {
  const vm::Module& module = program.module();
  const bhv_callback answer = [](void*, const bhv_call*) -> bhv_answer { return BHV_SUCCESS; };
  for (uint32_t index = 0; index < module.actions.size(); ++index)
    bindings.set_action(
        index, {act, nullptr, &action_ticks_[std::string(module.actions[index].name)], BHV_KEEP_RUNNING});
  for (uint32_t index = 0; index < module.externs.size(); ++index) bindings.set_extern(index, {answer});
  for (uint32_t index = 0; index < module.inputs.size(); ++index) {
    const vm::Type& type = module.types[module.inputs[index].type];
    std::vector<uint8_t>& rows = inputs.emplace_back(size_t{type.extent.size} * (kMostAgents + 1));
    for (size_t at = 0; at < rows.size(); at += type.extent.size)
      vm::write_value(type, module.inputs[index].initial, &rows[at]);
    bindings.set_input(index, {rows.data(), type.extent.size}, kMostAgents + 1);
  }
}

std::vector<std::string> StandIn::reload(std::shared_ptr<const Compiled> program) {
  struct Reload {
    StandIn& self;
    Program program;
    std::vector<std::vector<uint8_t>> inputs;
    std::vector<std::string> resets;
  } reload{*this, {load(*program), bhv_program_destroy}};
  bhv_reload_options options{.size = sizeof options, .user = &reload};
  options.on_bind = [](void* user, bhv_world* world) -> bhv_result {
    auto& made = *static_cast<Reload*>(user);
    made.self.bind(*made.program, World::of(world).reloader.instance_to_bind().bindings, made.inputs);
    return BHV_OK;
  };
  options.on_reset = [](void* user, const bhv_reset* reset) {
    static_cast<Reload*>(user)->resets.emplace_back(reset->text);
  };
  check(bhv_reload(world_, reload.program.get(), &options));
  program_ = std::move(reload.program);
  inputs_ = std::move(reload.inputs);
  source_ = std::move(program);
  for (const auto& [input, text] : typed_inputs_) write_input(input.first, input.second, text, nullptr);
  if (recorder_ != nullptr) recorder_->catch_up();
  return std::move(reload.resets);
}

std::vector<std::string> StandIn::tick() {
  check(bhv_tick(world_, kTickMicroseconds));
  return std::exchange(faults_, {});
}

// Without `source`, an input that no longer takes the text keeps its default.
void StandIn::write_input(const std::string& name, uint32_t row, const std::string& text,
                          std::string* source) {
  const uint32_t index = program_->names.find(Space::Input, 0, name);
  const vm::Parameter type[] = {{"", index != kNothing ? state().module().inputs[index].type : 0}};
  const link::ParsedValues value = index != kNothing ? link::parse_values(state(), type, text)
                                                     : link::ParsedValues{"there is no input `" + name + "`"};
  if (!value.error.empty() && source != nullptr) throw Refusal(value.error);
  if (!value.error.empty()) return;
  const uint32_t size = state().module().size_of(type[0].type);
  std::copy_n(value.bytes[0].begin(), size, &inputs_[index][size_t{row} * size]);
  if (source != nullptr) *source = value.source;
}

std::string StandIn::spawn(const link::Change& change) {
  const auto kinds = program_->names.all(Space::Kind, 0, change.name);
  if (kinds.empty()) throw Refusal("there is no agent `" + change.name + "`");
  if (state().agents.spawned() == kMostAgents)
    throw Refusal(fmt::format("the sandbox has room for {} agents", kMostAgents));
  const auto parameters = state().module().kinds[kinds[0].index].parameters.first(
      change.value.empty() ? 0 : state().module().kinds[kinds[0].index].parameters.size());
  link::ParsedValues arguments = link::parse_values(state(), parameters, change.value);
  if (!arguments.error.empty()) throw Refusal(arguments.error);
  const std::vector<bhv_value> cells = arguments.cells(state().module(), parameters);
  const bhv_spawn_options options{.size = sizeof options,
                                  .row = state().agents.spawned() + 1,
                                  .arguments = cells.empty() ? nullptr : cells.data()};
  bhv_agent agent = 0;
  check(bhv_spawn_with(world_, cells.empty() ? change.name.c_str() : kinds[0].declaration.data(), &options,
                       &agent));
  return fmt::format("let {} = spawn {}{}", link::local_name(state(), state().agents.find(agent)),
                     change.name, cells.empty() ? "" : "(" + arguments.source + ")");
}

std::string StandIn::finish(AgentRef agent, const link::Change& change) {
  const vm::ActionSlot* run =
      runtime::oldest_run(state().module(), agent, program_->names.find(Space::Action, 0, change.name));
  if (run == nullptr) throw Refusal("the agent is not doing `" + change.name + "`");
  const bool succeeds = change.kind == "succeed";
  check(bhv_finish(world_, agent.id(), run->run(), succeeds ? BHV_SUCCESS : BHV_FAILURE));
  return fmt::format("finish({}, {}, {})", link::local_name(state(), agent), change.name, succeeds);
}

std::string StandIn::apply(const link::Change& change) {
  const AgentRef agent = link::agent_numbered(state(), change.agent);
  std::string statement;
  if (change.kind == "spawn") {
    statement = spawn(change);
  } else if (change.kind == "takes") {
    uint32_t ticks = 0;
    std::from_chars(change.value.data(), change.value.data() + change.value.size(), ticks);
    if (program_->names.find(Space::Action, 0, change.name) == kNothing)
      throw Refusal("there is no action `" + change.name + "`");
    action_ticks_[change.name] = ticks = std::min<uint32_t>(ticks, INT32_MAX);
    statement = fmt::format("stub {} {}", change.name, ticks == 0 ? "runs" : fmt::format("takes {}", ticks));
  } else if (agent && change.kind == "input") {
    write_input(change.name, change.agent, change.value, &statement);
    typed_inputs_[{change.name, change.agent}] = change.value;
    statement = fmt::format("{}.{} = {}", link::local_name(state(), agent), change.name, statement);
  } else if (agent && (change.kind == "succeed" || change.kind == "fail")) {
    statement = finish(agent, change);
  } else {
    link::Changed changed = link::apply(world_, change);
    if (!changed.error.empty()) throw Refusal(changed.error);
    statement = std::move(changed.statement);
  }
  if (recorder_ != nullptr) recorder_->catch_up();
  return statement;
}

std::vector<std::pair<const vm::Input*, std::string>> StandIn::inputs_of(AgentRef agent) const {
  std::vector<std::pair<const vm::Input*, std::string>> all;
  const vm::Module& module = state().module();
  World::of(world_).instance->bindings.for_each_input(
      agent.kind, agent.header().row, [&](uint32_t index, const void* address) {
        const vm::Type& type = module.types[module.inputs[index].type];
        vm::ValueBuffer buffer;
        runtime::TextBuffer text(vm::system_allocator());
        runtime::print_value(state(), type, buffer.read(type, address), text);
        all.emplace_back(&module.inputs[index], text.c_str());
      });
  return all;
}

uint32_t StandIn::ticks_of(const std::string& action) const {
  return action_ticks_.contains(action) ? action_ticks_.at(action) : 0;
}

}  // namespace bhv::live
