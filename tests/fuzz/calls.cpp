// Sequences of API calls, between ticks and from callbacks. The input's bytes choose the calls, their
// arguments, the actions' answers and the allocations that fail.
#include <cmath>
#include <cstring>
#include <utility>

#include "bhv/chunks.h"
#include "bhv/recorder.h"
#include "bhv/transfer.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/samples.h"
#include "vm/bytecode/limits.h"
#include "vm/support/arithmetic.h"

namespace bhv::fuzz {
namespace {

class Caller {
 public:
  explicit Caller(Input input)
      : input_(input), flags_(byte() & (BHV_KEEP_RUNNING | BHV_INDEPENDENT)), host_(scene(), flags_) {}
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  ~Caller() {
    host_.meddle = nullptr;
    bhv_recorder_destroy(recorder_, nullptr);
    bhv_checkpoint_destroy(checkpoint_);
  }

  void run() {
    host_.counts_runs = (flags_ & BHV_KEEP_RUNNING) == 0;
    host_.populate();
    agents_ = host_.agents();
    host_.meddle = [this](bhv_world* world, bhv_answer answer) { return meddle(world, answer); };
    while (!input_.empty()) {
      const uint64_t before = host_.hash();
      has_meddled_ = false;
      const bhv_result result = call(host_.world);
      check(result == BHV_OK || has_meddled_ || host_.hash() == before, "a call that fails changes nothing");
    }
    host_.failing_allocation = 0;
    Host heir(bhv_world_program(host_.world), flags_);
    heir.counts_runs = host_.counts_runs;
    check(heir.load(host_.save()) == BHV_OK, "a world's save loads");
    check(host_.counts_runs || heir.hash() == host_.hash(), "a save loads as it was");
  }

 private:
  // ---- Arguments. Once the input has ended, every byte is 0.

  uint8_t byte() { return input_.empty() ? 0 : std::exchange(input_, input_.subspan(1))[0]; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[byte() % choices.size()];
  }

  uint64_t one_known(const std::vector<uint64_t>& known) {
    const uint8_t choice = byte();
    if (choice >= 248 || known.empty()) return uint64_t{choice & 1U} << 32 | (choice & 6U) >> 1;
    return known[choice % known.size()];
  }

  const bhv_program* scene() { return scenes()[byte() % scenes().size()].get(); }
  bhv_agent agent() { return one_known(agents_); }
  uint64_t handle() { return one_known(handles_); }
  uint32_t small() { return byte() % (Host::kRows + 1); }
  float number() { return one_of({0.F, 1.F, -0.F, 7.5F, 60.F, -3.F, 3e38F, 1e-44F, INFINITY, NAN}); }

  const char* declared(bhv_declaration_kind kind) {
    return bhv_program_declaration(bhv_world_program(host_.world), kind, small());
  }

  // In the scenes, only variables pass by pointer. The result is valid until the next call.
  bhv_value* cell_for(const char* variable, bhv_value given) {
    cell_ = given;
    if (variable == nullptr || std::strpbrk(variable, "{;") == nullptr) return &cell_;
    for (uint32_t& word : std::span(room_).first(8)) word = small();
    cell_.as_pointer = room_.data();
    return &cell_;
  }

  const char* field() {
    return one_of<const char*>({"alarms: int", "posts: map<node, entity>", "spot: vec3", "keeper: entity",
                                "stock: map<Item, int>", "alarms: float", "", nullptr});
  }

  const char* name() {
    return one_of<const char*>({"Role.Scout", "Role", "Role.Nobody", "Temper", "Rounds", "Escort",
                                "Duty.Fight", "Duty", "walk_to", "Intel", "Yard", ".", "", nullptr});
  }

  bhv_value value() {
    bhv_value cell{.reserved = {}};
    const uint8_t sort = byte() % 4;
    if (sort == 0) cell.as_index = small();
    if (sort == 1) cell.as_float = number();
    if (sort >= 2) cell.as_handle = sort == 2 ? agent() : handle();
    return cell;
  }

  // ---- Calls

