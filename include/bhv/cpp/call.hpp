// What a bound lambda is given, and how bhv calls it.
//
// A lambda's parameters are those of its declaration, in types that Type knows. Before them it may take a
// Call, or if it is an action's a Run. It cannot be generic, since its parameter types make the signature.
#ifndef BHV_CPP_CALL_HPP
#define BHV_CPP_CALL_HPP

#include "bhv/cpp/answers.hpp"
#include "bhv/cpp/state.hpp"

namespace bhv {
inline namespace cpp1 {

// Flags of a binding, to be combined with `|`.
enum class Flags : uint32_t {
  none = 0,
  keep_running = BHV_KEEP_RUNNING,  // a load or a restore neither cancels its runs nor starts them again
  independent = BHV_INDEPENDENT     // it may be called for different agents in any order and at the same time
};

constexpr Flags operator|(Flags a, Flags b) noexcept {
  return static_cast<Flags>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

// Names one run of an action, for WorldRef::finish. It may be kept for as long as the game likes.
struct Ticket {
  Agent agent = Agent::none;
  uint32_t run = 0;
  uint32_t row = 0;  // the agent's, when bhv made the ticket
};

// One call of a lambda. Valid until the lambda returns.
class Call {
 public:
  // Only bhv makes one.
  Call(const detail::Slot& slot, const bhv_call& call, bool& has_faulted) noexcept
      : slot_(&slot), call_(&call), has_faulted_(&has_faulted) {}

  // The world that calls. Unlike a captured reference, it is right after the World has been moved. An
  // independent lambda must use this one, which allows only what bhv/bhv.h lists for it.
  inline WorldRef world() const noexcept;

  // The agent, and its row in the game's arrays.
  Agent agent() const noexcept { return Agent{call_->agent}; }
  uint32_t row() const noexcept { return call_->row; }

  // Which worker of the Schedule calls; otherwise 0.
  uint32_t worker() const noexcept { return call_->worker; }

  // In an action: whether this is the first call of its run.
  bool is_first() const noexcept { return call_->first != 0; }

  // In an action or its cancel function: this run.
  Ticket ticket() const noexcept { return {agent(), bhv_call_run(call_), row()}; }

  // Stops the agent with the fault "game" when the lambda returns. In a cancel function it does nothing.
  void fault() const noexcept { *has_faulted_ = true; }

  // For the C API.
  const bhv_call* get() const noexcept { return call_; }

 private:
  const detail::Slot* slot_;
  const bhv_call* call_;
  bool* has_faulted_;
};

// One call of an action or its cancel function, with what the run keeps between calls.
template <class Scratch>
class Run : public Call {
 public:
  static_assert(std::is_trivially_copyable_v<Scratch> && sizeof(Scratch) <= BHV_SCRATCH_SIZE,
                "scratch is at most BHV_SCRATCH_SIZE plain bytes");

  // Only bhv makes one.
  Run(const detail::Slot& slot, const bhv_call& call, bool& has_faulted) noexcept
      : Call(slot, call, has_faulted) {
    if constexpr (!std::is_trivially_default_constructible_v<Scratch>) {
      if (is_first()) ::new (call.scratch) Scratch();
    }
  }

  // In the first call it is Scratch().
  Scratch& scratch() const noexcept { return *static_cast<Scratch*>(get()->scratch); }
};

namespace detail {

template <class R, class C, class... P>
struct Shape {
  using Returned = std::decay_t<R>;
  using Context = C;  // void if the lambda takes none
  using Parameters = TypeList<P...>;
};

template <class R, class... P>
struct Split : Shape<R, void, P...> {};
template <class R, class... P>
struct Split<R, Call, P...> : Shape<R, Call, P...> {};
template <class R, class Scratch, class... P>
struct Split<R, Run<Scratch>, P...> : Shape<R, Run<Scratch>, P...> {};

template <class R, class... P>
Split<R, std::decay_t<P>...> shape_of(R (*)(P...));
template <class R, class Class, class... P>
Split<R, std::decay_t<P>...> shape_of(R (Class::*)(P...));
template <class R, class Class, class... P>
Split<R, std::decay_t<P>...> shape_of(R (Class::*)(P...) const);
template <class Lambda>
auto shape_of(const Lambda&) -> decltype(detail::shape_of(&Lambda::operator()));

template <class Lambda>
using ShapeOf = decltype(detail::shape_of(std::declval<Lambda>()));

template <class Context>
inline constexpr bool kIsRun = !std::is_void_v<Context> && !std::is_same_v<Context, Call>;

// Stands in for a cancel function that an action does not have.
struct NoCancel {
  void operator()() const noexcept {}
};

template <class Lambda, class... P, size_t... Index>
auto invoke(Lambda& lambda, [[maybe_unused]] const Slot& slot, [[maybe_unused]] const bhv_call& call,
            [[maybe_unused]] bool& has_faulted, TypeList<P...>, std::index_sequence<Index...>) {
  using Context = typename ShapeOf<Lambda>::Context;
  if constexpr (std::is_void_v<Context>) {
    return lambda(detail::read<P>(call.args[Index], call.world)...);
  } else {
    Context context(slot, call, has_faulted);
    return lambda(context, detail::read<P>(call.args[Index], call.world)...);
  }
}

// The C world calls `call` with the slot, so the lambda is inlined into the one function that is called.
template <bool IsAction, class Lambda, class Cancel>
struct LambdaSlot : Slot {
  LambdaSlot(Lambda&& given_lambda, Cancel&& given_cancel)
      : lambda(std::move(given_lambda)), cancel_lambda(std::move(given_cancel)) {}

  template <class... P>
  auto invoke_with(const bhv_call& call, bool& has_faulted, TypeList<P...> parameters) {
    return detail::invoke(lambda, *this, call, has_faulted, parameters, std::index_sequence_for<P...>());
  }

  static bhv_answer call(void* user, const bhv_call* given) noexcept {
    using Returned = typename ShapeOf<Lambda>::Returned;
    auto& slot = *static_cast<LambdaSlot*>(user);
    bhv_answer answer = BHV_FAULT;
    detail::guard(slot.state->thrown, [&] {
      const typename ShapeOf<Lambda>::Parameters parameters{};
      bool has_faulted = false;
      bhv_answer returned = BHV_SUCCESS;
      if constexpr (std::is_void_v<Returned>) {
        slot.invoke_with(*given, has_faulted, parameters);
      } else if constexpr (HandedBack<Returned>::is_outcome) {
        returned = slot.invoke_with(*given, has_faulted, parameters).hand_back(*given);
      } else if constexpr (IsAction) {
        returned = static_cast<bhv_answer>(slot.invoke_with(*given, has_faulted, parameters));
      } else {
        Type<Returned>::write(*given->result, slot.invoke_with(*given, has_faulted, parameters));
      }
      if (!has_faulted) answer = returned;
    });
    slot.follow_containers(*given);
    return answer;
  }

  static bhv_answer cancel(void* user, const bhv_call* given) noexcept {
    auto& slot = *static_cast<LambdaSlot*>(user);
    detail::guard(slot.state->thrown, [&] {
      bool has_faulted = false;
      detail::invoke(slot.cancel_lambda, slot, *given, has_faulted, TypeList<>(), std::index_sequence<>());
    });
    slot.follow_containers(*given);
    return BHV_SUCCESS;
  }

  // An independent lambda has a stand-in for its world. It changes no container, as others read it meanwhile.
  void follow_containers(const bhv_call& given) const noexcept {
    if (!state->followed.is_empty() && given.world == state->world) state->follow_containers();
  }

  static void destroy_slot(Slot* slot) noexcept {
    detail::destroy(slot->state->allocator, slot->signature.size(), static_cast<LambdaSlot*>(slot));
  }

  Lambda lambda;
  Cancel cancel_lambda;
};

template <class... P>
constexpr auto parameter_names() {
  std::array<char, (size_t{1} + ... + (kTypeName<P>.size() + 2))> names{};
  size_t size = 0;
  for (const std::string_view name : std::initializer_list<std::string_view>{kTypeName<P>...}) {
    if (size != 0) {
      names[size++] = ',';
      names[size++] = ' ';
    }
    for (const char letter : name) names[size++] = letter;
  }
  return names;
}

// Like "node, float".
template <class... P>
inline constexpr auto kParameterNames = parameter_names<P...>();

// Null for void.
template <class T>
const char* name_if_any() noexcept {
  if constexpr (std::is_void_v<T>) {
    return nullptr;
  } else {
    return kTypeName<T>.data();
  }
}

// Like "find_cover(vec3) -> vec3 fails Trouble".
template <class Value, class Reason, class... P>
Spelling spell_signature(const bhv_allocator& allocator, const char* name) noexcept {
  return Spelling(allocator,
                  {name, "(", kParameterNames<P...>.data(), std::is_void_v<Value> ? ")" : ") -> ",
                   name_if_any<Value>(), std::is_void_v<Reason> ? "" : " fails ", name_if_any<Reason>()});
}

template <bool IsAction, class Lambda, class Cancel, class... P>
Result<> bind_lambda(State& state, const char* name, Lambda lambda, Cancel cancel, Flags flags,
                     TypeList<P...>) {
  using Own = LambdaSlot<IsAction, Lambda, Cancel>;
  using Returned = typename ShapeOf<Lambda>::Returned;
  using Context = typename ShapeOf<Lambda>::Context;
  using CancelContext = typename ShapeOf<Cancel>::Context;
  static_assert(!IsAction || std::is_void_v<Returned> || std::is_same_v<Returned, Answer> ||
                    HandedBack<Returned>::is_outcome,
                "an action returns bhv::Answer, bhv::Outcome, or nothing");
  static_assert(IsAction || !kIsRun<Context>, "a function has no scratch: take bhv::Call");
  static_assert(std::is_same_v<typename ShapeOf<Cancel>::Parameters, TypeList<>>,
                "a cancel function gets no arguments: keep what it needs in the run's scratch");
  static_assert(!kIsRun<CancelContext> || std::is_same_v<CancelContext, Context>,
                "a cancel function must take the same bhv::Run as its action");

  if (state.is_stand_in) return {BHV_ERROR_BUSY, "nothing can be bound from an independent callback"};
  using Value = typename HandedBack<Returned>::Value;
  using Reason = typename HandedBack<Returned>::Reason;
  static_assert(!kIsView<OrInt<Value>>,
                "return a String or a ListId: a program has only its own texts and lists");
  Result<> result = state.rely_on<P...>();
  if constexpr (!std::is_void_v<Value>) state.rely_on_one<Value>(result);
  if constexpr (!std::is_void_v<Reason>) state.rely_on_one<Reason>(result);
  if (!result) return result;
  const Spelling signature = spell_signature<Value, Reason, P...>(state.allocator, name);
  if (signature.text() == nullptr) return out_of_memory();
  Own* slot = detail::create<Own>(state.allocator, signature.size(), std::move(lambda), std::move(cancel));
  if (slot == nullptr) return out_of_memory();
  slot->prepare(state, Own::destroy_slot, reinterpret_cast<char*>(slot) + sizeof(Own),
                {signature.text(), signature.size()});
  slot->is_action = IsAction;

  const auto bits = static_cast<uint32_t>(flags);
  const bhv_callback on_cancel = std::is_same_v<Cancel, NoCancel> ? nullptr : Own::cancel;
  return state.keep_if(IsAction
                           ? bhv_bind_action(state.world, signature.text(), Own::call, on_cancel, slot, bits)
                           : bhv_bind_function(state.world, signature.text(), Own::call, slot, bits),
                       slot);
}

}  // namespace detail
}  // namespace cpp1
}  // namespace bhv

#endif
