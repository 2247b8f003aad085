// The owner of a world, with what cannot be done from inside a lambda.
#ifndef BHV_CPP_WORLD_HPP
#define BHV_CPP_WORLD_HPP

#include "bhv/cpp/world_ref.hpp"

namespace bhv {
inline namespace cpp1 {

// A raw copy of a world's state, for rollback. It fits one program, and may outlive its world.
class Checkpoint {
 public:
  // Empty, until World::take fills it.
  Checkpoint() = default;

  Checkpoint(Checkpoint&& other) noexcept
      : program_(std::move(other.program_)), checkpoint_(std::exchange(other.checkpoint_, nullptr)) {}
  Checkpoint& operator=(Checkpoint other) noexcept {
    std::swap(program_, other.program_);
    std::swap(checkpoint_, other.checkpoint_);
    return *this;
  }
  ~Checkpoint() { bhv_checkpoint_destroy(checkpoint_); }

  // For the C API. Null if this is empty.
  const bhv_checkpoint* get() const noexcept { return checkpoint_; }

 private:
  friend class World;

  Program program_;
  bhv_checkpoint* checkpoint_ = nullptr;
};

// Agents, all that they share, a clock and the game's lambdas. It belongs to one thread at a time.
class World : public WorldRef {
 public:
  // Empty, like one that has been moved from.
  World() = default;

  World(World&& other) noexcept : WorldRef(std::exchange(other.state_, nullptr)) {}
  World& operator=(World other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }

  // Cancels every running action, and then destroys the lambdas. From inside a lambda, that happens when the
  // outermost call returns.
  ~World() {
    if (state_ == nullptr) return;
    const detail::Visit last(*state_);
    state_->is_abandoned = true;
  }

  // A world with no agents and no bindings.
  static Result<World> create(const Program& program, WorldOptions options = {}) {
    if (program.get() == nullptr) return Result<>(BHV_ERROR_ARGUMENT, "there is no program");
    const bhv_allocator allocator =
        *(options.allocator != nullptr ? options.allocator : program.shared_.allocator());
    if (allocator.allocate == nullptr || allocator.release == nullptr)
      return Result<>(BHV_ERROR_ARGUMENT, "the allocator lacks a function");
    World world;
    world.state_ = detail::create<detail::State>(allocator, 0, program, allocator, std::move(options));
    if (world.state_ == nullptr) return detail::out_of_memory();
    const bhv_world_options plain_options = plain_options_of(*world.state_);
    bhv_error error{};
    const bhv_result code = bhv_world_create(program.get(), &plain_options, &world.state_->world, &error);
    return {Result<>(code, error.message), std::move(world)};
  }

  // Advances the clock, by `time` rounded to a microsecond, and gives every agent its turn. It does not
  // start if a bound container lacks the row of an agent.
  template <class Rep, class Period>
  Result<> tick(std::chrono::duration<Rep, Period> time) {
    if (!std::isfinite(static_cast<double>(time.count())))
      return {BHV_ERROR_ARGUMENT, "the time of a tick must be finite"};
    return visit([&](detail::State& state) {
      // Inside a lambda the C world refuses the tick, and the running tick must not be disturbed.
      if (const Result<> fit = state.visits == 1 ? state.followed.begin_tick(state.world) : Result<>(); !fit)
        return fit;
      const Result<> result =
          state.outcome(bhv_tick(state.world, detail::convert_duration<Duration>(time).count()));
      if (!result) return result;
      state.free_replaced_slots();
      return state.followed.end_tick();
    });
  }

  // The starts and cancels since the last call, of an action that is bound with `as_events`.
  template <class Returned, class... Parameters, class Id>
  Result<ActionEvents<Parameters...>> take_events(Action<Returned(Parameters...), Id> action) {
    bhv_action_events events{};
    const Result<> result = visit_to_bind([&](detail::State& state) {
      return state.outcome(bhv_take_events(state.world, detail::id_of(state.allocator, action), &events));
    });
    return {result, {Cancels(events), {get(), events}}};
  }

  // Runs this code from now on; an empty Native goes back to the program's own. Agents keep their state.
  Result<> use_native(Native native) {
    return visit([&](detail::State& state) {
      const Result<> result = state.outcome(bhv_world_use_native(state.world, native.get()));
      if (result) state.native = std::move(native);
      return result;
    });
  }

  // Sets how independent kinds are ticked. The default is grouped, on one thread.
  Result<> set_schedule(Schedule schedule) {
    return visit([&](detail::State& state) {
      bhv_schedule plain_schedule{sizeof plain_schedule, nullptr, &state, schedule.workers,
                                  schedule.keeps_order};
      if (schedule.parallel_for) {
        plain_schedule.parallel_for = [](void* user, bhv_job job, void* data, uint32_t count) {
          state_of(user).parallel_for(state_of(user).thrown, nullptr, {job, data}, count);
        };
      }
      const Result<> result = state.outcome(bhv_set_schedule(state.world, &plain_schedule));
      if (result) state.parallel_for = std::move(schedule.parallel_for);
      return result;
    });
  }

  // Sets the hook; null removes it. With one, the world runs on the interpreter, with the same results.
  Result<> set_trace(Handler<void(const TraceEvent&)> hook) {
    const bhv_trace_hook forward = [](void* user, const bhv_trace_event* it) {
      detail::State& state = state_of(user);
      state.notify(state.on_trace, TraceEvent{it->kind, Agent{it->agent}, it->text, it->location});
    };
    return visit([&](detail::State& state) {
      const Result<> result = state.outcome(bhv_set_trace(state.world, hook ? forward : nullptr, &state));
      if (result) state.on_trace = std::move(hook);
      return result;
    });
  }

  // ---- Saves

  // Writes the whole world as portable bytes, in pieces, to `bool write(const void* bytes, size_t size)`.
  template <class Lambda>
  Result<> save(Lambda write) const {
    Question<Lambda> question{state_, write};
    const bhv_write forward = Question<Lambda>::template ask<const void*, size_t>;
    return call(bhv_save, forward, &question);
  }

  // The same, into a vector.
  Result<std::vector<uint8_t>> save() const {
    std::vector<uint8_t> bytes;
    const Result<> result = save([&](const void* piece, size_t size) {
      bytes.insert(bytes.end(), static_cast<const uint8_t*>(piece),
                   static_cast<const uint8_t*>(piece) + size);
      return true;
    });
    return {result, std::move(bytes)};
  }

  // Replaces the world's state with a save, which need not be trusted. Bind first.
  Result<> load(const void* bytes, size_t size, const Handler<void(const Reset&)>& on_reset = {}) {
    Change change{state_, &on_reset, nullptr, {}};
    return call(bhv_load, bytes, size, on_reset ? forward_reset : nullptr, &change);
  }

  // The same, from a container such as a std::vector or a std::string.
  template <class Bytes, class = decltype(std::size(std::declval<const Bytes&>()))>
  Result<> load(const Bytes& bytes, const Handler<void(const Reset&)>& on_reset = {}) {
    return load(std::data(bytes), std::size(bytes) * sizeof(*std::data(bytes)), on_reset);
  }

  // ---- Rollback

  // Copies the world into the checkpoint, reusing its memory.
  Result<> take(Checkpoint& checkpoint) const {
    return visit([&](detail::State& state) {
      if (checkpoint.program_.get() == state.program.get())
        return state.outcome(bhv_checkpoint_take(state.world, &checkpoint.checkpoint_));
      Checkpoint fresh;
      fresh.program_ = state.program;
      const Result<> result = state.outcome(bhv_checkpoint_take(state.world, &fresh.checkpoint_));
      if (result) checkpoint = std::move(fresh);
      return result;
    });
  }

  // Puts the world into that state. The checkpoint may be of any world of the same program.
  Result<> restore(const Checkpoint& checkpoint) { return call(bhv_checkpoint_restore, checkpoint.get()); }

  // A hash of the state that decides what agents will do, equal on every backend and platform.
  Result<uint64_t> hash() const { return fetch<uint64_t>(bhv_hash); }

  // ---- Hot reload

  // Makes the world run another program, and keeps the state and the lambdas that still fit. After a failure
  // the old program runs on. A program is refused if it changes an enum that the game has used.
  Result<> reload(const Program& program, const ReloadOptions& options = {}) {
    return visit([&](detail::State& state) -> Result<> {
      if (state.incoming.get() != nullptr) return {BHV_ERROR_BUSY, "a reload is already under way"};
      state.incoming = program;
      Change change{&state, &options.on_reset, &options.on_bind, {}};
      bhv_reload_options plain_options{};
      plain_options.size = sizeof plain_options;
      plain_options.native = options.native.get();
      plain_options.user = &change;
      plain_options.on_bind = forward_bind;
      plain_options.on_reset = options.on_reset ? forward_reset : nullptr;
      const Result<> result = state.outcome(bhv_reload(state.world, program.get(), &plain_options));
      state.settle_reload(result.ok());
      if (result) {
        state.native = options.native;
        state.program = state.incoming;
      }
      state.incoming = {};
      if (!state.is_abandoned) state.followed.end_reload(state.world, result.ok());
      return change.refusal ? result : change.refusal;
    });
  }

 private:
  // A load or a reload that is under way.
  struct Change {
    detail::State* state;
    const Handler<void(const Reset&)>* on_reset;
    const Handler<Result<>(WorldRef)>* on_bind;
    Result<> refusal;
  };

  static detail::State& state_of(void* user) noexcept { return *static_cast<detail::State*>(user); }

  static void forward_reset(void* user, const bhv_reset* it) noexcept {
    const Change& change = *static_cast<Change*>(user);
    change.state->notify(*change.on_reset, Reset{it->kind, Agent{it->agent}, it->name, it->text});
  }

  static bhv_result forward_bind(void* user, bhv_world*) noexcept {
    Change& change = *static_cast<Change*>(user);
    detail::State& state = *change.state;
    for (detail::KnownEnum* known = state.enums; known != nullptr && change.refusal; known = known->next)
      change.refusal = known->compare_with(state.incoming.get());
    if (change.refusal && *change.on_bind) {
      change.refusal = {BHV_ERROR_UNBOUND, "on_bind threw an exception"};
      state.is_staging = true;
      (*change.on_bind)(state.thrown, &change.refusal, WorldRef(&state));
      state.is_staging = false;
      state.follow_containers();
    }
    return change.refusal.code();
  }

  static bhv_world_options plain_options_of(detail::State& given) noexcept {
    bhv_world_options options{};
    options.size = sizeof options;
    options.seed = given.options.seed;
    options.budget = given.options.budget;
    options.memory_limit = given.options.memory_limit;
    options.allocator = given.options.allocator;
    options.user = &given;
    if (given.options.on_log) {
      options.on_log = [](void* user, bhv_agent agent, const char* text) {
        detail::State& state = state_of(user);
        state.notify(state.options.on_log, WorldRef(&state), Agent{agent}, text);
      };
    }
    options.on_fault = [](void* user, const bhv_fault* it) {
      detail::State& state = state_of(user);
      if (!state.options.on_fault) return print_fault(state.world, *it);
      state.notify(state.options.on_fault, WorldRef(&state), Fault{Agent{it->agent}, it->name, it->location});
    };
    options.on_drop = [](void* user, bhv_agent agent, const char* message) {
      detail::State& state = state_of(user);
      if (!state.options.on_drop) return print_drop(state.world, agent, message);
      state.notify(state.options.on_drop, WorldRef(&state), Agent{agent}, MessageName(message));
    };
    return options;
  }

  // An agent may be despawned before the report of its dropped message arrives.
  static bhv_agent_info describe(const bhv_world* world, bhv_agent agent) noexcept {
    bhv_agent_info info{};
    info.size = sizeof info;
    if (bhv_get_agent(world, agent, &info) != BHV_OK) info.kind = "agent";
    return info;
  }

  static void print_fault(const bhv_world* world, const bhv_fault& fault) noexcept {
    const bhv_agent_info agent = describe(world, fault.agent);
    const auto number = static_cast<unsigned>(agent.number);
    const bhv_location& at = fault.location;
    if (at.file == nullptr) {
      std::fprintf(stderr, "bhv: %s#%u stopped with the fault `%s`\n", agent.kind, number, fault.name);
    } else {
      std::fprintf(stderr, "bhv: %s#%u stopped with the fault `%s` at %s:%u:%u\n", agent.kind, number,
                   fault.name, at.file, static_cast<unsigned>(at.line), static_cast<unsigned>(at.column));
    }
  }

  static void print_drop(const bhv_world* world, bhv_agent receiver, const char* message) noexcept {
    const bhv_agent_info agent = describe(world, receiver);
    std::fprintf(stderr, "bhv: %s#%u dropped the message `%s`, because its mailbox is full\n", agent.kind,
                 static_cast<unsigned>(agent.number), message);
  }
};

}  // namespace cpp1
}  // namespace bhv

#endif