  bhv_answer meddle(bhv_world* world, bhv_answer answer) {
    const uint8_t choice = byte();
    if (choice < 192 || depth_ >= 40) return answer;
    if (choice >= 248) return choice - 250;
    has_meddled_ = true;
    ++depth_;
    // The world itself, where an independent callback should have used its stand-in.
    call(choice >= 240 ? host_.world : world);
    --depth_;
    return answer;
  }

  bhv_result call(bhv_world* world) {
    const uint8_t choice = byte();
    // In the order of the input, whatever order the compiler would evaluate arguments in.
    const Arguments a{agent(), agent(), handle(), small(), small(), name(), value(), {number(), 1, 2}};
    const uint8_t which = choice / 5;
    switch (choice % 5) {
      case 0: return change_life(world, which, a);
      case 1: return change_data(world, which, a);
      case 2: return share(world, which, a);
      case 3: return ask(world, which, a);
      default: return change_world(world, which, a);
    }
  }

  struct Arguments {
    bhv_agent agent;
    bhv_agent other;
    uint64_t handle;
    uint32_t first;
    uint32_t second;
    const char* name;
    bhv_value value;
    float position[3];
  };

  bhv_result change_life(bhv_world* world, uint8_t which, const Arguments& a) {
    switch (which % 8) {
      case 0: return bhv_spawn(world, declared(BHV_DECLARED_AGENT), a.first, &agents_.emplace_back());
      case 1: return bhv_stop(world, a.agent);
      case 2: return bhv_restart(world, a.agent);
      case 3: return bhv_despawn(world, a.agent);
      case 4: return bhv_set_row(world, a.agent, a.first);
      case 5: return bhv_set_paused(world, a.agent, int(a.first % 2));
      case 6: return bhv_set_pace(world, a.agent, a.first);
      default: return finish(world, a);
    }
  }

  bhv_result finish(bhv_world* world, const Arguments& a) {
    const auto found = host_.runs.lower_bound({a.agent, 0});
    // In a trace hook, a guess could end a run before the host has heard of it.
    const auto run = found != host_.runs.end() ? *found : std::pair(a.agent, depth_ == 0 ? a.second : 0);
    const bhv_result result = bhv_finish(world, run.first, run.second, bhv_answer(a.first % 5));
    if (result == BHV_OK) host_.runs.erase(run);
    return result;
  }

  bhv_result change_data(bhv_world* world, uint8_t which, const Arguments& a) {
    const bhv_reachable is_reachable = [](void* user, bhv_agent, const float*, uint32_t) {
      auto& self = *static_cast<Caller*>(user);
      return int(self.meddle(self.host_.world, self.byte() % 2));
    };
    switch (which % 9) {
      case 0: {
        const char* variable = declared(BHV_DECLARED_VARIABLE);
        return bhv_set_variable(world, a.agent, variable, cell_for(variable, a.value));
      }
      case 1: return bhv_set_descriptor(world, a.agent, a.name);
      case 2: return bhv_set_script(world, a.agent, bhv_script_kind(a.first % 4), a.name);
      case 3: return bhv_add_target(world, a.agent, a.other, a.position[0]);
      case 4: return bhv_remove_target(world, a.agent, a.other);
      case 5: return bhv_place(world, a.agent, a.first);
      case 6: return bhv_place_at(world, a.agent, a.position, a.name, is_reachable, this);
      case 7: return bhv_move_node(world, a.first, a.position);
      default: return bhv_set_link_open(world, a.first % 5, a.second % 5, byte() % 2);
    }
  }

  bhv_result share(bhv_world* world, uint8_t which, const Arguments& a) {
    std::array<bhv_value, vm::kMaxParameters> fields{a.value, value()};
    const bhv_value* key = a.first % 2 == 0 ? &fields[1] : nullptr;
    switch (which % 12) {
      case 0: return bhv_send(world, a.other, a.agent, declared(BHV_DECLARED_MESSAGE), fields.data());
      case 1:
        return bhv_send_to_group(world, a.other, a.handle, declared(BHV_DECLARED_MESSAGE), fields.data());
      case 2: return bhv_set_listening(world, a.agent, int(a.first));
      case 3: return bhv_receive(world, a.agent, declared(BHV_DECLARED_MESSAGE), nullptr, fields.data());
      case 4: return bhv_group_create(world, &handles_.emplace_back());
      case 5: return bhv_group_destroy(world, a.handle);
      case 6: return bhv_group_join(world, a.handle, a.agent);
      case 7: return bhv_group_leave(world, a.handle, a.agent);
      case 8: return bhv_board_create(world, a.name, &handles_.emplace_back());
      case 9: return bhv_board_destroy(world, a.handle);
      case 10: return bhv_board_set(world, a.handle, field(), key, &a.value);
      default: return bhv_board_remove(world, a.handle, field(), key);
    }
  }

