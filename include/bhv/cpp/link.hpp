// bhv/link.h for C++, with reloading built in. Link bhv::link.
#ifndef BHV_CPP_LINK_HPP
#define BHV_CPP_LINK_HPP

#include <chrono>
#include <cstdio>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <string>

#include "bhv/bhv.hpp"
#include "bhv/link.h"

namespace bhv {
inline namespace cpp1 {

struct LinkOptions {
  std::string token;    // empty for a random one
  std::string address;  // empty for 127.0.0.1
  uint32_t port = BHV_LINK_PORT;
  // Such as jit_compile. After a reload it runs on a thread of its own, while the world is interpreted.
  std::function<Result<Native>(const Program&)> compile;
  // Binds what a reload has added, as ReloadOptions::on_bind does.
  std::function<Result<>(WorldRef)> on_bind;
};

// An empty Link does nothing. The World must not be moved or destroyed while a Link serves it.
class Link {
 public:
  static Result<Link> open(World& world, LinkOptions options = {}) {
    Link link;
    link.state_ = std::make_unique<State>(world, std::move(options));
    const LinkOptions& kept = link.state_->options;
    bhv_link_options plain{};
    plain.size = sizeof plain;
    plain.token = kept.token.empty() ? nullptr : kept.token.c_str();
    plain.address = kept.address.empty() ? nullptr : kept.address.c_str();
    plain.port = kept.port;
    plain.user = link.state_.get();
    plain.reload = reload;
    bhv_error error{};
    const bhv_result code = bhv_link_open(world.get(), &plain, &link.state_->link, &error);
    if (code != BHV_OK) return Result<>(code, error.message);
    return link;
  }

  // Call it once in each frame. Returns whether the game should tick the world now.
  bool serve() {
    if (state_ != nullptr) state_->take_native_code();
    return bhv_link_serve(get()) != 0;
  }

  uint32_t port() const { return bhv_link_port(get()); }
  const char* token() const { return bhv_link_token(get()); }
  void set_name(Agent agent, const char* name) {
    bhv_link_set_name(get(), static_cast<bhv_agent>(agent), name);
  }
  void select(Agent agent) { bhv_link_select(get(), static_cast<bhv_agent>(agent)); }
  bhv_link* get() const { return state_ != nullptr ? state_->link : nullptr; }

 private:
  struct State {
    State(World& served, LinkOptions given) : world(served), options(std::move(given)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { bhv_link_close(link); }

    // The world refuses code for a program that it no longer runs.
    void take_native_code() {
      compilations.remove_if([&](std::future<Result<Native>>& each) {
        if (each.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        if (const Result<Native> native = each.get()) static_cast<void>(world.use_native(*native));
        return true;
      });
    }

    World& world;
    LinkOptions options;
    bhv_link* link = nullptr;
    std::list<std::future<Result<Native>>> compilations;
  };

  static bhv_result reload(void* user, const void* bytecode, size_t size, bhv_reset_handler on_reset,
                           void* reset_user, bhv_error* error) {
    State& state = *static_cast<State*>(user);
    const Result<Program> program = Program::load(bytecode, size);
    ReloadOptions how;
    if (state.options.on_bind) how.on_bind = [&](WorldRef world) { return state.options.on_bind(world); };
    how.on_reset = [&](const Reset& reset) {
      const bhv_reset plain{reset.kind, static_cast<bhv_agent>(reset.agent), reset.name, reset.text};
      on_reset(reset_user, &plain);
    };
    const Result<> result =
        program ? state.world.reload(*program, how) : Result<>(program.code(), program.message());
    std::snprintf(error->message, sizeof error->message, "%s", result.message());
    if (result && state.options.compile)
      state.compilations.push_back(std::async(std::launch::async, state.options.compile, *program));
    return result.code();
  }

  std::unique_ptr<State> state_;
};

}  // namespace cpp1
}  // namespace bhv

#endif
