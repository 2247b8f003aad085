// What a world reports, and the lambdas that it reports to.
#ifndef BHV_CPP_EVENTS_HPP
#define BHV_CPP_EVENTS_HPP

#include <exception>
#include <functional>
#include <tuple>

#include "bhv/cpp/program.hpp"

namespace bhv {
inline namespace cpp1 {

class WorldRef;

namespace detail {

// The last exception of a world's lambdas. Independent ones may throw on several threads at once.
class Thrown {
 public:
  std::exception_ptr exchange(std::exception_ptr next) noexcept {
    while (is_locked_.exchange(true, std::memory_order_acquire)) {
    }
    std::swap(last_, next);
    is_locked_.store(false, std::memory_order_release);
    return next;
  }

 private:
  std::exception_ptr last_;
  std::atomic<bool> is_locked_{false};
};

// Runs the game's code so that no exception passes through bhv. Only templates on the game's lambda may call
// it, so that code built with and without exceptions can be linked together.
template <class Body>
void guard([[maybe_unused]] Thrown& thrown, Body&& body) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    body();
  } catch (...) {
    thrown.exchange(std::current_exception());
  }
#else
  body();
#endif
}

}  // namespace detail

// Holds a copyable lambda as std::function does, or nothing. What it throws goes to WorldRef::take_exception.
template <class Signature>
class Handler;

template <class Answer, class... Parameters>
class Handler<Answer(Parameters...)> {
 public:
  Handler() = default;
  Handler(std::nullptr_t) noexcept {}

  template <class Lambda,
            class = std::enable_if_t<std::conjunction_v<std::negation<std::is_same<Lambda, Handler>>,
                                                        std::is_invocable_r<Answer, Lambda&, Parameters...>>>>
  Handler(Lambda lambda)
      : function_([own = std::move(lambda)](detail::Thrown& thrown, [[maybe_unused]] Answer* answer,
                                            Parameters... parameters) mutable {
          detail::guard(thrown, [&] {
            if constexpr (std::is_void_v<Answer>) {
              own(parameters...);
            } else {
              *answer = own(parameters...);
            }
          });
        }) {}

  // Whether it holds a lambda.
  explicit operator bool() const noexcept { return static_cast<bool>(function_); }

  // Calls the lambda, if there is one. `answer` is left alone if it throws.
  void operator()(detail::Thrown& thrown, Answer* answer, Parameters... parameters) const noexcept {
    if (function_) function_(thrown, answer, parameters...);
  }

 private:
  std::function<void(detail::Thrown&, Answer*, const Parameters&...)> function_;
};

// What stopped an agent; see bhv_fault. A lambda that throws or calls fault() gives the name "game".
struct Fault {
  Agent agent;
  const char* name;
  bhv_location location;
};

// See bhv_trace_event. Its text is valid until the hook returns.
struct TraceEvent {
  bhv_trace_kind kind;
  Agent agent;
  const char* text;
  bhv_location location;
};

// State that did not fit a changed program; see bhv_reset. Its texts are valid until the handler returns.
struct Reset {
  bhv_reset_kind kind;
  Agent agent;
  const char* name;
  const char* text;
};

// See bhv_agent_info.
struct AgentInfo {
  KindName kind;
  uint32_t number;  // 1 for the first agent spawned
  uint32_t row;
  uint32_t pace;
  Node node;  // its `here`
  Vec3 position;
  bool is_alive;
  bool is_paused;
  bool is_listening;
};

// An entry of WorldRef::targets.
struct Target {
  Agent agent;
  float importance;
};

// As `next_hop` and `path_length`.
struct Route {
  Node next_hop;
  float length;
};

// A message that the game has received.
template <class... Fields>
struct Mail {
  Agent sender;
  std::tuple<Fields...> fields;
};

// See bhv_world_options.
struct WorldOptions {
  uint64_t seed = 0;
  int64_t budget = 0;                        // 0 for the default
  size_t memory_limit = 0;                   // 0 for the default
  const bhv_allocator* allocator = nullptr;  // null for the program's; it also holds the bound lambdas
  Handler<void(WorldRef, Agent, const char* text)> on_log;
  // Where one of these two is empty, the world prints a line to stderr for each event.
  Handler<void(WorldRef, const Fault&)> on_fault;
  Handler<void(WorldRef, Agent, MessageName)> on_drop;
};

// One worker's share of an independent kind's turns. Valid until Schedule::parallel_for returns.
struct Job {
  void operator()(uint32_t worker) const noexcept { function(data, worker); }

  bhv_job function;
  void* data;
};

// See bhv_schedule.
struct Schedule {
  // Calls job(worker) once for each worker below `count`, on any threads, and returns when all have ended.
  Handler<void(Job job, uint32_t count)> parallel_for;
  uint32_t workers = 0;      // the highest `count`
  bool keeps_order = false;  // turns grouping off
};

// See bhv_reload_options.
struct ReloadOptions {
  Native native;  // for the new program
  // Binds what is new or changed. An error gives up the reload, and becomes its result.
  Handler<Result<>(WorldRef)> on_bind;
  Handler<void(const Reset&)> on_reset;
};

}  // namespace cpp1
}  // namespace bhv

#endif