  bhv_result ask(bhv_world* world, uint8_t which, const Arguments& a) {
    std::vector<bhv_activity> activities(a.first);
    std::vector<bhv_target> targets(a.first);
    std::vector<bhv_agent> agents(a.first);
    std::vector<bhv_value> keys(a.first);
    bhv_agent_info info{.size = a.second == 0 ? 0 : sizeof info};
    bhv_value cell;
    const char* text = nullptr;
    uint32_t count = 0;
    int answer = 0;
    switch (which % 14) {
      case 0: return bhv_get_agent(world, a.agent, &info);
      case 1: return bhv_get_activities(world, a.agent, activities.data(), a.first, &count);
      case 2: return bhv_is_in(world, a.agent, a.name, &answer);
      case 3: return bhv_is_doing(world, a.agent, a.name, &answer);
      case 4: {
        const char* variable = declared(BHV_DECLARED_VARIABLE);
        return bhv_get_variable(world, a.agent, variable, cell_for(variable, a.value));
      }
      case 5: return bhv_get_descriptor(world, a.agent, a.name, &text);
      case 6: return bhv_get_script(world, a.agent, bhv_script_kind(a.first % 4), &text);
      case 7: return bhv_get_targets(world, a.agent, targets.data(), a.first, &count);
      case 8: return bhv_get_route(world, a.first, a.second, &count, nullptr);
      case 9: return bhv_group_members(world, a.handle, agents.data(), a.first, &count);
      case 10: return bhv_board_get(world, a.handle, field(), a.first % 2 == 0 ? &a.value : nullptr, &cell);
      case 11: return bhv_board_keys(world, a.handle, field(), keys.data(), a.first, &count);
      case 12: return bhv_check_independent(world, declared(BHV_DECLARED_AGENT));
      default: return bhv_next_message(world, a.agent) != nullptr ? BHV_OK : BHV_ERROR_NOT_FOUND;
    }
  }

