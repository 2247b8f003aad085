// An action's starts and cancels as ranges. bhv/batches.h has the rules.
#ifndef BHV_CPP_BATCHES_HPP
#define BHV_CPP_BATCHES_HPP

#include <tuple>

#include "bhv/batches.h"
#include "bhv/cpp/bindings.hpp"

namespace bhv {
inline namespace cpp1 {

// The row in the cancel of an agent that has been despawned.
inline constexpr uint32_t kNoRow = BHV_NO_ROW;

namespace detail {

static_assert(sizeof(Ticket) == sizeof(bhv_run) && offsetof(Ticket, run) == offsetof(bhv_run, run));

inline Ticket to_ticket(const bhv_run& run) noexcept { return {Agent{run.agent}, run.run, run.row}; }

// The signature of an action that returns this and takes those.
template <class Returned, class... Declared>
Spelling spell_action(const bhv_allocator& allocator, const char* name) noexcept {
  return spell_signature<typename HandedBack<Returned>::Value, typename HandedBack<Returned>::Reason,
                         Declared...>(allocator, name);
}

// 0 if memory ran out.
template <class Returned, class... Declared, class Id>
bhv_id id_of(const bhv_allocator& allocator, Action<Returned(Declared...), Id> action) noexcept {
  return action.id != 0 ? action.id
                        : bhv_id_of(spell_action<Returned, Declared...>(allocator, action.name).text());
}

template <class Id, class Returned, class... Declared>
Result<> bind_events(State& state, EventsBinding<Id, Returned(Declared...)> binding) {
  using Value = typename HandedBack<Returned>::Value;
  using Reason = typename HandedBack<Returned>::Reason;
  if (const Result<> result = state.rely_on<OrInt<Value>, OrInt<Reason>, Declared...>(); !result)
    return result;
  const Spelling signature = spell_action<Returned, Declared...>(state.allocator, binding.name);
  if (signature.text() == nullptr) return out_of_memory();
  const Result<> result =
      state.outcome(bhv_bind_events(state.world, signature.text(), static_cast<uint32_t>(binding.flags)));
  if (result) state.retire(true, {signature.text(), signature.size()});
  return result;
}

}  // namespace detail

// The runs that were cancelled.
class Cancels {
 public:
  using value_type = Ticket;

  Cancels() = default;
  explicit Cancels(const bhv_action_events& events) noexcept
      : runs_(events.cancels), size_(events.cancel_count) {}

  size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  Ticket operator[](size_t index) const noexcept { return detail::to_ticket(runs_[index]); }
  detail::IndexIterator<Cancels, Ticket> begin() const noexcept { return {*this, 0}; }
  detail::IndexIterator<Cancels, Ticket> end() const noexcept { return {*this, size_}; }

 private:
  const bhv_run* runs_ = nullptr;
  size_t size_ = 0;
};

// The runs that have started, each with its arguments: `for (const auto [run, goal] : starts)`.
template <class... Parameters>
class Starts {
 public:
  using value_type = std::tuple<Ticket, Parameters...>;

  Starts() = default;
  Starts(const bhv_world* world, const bhv_action_events& events) noexcept
      : world_(world), runs_(events.starts), cells_(events.args), size_(events.start_count) {}

  size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  value_type operator[](size_t index) const { return read(index, std::index_sequence_for<Parameters...>()); }
  detail::IndexIterator<Starts, value_type> begin() const noexcept { return {*this, 0}; }
  detail::IndexIterator<Starts, value_type> end() const noexcept { return {*this, size_}; }

 private:
  template <size_t... Number>
  value_type read(size_t index, std::index_sequence<Number...>) const {
    return {detail::to_ticket(runs_[index]),
            detail::read<Parameters>(cells_[index * sizeof...(Number) + Number], world_)...};
  }

  const bhv_world* world_ = nullptr;
  const bhv_run* runs_ = nullptr;
  const bhv_value* cells_ = nullptr;
  size_t size_ = 0;
};

// Valid until the world's next `take_events` for the same action.
template <class... Parameters>
struct ActionEvents {
  Cancels cancels;
  Starts<Parameters...> starts;
};

}  // namespace cpp1
}  // namespace bhv

#endif
