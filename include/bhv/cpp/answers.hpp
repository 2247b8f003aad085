// What an action's lambda answers.
#ifndef BHV_CPP_ANSWERS_HPP
#define BHV_CPP_ANSWERS_HPP

#include <optional>

#include "bhv/cpp/records.hpp"

namespace bhv {
inline namespace cpp1 {

// What an action's lambda returns. One that returns nothing succeeds at once.
enum class Answer : bhv_answer {
  running = BHV_RUNNING,  // call it again in the agent's next turn
  success = BHV_SUCCESS,
  failure = BHV_FAILURE,
  pending = BHV_PENDING,  // do not call it again: the game will end it with WorldRef::finish
  fault = BHV_FAULT       // stop the agent with the fault "game"
};

// An end with a value, for an Outcome and for WorldRef::finish.
template <Answer End, class T>
struct Ending {
  T value;
};

template <class T>
Ending<Answer::success, T> succeed(T result) {
  return {std::move(result)};
}

template <class T>
Ending<Answer::failure, T> fail(T reason) {
  return {std::move(reason)};
}

namespace detail {

// Stands in for void, which nothing can hold.
template <class T>
using OrInt = std::conditional_t<std::is_void_v<T>, int, T>;

}  // namespace detail

// What the lambda of an action with `->` or `fails` returns. Each type is void if the action lacks it. A
// plain `success` or `failure` hands back the zero value.
template <class Value, class Reason = void>
class Outcome {
 public:
  static_assert(!detail::kIsView<detail::OrInt<Value>> && !detail::kIsView<detail::OrInt<Reason>>,
                "hand back a String or a ListId: a program has only its own texts and lists");

  Outcome(Answer answer) noexcept : answer_(answer) {}

  template <class T>
  Outcome(Ending<Answer::success, T> end) : answer_(Answer::success), result_(std::move(end.value)) {
    static_assert(!std::is_void_v<Value>, "this action has no result");
  }

  template <class T>
  Outcome(Ending<Answer::failure, T> end) : answer_(Answer::failure), reason_(std::move(end.value)) {
    static_assert(!std::is_void_v<Reason>, "this action has no reason for failing");
  }

  // Only bhv calls this.
  bhv_answer hand_back(const bhv_call& call) const {
    if constexpr (!std::is_void_v<Value>) {
      if (result_) Type<Value>::write(*call.result, *result_);
    }
    if constexpr (!std::is_void_v<Reason>) {
      if (reason_) Type<Reason>::write(*call.reason, *reason_);
    }
    return static_cast<bhv_answer>(answer_);
  }

 private:
  Answer answer_;
  std::optional<detail::OrInt<Value>> result_;
  std::optional<detail::OrInt<Reason>> reason_;
};

namespace detail {

// The types that a lambda hands back, from the type that it returns.
template <class Returned>
struct HandedBack {
  static constexpr bool is_outcome = false;
  using Value = std::conditional_t<std::is_same_v<Returned, Answer>, void, Returned>;
  using Reason = void;
};

template <class V, class R>
struct HandedBack<Outcome<V, R>> {
  static constexpr bool is_outcome = true;
  using Value = V;
  using Reason = R;
};

}  // namespace detail
}  // namespace cpp1
}  // namespace bhv

#endif
