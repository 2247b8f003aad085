// The C API of the debug link.
#include <list>

#include "link/session.h"
#include "link/token.h"
#include "runtime/api/arguments.h"

using namespace bhv;
using link::Session;
using recorder::Hub;
using runtime::set_error;
using runtime::World;

namespace {

constexpr size_t kMostSessions = 8;
// Looking for a client is a system call, and all that an idle link costs.
constexpr uint64_t kFramesBetweenAccepts = 8;
constexpr size_t kShortestToken = 8;
constexpr size_t kLongestToken = 128;

class GameStream final : public link::Stream {
 public:
  explicit GameStream(const bhv_link_options& options) : options_(options) {}

  int64_t send(std::string_view bytes) override {
    return options_.send(options_.user, bytes.data(), bytes.size());
  }
  int64_t receive(char* bytes, size_t size) override { return options_.receive(options_.user, bytes, size); }

 private:
  const bhv_link_options& options_;
};

}  // namespace

// As a watcher it traces nobody, and only learns when the world ends.
struct bhv_link final : recorder::Watcher {
  void world_ends() override { game.world = nullptr; }

  void accept_client() {
    if (listener == nullptr && sessions.empty())
      sessions.emplace_back(game, std::make_unique<GameStream>(game.options));
    if (listener == nullptr || frames++ % kFramesBetweenAccepts != 0) return;
    std::unique_ptr<link::Socket> client = listener->accept();
    if (client == nullptr) return;
    // So those who lack the token cannot keep out someone who has it.
    const auto stranger = std::ranges::find(sessions, false, &Session::is_admitted);
    if (sessions.size() == kMostSessions && stranger != sessions.end()) sessions.erase(stranger);
    if (sessions.size() < kMostSessions) sessions.emplace_back(game, std::move(client));
  }

  link::Game game{};
  std::unique_ptr<link::Socket> listener;
  std::list<Session> sessions;
  uint64_t frames = 0;
};

bhv_result bhv_link_open(bhv_world* world, const bhv_link_options* options, bhv_link** link,
                         bhv_error* error) {
  if (link != nullptr) *link = nullptr;
  if (world == nullptr || link == nullptr) return runtime::api::null_argument(error, __func__);
  auto opened = std::make_unique<bhv_link>();
  bhv_link_options& settings = opened->game.options;
  if (!runtime::api::read_options(options, sizeof settings, settings))
    return set_error(error, BHV_ERROR_ARGUMENT, "set the options' `size` to sizeof(bhv_link_options)");
  if ((settings.send == nullptr) != (settings.receive == nullptr))
    return set_error(error, BHV_ERROR_ARGUMENT, "a transport needs both `send` and `receive`");
  if (settings.port > UINT16_MAX)
    return set_error(error, BHV_ERROR_ARGUMENT, "a port is at most %d", UINT16_MAX);
  const std::string& token = opened->game.token =
      settings.token != nullptr ? settings.token : link::random_token();
  if (token.size() < kShortestToken || token.size() > kLongestToken)
    return set_error(error, BHV_ERROR_ARGUMENT, "a token has from %zu to %zu bytes", kShortestToken,
                     kLongestToken);
  if (!runtime::api::is_idle(world, "a link cannot be opened"))
    return set_error(error, BHV_ERROR_BUSY, "%s", bhv_world_error(world));
  if (settings.send == nullptr) {
    const char* address = settings.address != nullptr ? settings.address : "127.0.0.1";
    std::string cause;
    opened->listener = link::Socket::listen(address, settings.port, cause);
    if (opened->listener == nullptr)
      return set_error(error, BHV_ERROR_ARGUMENT, "cannot listen on %.100s:%u: %.100s", address,
                       settings.port, cause.c_str());
  }
  opened->game.world = World::of(world).executor.handle();
  opened->needs_tracer = false;
  if (!Hub::add(World::of(world), *opened)) return runtime::out_of_memory(error);
  *link = opened.release();
  return BHV_OK;
}

int bhv_link_serve(bhv_link* link) {
  if (link == nullptr) return 1;
  if (link->game.world == nullptr) link->sessions.clear();
  if (!runtime::api::is_idle(link->game.world, "a link cannot be served")) return 1;
  link->accept_client();
  link->sessions.remove_if([](Session& session) { return !session.serve(); });
  return std::ranges::none_of(link->sessions, &Session::stops_world) ? 1 : 0;
}

uint32_t bhv_link_port(const bhv_link* link) {
  return link != nullptr && link->listener != nullptr ? link->listener->port() : 0;
}

const char* bhv_link_token(const bhv_link* link) { return link != nullptr ? link->game.token.c_str() : ""; }

void bhv_link_set_name(bhv_link* link, bhv_agent agent, const char* name) {
  if (link == nullptr || link->game.world == nullptr) return;
  auto& names = link->game.names;
  // Once the names of despawned agents are the most, they are dropped.
  runtime::Agents& agents = World::of(link->game.world).state->agents;
  if (names.size() > size_t{2} * agents.handle_count())
    std::erase_if(names, [&](const auto& each) { return !agents.find(each.first); });
  if (name != nullptr) {
    names[agent] = name;
  } else {
    names.erase(agent);
  }
}

void bhv_link_select(bhv_link* link, bhv_agent agent) {
  if (link == nullptr) return;
  for (Session& session : link->sessions) session.select(agent);
}

void bhv_link_close(bhv_link* link) {
  const std::unique_ptr<bhv_link> owner(link);
  if (link == nullptr) return;
  link->sessions.clear();
  if (link->game.world != nullptr) Hub::remove(World::of(link->game.world), *link);
}
