#include "link/session.h"

#include "link/changes.h"
#include "link/token.h"
#include "link/value_parser.h"

namespace bhv::link {
namespace {

using recorder::Hub;
using runtime::AgentRef;
using runtime::spawn_number;

constexpr size_t kLargestHello = 256;
// A client that lets more pile up is too slow, and is dropped.
constexpr size_t kMostOutput = size_t{32} << 20;
constexpr int kReadsInFrame = 64;
constexpr int kRequestsInFrame = 8;
constexpr size_t kMostWatched = 256;
constexpr size_t kMostBreakpoints = 256;
constexpr size_t kMostListed = 200;
constexpr size_t kMostResets = 200;

bool contains(std::string_view text, std::string_view part) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
  };
  return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
}

}  // namespace

Session::~Session() {
  if (game_.world == nullptr) return;
  for (recorder::Watcher* watcher :
       std::initializer_list<recorder::Watcher*>{survey_.get(), breakpoints_.get(), recorder_.get()}) {
    if (watcher != nullptr) Hub::remove(world(), *watcher);
  }
}

// ---- The stream

bool Session::serve() {
  if (is_admitted()) follow_world();
  const bool goes_on = receive();
  return send() && goes_on;
}

bool Session::receive() {
  char bytes[16384];
  for (int reads = 0, requests = 0; reads < kReadsInFrame && requests < kRequestsInFrame;) {
    if (const std::optional<Message> request =
            input_.take(is_admitted() ? MessageReader::kLargestMessage : kLargestHello)) {
      ++requests;
      if (!is_admitted()) {
        if (!admit(*request)) return false;
        continue;
      }
      Message reply{Type::Reply, {""}};
      std::string problem = answer(*request, reply.fields);
      reply.fields[0] = std::move(problem);
      post(reply);
      continue;
    }
    const int64_t count = input_.is_broken() ? -1 : stream_->receive(bytes, sizeof bytes);
    if (count <= 0) return count == 0;
    input_.add({bytes, std::min(size_t(count), sizeof bytes)});
    ++reads;
  }
  return true;
}

bool Session::send() {
  const int64_t count = output_.empty() ? 0 : stream_->send(output_);
  if (count > 0) output_.erase(0, size_t(count));
  return count >= 0 && output_.size() <= kMostOutput;
}

bool Session::admit(const Message& hello) {
  const auto refuse = [&](const char* why) {
    post({Type::Reply, {why}});
    return false;
  };
  if (hello.type != Type::Hello || hello.text(0) != kProtocol)
    return refuse("the game has another version of bhv");
  if (!is_token(hello.text(1), game_.token)) return refuse("the token is wrong");
  bhv_recorder_options options{.size = sizeof options, .user = this, .only_chosen = 1};
  options.write = [](void* user, const void* bytes, size_t size) {
    auto& self = *static_cast<Session*>(user);
    // The game may go on ticking without serving the link.
    if (self.output_.size() > kMostOutput) return 0;
    self.post({Type::Recording, {std::string(static_cast<const char*>(bytes), size)}});
    return 1;
  };
  recorder_ = std::make_unique<recorder::Recorder>(world(), options);
  recorder_->write_key_frames(kTicksBetweenKeyFrames);
  breakpoints_ = std::make_unique<Breakpoints>(world(), *recorder_);
  if (!Hub::add(world(), *breakpoints_) || !Hub::add(world(), *recorder_) ||
      recorder_->prepare(options) != BHV_OK)
    return refuse("the game is out of memory");
  post({Type::Reply, {""}});
  return true;
}

// ---- Stopping

void Session::stop(bhv_agent agent, size_t breakpoint) {
  is_stopped_ = true;
  wants_step_ = false;
  recorder_->catch_up();
  post({Type::Stopped, {std::to_string(spawn_number(agent)), std::to_string(breakpoint)}});
}

void Session::follow_world() {
  if (const std::optional<Breakpoints::Hit> hit = breakpoints_->take_hit()) {
    stop(hit->agent, hit->index);
    update_hub();
  } else if (wants_step_ && world().state->ticks != stopped_in_tick_) {
    stop(0, 0);
  }
  if (survey_ != nullptr && survey_->advance()) update_hub();
}

void Session::select(bhv_agent agent) {
  if (is_admitted()) post({Type::Selected, {std::to_string(spawn_number(agent))}});
}

// ---- Requests

std::string Session::update_hub() const {
  return Hub::of(world()).update() ? "" : "the game is out of memory";
}

