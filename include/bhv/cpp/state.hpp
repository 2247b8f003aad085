// What a World owns besides the C world. It never moves, so the C world can point to it. Nothing here is for
// games to call.
#ifndef BHV_CPP_STATE_HPP
#define BHV_CPP_STATE_HPP

#include "bhv/cpp/containers.hpp"
#include "bhv/cpp/events.hpp"

namespace bhv {
inline namespace cpp1 {
namespace detail {

struct State;

// The lambdas of one binding. A replaced slot is not freed at once, as it may be the one that is running.
struct Slot {
  // During a reload, which of a Staged and an Outgoing slot survives is known only at the end.
  enum class Life : uint8_t { Bound, Replaced, Staged, Outgoing };

  void prepare(State& owner, void (*destroyer)(Slot*), char* room, std::string_view text) noexcept {
    state = &owner;
    destroy = destroyer;
    signature = {room, text.copy(room, text.size())};
  }

  State* state = nullptr;
  Slot* next = nullptr;
  void (*destroy)(Slot*) = nullptr;
  std::string_view signature;  // its bytes follow the slot
  bool is_action = false;
  Life life = Life::Bound;
};

// An enum of the game's, whose numbers the world relies on.
struct KnownEnum {
  const char* name = nullptr;
  const char* const* members = nullptr;
  uint32_t count = 0;
  const bhv_program* fits = nullptr;
  KnownEnum* next = nullptr;

  Result<> compare_with(const bhv_program* program) noexcept {
    // Without the enum, no declaration can have it.
    const bool is_declared = bhv_enum_name(program, name, 0) != nullptr;
    for (uint32_t value = 0; is_declared && value <= count; ++value) {
      const char* own = value < count ? members[value] : "";
      const char* theirs = bhv_enum_name(program, name, value);
      if (std::strcmp(own, theirs != nullptr ? theirs : "") == 0) continue;
      return {BHV_ERROR_TYPE,
              {"the enum `", name, "` has changed since the game was built: the program has ",
               theirs != nullptr ? theirs : "no member", " where the game has ",
               value < count ? own : "no member"}};
    }
    fits = program;
    return {};
  }
};

template <class T, class = void>
inline constexpr bool kIsList = false;
template <class T>
inline constexpr bool kIsList<T, std::void_t<typename Type<T>::Element>> = true;

struct State {
  State(Program given_program, const bhv_allocator& given_allocator, WorldOptions given_options)
      : program(std::move(given_program)), allocator(given_allocator), options(std::move(given_options)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    while (first_slot != nullptr) {
      Slot* slot = std::exchange(first_slot, first_slot->next);
      slot->destroy(slot);
    }
    while (enums != nullptr) detail::destroy(allocator, 0, std::exchange(enums, enums->next));
  }

  Result<> outcome(bhv_result code) const noexcept {
    if (code == BHV_OK) return {};
    return {code, bhv_world_error(world)};
  }

  // Must come between the game's code and any code of the program. The containers of a world that is being
  // destroyed may be gone.
  void follow_containers() noexcept {
    if (!followed.is_empty() && !is_abandoned) followed.follow(world);
  }

  // Calls a handler that returns to the C world.
  template <class... Parameters, class... Arguments>
  void notify(const Handler<void(Parameters...)>& handler, const Arguments&... arguments) noexcept {
    handler(thrown, nullptr, arguments...);
    follow_containers();
  }

  // Takes a slot if the C world has just accepted it, and otherwise destroys it.
  Result<> keep_if(bhv_result code, Slot* slot) noexcept {
    const Result<> result = outcome(code);
    if (result) {
      add(slot);
    } else {
      slot->destroy(slot);
    }
    return result;
  }

  // For a declaration that the C world has just bound anew.
  void retire(bool is_action, std::string_view signature) noexcept {
    for (Slot* old = first_slot; old != nullptr; old = old->next) {
      if (old->life == Slot::Life::Replaced || old->is_action != is_action || old->signature != signature)
        continue;
      old->life = is_staging && old->life != Slot::Life::Staged ? Slot::Life::Outgoing : Slot::Life::Replaced;
      has_replaced_slots = true;
    }
  }

  void add(Slot* slot) noexcept {
    retire(slot->is_action, slot->signature);
    slot->life = is_staging ? Slot::Life::Staged : Slot::Life::Bound;
    slot->next = std::exchange(first_slot, slot);
  }

  void settle_reload(bool has_succeeded) noexcept {
    for (Slot* slot = first_slot; slot != nullptr; slot = slot->next) {
      if (slot->life != Slot::Life::Staged && slot->life != Slot::Life::Outgoing) continue;
      slot->life =
          (slot->life == Slot::Life::Staged) == has_succeeded ? Slot::Life::Bound : Slot::Life::Replaced;
      has_replaced_slots = true;
    }
  }

  // Only while no callback is running. A capture's destructor may bind, so all are unlinked first.
  void free_replaced_slots() noexcept {
    if (!std::exchange(has_replaced_slots, false)) return;
    Slot* replaced = nullptr;
    for (Slot** link = &first_slot; *link != nullptr;) {
      if ((*link)->life == Slot::Life::Replaced) {
        Slot* slot = std::exchange(*link, (*link)->next);
        slot->next = std::exchange(replaced, slot);
      } else {
        link = &(*link)->next;
      }
    }
    while (replaced != nullptr) {
      Slot* slot = std::exchange(replaced, replaced->next);
      slot->destroy(slot);
    }
  }

  // Makes sure that the enums in these types have the program's numbers, now and after each reload.
  template <class... Types>
  Result<> rely_on() noexcept {
    Result<> result;
    // A fold would pass Clang's limit of nesting in a large program.
    [[maybe_unused]] const bool each[] = {true, (rely_on_one<Types>(result), true)...};
    return result;
  }

  template <class T>
  void rely_on_one([[maybe_unused]] Result<>& result) noexcept {
    if constexpr (kIsList<T>) {
      rely_on_one<typename Type<T>::Element>(result);
    } else if constexpr (kIsComposite<T>) {
      rely_on_part(static_cast<typename Type<T>::Parts*>(nullptr), result);
    } else if constexpr (std::is_base_of_v<IsEnum, Type<T>>) {
      if (result)
        result = rely_on_enum(Type<T>::name, std::data(Type<T>::members), std::size(Type<T>::members));
    }
  }

  // A part is a type, or a TypeList of parts.
  template <class T>
  void rely_on_part(T*, Result<>& result) noexcept {
    rely_on_one<T>(result);
  }
  template <class... Parts>
  void rely_on_part(TypeList<Parts...>*, [[maybe_unused]] Result<>& result) noexcept {
    (rely_on_part(static_cast<Parts*>(nullptr), result), ...);
  }

  Result<> rely_on_enum(const char* name, const char* const* members, size_t count) noexcept {
    const bhv_program* current = bhv_world_program(world);
    for (KnownEnum* known = enums; known != nullptr; known = known->next) {
      if (known->members == members && known->name == name)
        return known->fits == current ? Result<>() : known->compare_with(current);
    }
    KnownEnum added{name, members, static_cast<uint32_t>(count), nullptr, enums};
    if (const Result<> result = added.compare_with(current); !result || is_stand_in) return result;
    KnownEnum* kept = detail::create<KnownEnum>(allocator, 0, added);
    if (kept == nullptr) return out_of_memory();
    enums = kept;
    return {};
  }

  bhv_world* world = nullptr;
  Program program;
  Program incoming;  // during a reload
  Native native;
  bhv_allocator allocator;
  WorldOptions options;
  Handler<void(const TraceEvent&)> on_trace;
  Handler<void(Job, uint32_t)> parallel_for;
  Thrown thrown;
  FollowedInputs followed{allocator};
  Slot* first_slot = nullptr;  // Qt defines `slots` as a macro
  KnownEnum* enums = nullptr;
  uint32_t visits = 0;
  bool has_replaced_slots = false;
  bool is_staging = false;
  bool is_stand_in = false;   // it lasts for one call of an independent lambda, and keeps nothing
  bool is_abandoned = false;  // its World is gone
};

// Spans a call that may run the game's code. If that destroys the World, the outermost visit finishes the
// job.
class Visit {
 public:
  explicit Visit(State& state) noexcept : state_(state) { ++state_.visits; }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    if (state_.is_abandoned && state_.visits == 1) {
      finish(state_);
    } else {
      --state_.visits;
    }
  }

 private:
  // The lambdas outlive the C world, whose end cancels the running actions.
  static void finish(State& state) noexcept {
    if (bhv_world_destroy(state.world) != BHV_OK) {
      --state.visits;
      return;
    }
    state.world = nullptr;
    detail::destroy(state.allocator, 0, &state);
  }

  State& state_;
};

}  // namespace detail
}  // namespace cpp1
}  // namespace bhv

#endif
