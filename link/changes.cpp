#include "link/changes.h"

#include "link/value_parser.h"
#include "runtime/world/world.h"

namespace bhv::link {
namespace {

using runtime::Space;

class Changer {
 public:
  Changer(bhv_world* world, const Change& change)
      : world_(world), state_(*runtime::World::of(world).state), module_(state_.module()), change_(change) {}

  Changed run() {
    if (change_.kind == "board") return set_field();
    const runtime::AgentRef agent = agent_numbered(state_, change_.agent);
    if (!agent) return {"there is no agent #" + std::to_string(change_.agent)};
    const std::string local = local_name(state_, agent);
    if (change_.kind == "variable") return set_variable(agent.id(), local);
    if (change_.kind == "send") return send(agent.id(), local);
    if (change_.kind == "place") {
      const uint32_t node = bhv_node_find(&state_.program, change_.value.c_str());
      if (node == 0) return {"there is no node `" + change_.value + "`"};
      return outcome(bhv_place(world_, agent.id(), node), "place " + local + " at " + change_.value);
    }
    if (change_.kind == "restart") return outcome(bhv_restart(world_, agent.id()), "restart " + local);
    if (change_.kind != "descriptor") return {"there is no such change"};
    const std::string value =
        change_.value == change_.name ? change_.name : change_.name + "." + change_.value;
    return outcome(bhv_set_descriptor(world_, agent.id(), value.c_str()),
                   "with " + local + " { become " + value + " }");
  }

 private:
  const runtime::Names::Entry* find(Space space, uint32_t owner, std::string_view name) const {
    const auto entries = state_.program.names.all(space, owner, name);
    return entries.empty() ? nullptr : entries.data();
  }

  Changed missing(const std::string& noun) const {
    return {"there is no " + noun + " `" + change_.name + "`"};
  }

  Changed outcome(bhv_result result, std::string statement) const {
    return result == BHV_OK ? Changed{"", std::move(statement)} : Changed{bhv_world_error(world_)};
  }

  Changed set_variable(bhv_agent agent, const std::string& local) {
    const auto* entry = find(Space::Field, runtime::owner_of(vm::FieldRole::Variable), change_.name);
    if (entry == nullptr) return missing("top-level variable or drive");
    const vm::Parameter type[] = {{"", module_.fields[entry->index].type}};
    ParsedValues value = parse_values(state_, type, change_.value);
    if (!value.error.empty()) return {value.error};
    return outcome(
        bhv_set_variable(world_, agent, entry->declaration.data(), value.cells(module_, type).data()),
        local + "." + change_.name + " = " + value.source);
  }

  Changed send(bhv_agent agent, const std::string& local) {
    const auto* entry = find(Space::Message, 0, change_.name);
    if (entry == nullptr) return missing("message");
    const auto fields = module_.messages[entry->index].fields;
    ParsedValues values = parse_values(state_, fields, change_.value);
    if (!values.error.empty()) return {values.error};
    return outcome(
        bhv_send(world_, 0, agent, entry->declaration.data(), values.cells(module_, fields).data()),
        "send " + change_.name + (fields.empty() ? "" : "(" + values.source + ")") + " to " + local);
  }

  Changed set_field() {
    const auto [board_name, field_name] = runtime::split_at_dot(change_.name);
    const auto* board = find(Space::Board, 0, board_name);
    const auto* entry = board != nullptr ? find(Space::BoardField, board->index, field_name) : nullptr;
    if (entry == nullptr) return missing("field");
    const vm::BoardField& field = module_.boards[board->index].fields[entry->index];
    const bool is_map = module_.is_map(field);
    const vm::Parameter types[] = {{"", field.type}, {"", field.key}};
    const auto key_type = std::span(types).subspan(1, is_map ? 1 : 0);
    ParsedValues value = parse_values(state_, std::span(types, 1), change_.value);
    ParsedValues key = parse_values(state_, key_type, change_.key);
    if (!value.error.empty() || !key.error.empty()) return {value.error.empty() ? key.error : value.error};
    return outcome(
        bhv_board_set(world_, bhv_board_find(&state_.program, board->name.data()), entry->declaration.data(),
                      is_map ? key.cells(module_, key_type).data() : nullptr,
                      value.cells(module_, types).data()),
        change_.name + (is_map ? "[" + key.source + "]" : "") + " = " + value.source);
  }

  bhv_world* world_;
  runtime::State& state_;
  const vm::Module& module_;
  const Change& change_;
};

}  // namespace

Changed apply(bhv_world* world, const Change& change) { return Changer(world, change).run(); }

}  // namespace bhv::link