std::string Session::answer(const Message& request, Fields& results) {
  std::string problem;
  switch (request.type) {
    case Type::ListAgents: list_agents(request.text(0), results); return "";
    case Type::SetBreakpoints: return set_breakpoints(request, results);
    case Type::Survey: return survey(request.number(0) != 0, results);
    case Type::Pause: stop(0, 0); return "";
    case Type::Resume:
    case Type::Step:
      is_stopped_ = wants_step_ = request.type == Type::Step;
      stopped_in_tick_ = world().state->ticks;
      if (!is_stopped_) post({Type::Running});
      return "";
    case Type::Watch: problem = watch(request, results); break;
    case Type::Reload: problem = reload(request.text(0), results); break;
    case Type::Change:
      problem =
          apply(game_.world, {std::string(request.text(0)), request.number(1), std::string(request.text(2)),
                              std::string(request.text(3)), std::string(request.text(4))})
              .error;
      break;
    default: return "there is no such request";
  }
  // The client sees the result at once, also while no tick runs.
  recorder_->catch_up();
  return problem;
}

// The agents with names come first.
void Session::list_agents(std::string_view query, Fields& results) const {
  runtime::State& state = *world().state;
  const size_t first = results.size();
  results.emplace_back();
  size_t count = 0;
  std::string title;
  const auto consider = [&](AgentRef agent, std::string_view name) {
    if (!agent || agent.life() == vm::Life::Gone) return;
    const std::string_view kind = state.module().kinds[agent.kind].name;
    if (!contains(kind, query) && !contains(name, query) &&
        !contains(title.assign(kind).append("#").append(std::to_string(spawn_number(agent.id()))), query))
      return;
    if (count++ >= kMostListed) return;
    results.insert(results.end(), {std::to_string(spawn_number(agent.id())), std::string(kind),
                                   std::string(name), activity_of(state.module(), agent)});
  };
  for (const auto& [agent, name] : game_.names) consider(state.agents.find(agent), name);
  state.agents.for_each([&](AgentRef agent) {
    if (!game_.names.contains(agent.id())) consider(agent, "");
  });
  results[first] = std::to_string(count);
}

std::string Session::watch(const Message& request, Fields& results) {
  if (request.fields.size() > kMostWatched)
    return "at most " + std::to_string(kMostWatched) + " agents can be watched";
  recorder_->agents = {};
  for (size_t index = 0; index < request.fields.size(); ++index) {
    const AgentRef agent = agent_numbered(*world().state, request.number(index));
    const auto name = agent ? game_.names.find(agent.id()) : game_.names.end();
    results.push_back(name != game_.names.end() ? name->second : "");
    if (agent) recorder_->choose(agent.id(), true);
  }
  return update_hub();
}

std::string Session::set_breakpoints(const Message& request, Fields& results) {
  constexpr size_t kFields = 4;
  if (request.fields.size() > kMostBreakpoints * kFields)
    return "there can be at most " + std::to_string(kMostBreakpoints) + " breakpoints";
  breakpoints_->clear();
  for (size_t at = 0; at < request.fields.size(); at += kFields)
    results.push_back(breakpoints_->add(request.text(at), request.text(at + 1), request.number(at + 2),
                                        request.text(at + 3)));
  recorder_->remember_turns(breakpoints_->traces_everybody || breakpoints_->agents.size() > 0);
  return update_hub();
}

std::string Session::reload(std::string_view bytecode, Fields& results) const {
  if (game_.options.reload == nullptr) return "this game does not take reloads";
  // A crowd has the same reset many times.
  using Resets = std::map<std::pair<bhv_reset_kind, std::string>, std::pair<std::string, size_t>>;
  Resets resets;
  const bhv_reset_handler note = [](void* user, const bhv_reset* reset) {
    ++static_cast<Resets*>(user)
          ->try_emplace({reset->kind, reset->name}, reset->text, 0)
          .first->second.second;
  };
  bhv_error error{};
  if (game_.options.reload(game_.options.user, bytecode.data(), bytecode.size(), note, &resets, &error) !=
      BHV_OK)
    return error.message[0] != '\0' ? error.message : "the game has refused the program";
  for (const auto& [what, reset] : resets) {
    const auto& [text, count] = reset;
    if (results.size() <= kMostResets)
      results.push_back(count > 1 ? text + " (and " + std::to_string(count - 1) + " more like it)" : text);
  }
  return "";
}

std::string Session::survey(bool is_wanted, Fields& results) {
  if (is_wanted && survey_ == nullptr) {
    survey_ = std::make_unique<Survey>(world());
    survey_->advance();
    if (!Hub::add(world(), *survey_)) {
      survey_.reset();
      return "the game is out of memory";
    }
  }
  if (is_wanted) survey_->report(results);
  if (!is_wanted && survey_ != nullptr) Hub::remove(world(), *std::exchange(survey_, nullptr));
  return "";
}

}  // namespace bhv::link