  bhv_result change_world(bhv_world* world, uint8_t which, const Arguments& a) {
    static constexpr bhv_recorder_options kRing{.size = sizeof kRing, .ring_size = 8192};
    const bhv_trace_hook hook = [](void* user, const bhv_trace_event*) {
      static_cast<Caller*>(user)->meddle(static_cast<Caller*>(user)->host_.world, 0);
    };
    bhv_schedule schedule{.size = sizeof schedule, .workers = a.first, .keeps_order = a.second % 2};
    schedule.parallel_for = [](void*, bhv_job job, void* data, uint32_t count) {
      while (count > 0) job(data, --count);
    };
    switch (which % 20) {
      case 0: return save(world);
      case 1: return host_.load(Bytes(save_));
      case 2: return bhv_checkpoint_take(world, &checkpoint_);
      case 3: return bhv_checkpoint_restore(world, checkpoint_);
      case 4: return host_.reload(scene());
      case 5: return bhv_set_trace(world, a.first % 2 == 0 ? hook : nullptr, this);
      case 6: return bhv_set_schedule(world, &schedule);
      case 7: return recorder_ == nullptr ? bhv_recorder_create(world, &kRing, &recorder_, nullptr) : dump();
      case 8: host_.failing_allocation = byte() + 1; return BHV_OK;
      case 9: return depth_ > 0 ? bhv_world_destroy(world) : BHV_OK;
      case 10: return bhv_tick(world, one_of<int64_t>({-1, 0, 1, 40'000'000, vm::kMaxDuration}));
      case 11: return bind_chunks(world, a);
      case 12: return save_transfer(world, a);
      case 13: return use_transfer(world, a);
      default: return bhv_tick(world, 250'000);
    }
  }

  // Each chunk is an allocation of its own, so that a read beyond it is found. Gaps are rare, since they stop
  // the ticks.
  bhv_result bind_chunks(bhv_world* world, const Arguments& a) {
    std::vector<bhv_chunk> chunks;
    for (uint32_t row = 0; row < Host::kRows;) {
      const uint32_t count = 1 + small() % (Host::kRows - row);
      std::vector<bhv_value>& values = chunk_values_.emplace_back(one_of({count, 1U}));
      for (bhv_value& each : values) each = value();
      if (byte() < 240)
        chunks.push_back({values.data(), values.size() > 1 ? sizeof(bhv_value) : 0, row, count});
      row += count;
    }
    const char* kind = declared(BHV_DECLARED_AGENT);
    const char* input =
        bhv_program_declaration(bhv_world_program(host_.world), BHV_DECLARED_INPUT, a.first / 6);
    return bhv_bind_chunks(world, kind, input, chunks.data(), uint32_t(chunks.size()));
  }

  bhv_result save_transfer(bhv_world* world, const Arguments& a) {
    const bhv_agent agents[] = {a.agent, a.other};
    const bhv_transfer_save_options options{.size = sizeof options, .flags = a.first};
    Bytes bytes;
    const bhv_result result = bhv_transfer_save(world, agents, 1 + a.second % 2, &options, append, &bytes);
    if (result != BHV_OK) return result;
    transfer_ = std::move(bytes);
    uint32_t count = 0;
    items_.resize(transfer_.size());
    check(bhv_transfer_list(transfer_.data(), transfer_.size(), items_.data(), uint32_t(items_.size()),
                            &count, nullptr) == BHV_OK,
          "a transfer can be listed");
    items_.resize(count);
    for (bhv_transfer_item& item : items_) {
      item.row = item.old_row;
      if (item.status == BHV_TRANSFER_OUTSIDE && byte() % 2 == 0) item.handle = item.old_handle;
    }
    return BHV_OK;
  }

  bhv_result use_transfer(bhv_world* world, const Arguments& a) {
    const auto count = uint32_t(items_.size());
    if (a.first % 4 == 0) return bhv_transfer_remove(world, transfer_.data(), transfer_.size());
    if (a.first % 4 == 1) return bhv_transfer_redirect(world, items_.data(), count);
    const bhv_transfer_load_options options{sizeof options, [](void*, const bhv_reset*) {}, nullptr, scene(),
                                            a.second % 2 == 0 ? uint32_t{BHV_TRANSFER_SAME_CLOCK} : 0};
    const bhv_result result =
        bhv_transfer_load(world, transfer_.data(), transfer_.size(), items_.data(), count, &options);
    if (result == BHV_OK) agents_.push_back(items_[0].handle);
    return result;
  }

  bhv_result save(bhv_world* world) {
    Bytes bytes;
    const bhv_result result = bhv_save(world, append, &bytes);
    if (result == BHV_OK) save_ = std::move(bytes);
    return result;
  }

  bhv_result dump() {
    Bytes bytes;
    const bhv_result result = bhv_recorder_dump(recorder_, append, &bytes, nullptr);
    if (result == BHV_OK) kRecording.run(bytes);
    return result;
  }

  Input input_;
  uint32_t flags_;
  std::vector<std::vector<bhv_value>> chunk_values_;  // outlives the world
  Host host_;
  bhv_value cell_{};
  std::array<uint32_t, 64> room_{};
  std::vector<bhv_agent> agents_;
  std::vector<uint64_t> handles_{1, 2};
  Bytes save_;
  Bytes transfer_;
  std::vector<bhv_transfer_item> items_;
  bhv_checkpoint* checkpoint_ = nullptr;
  bhv_recorder* recorder_ = nullptr;
  uint32_t depth_ = 0;
  bool has_meddled_ = false;
};

std::vector<Bytes> seeds() {
  std::vector<Bytes> all(200, Bytes(1000));
  uint64_t dice = 0;
  for (Bytes& bytes : all) {
    for (uint8_t& each : bytes) each = uint8_t(vm::mix(dice += vm::kRandomStep));
  }
  return all;
}

}  // namespace

const Target kCalls{"calls", [](Input input) { Caller(input).run(); }, seeds};

}  // namespace bhv::fuzz
