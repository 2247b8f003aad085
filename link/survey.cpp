#include "link/survey.h"

#include "runtime/state/scopes.h"

namespace bhv::link {
namespace {

using runtime::AgentRef;
using vm::ScopeKind;

constexpr uint32_t kCountedInFrame = 2048;
constexpr uint32_t kSampleSize = 64;
constexpr uint64_t kTicksOfSample = 300;
// A rule flips if it fires again within so many microseconds, with one other transition between.
constexpr int64_t kFlipTime = 2'000'000;
constexpr size_t kMostRows = 100;

uint64_t nanoseconds_since(std::chrono::steady_clock::time_point start) {
  return uint64_t(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count());
}

void add_rows(const char* section, const std::map<std::string, uint64_t>& tally,
              std::vector<std::string>& fields) {
  std::vector<std::pair<std::string, uint64_t>> rows(tally.begin(), tally.end());
  std::ranges::stable_sort(rows, [](const auto& a, const auto& b) { return a.second > b.second; });
  rows.resize(std::min(rows.size(), kMostRows));
  for (const auto& [label, number] : rows) {
    if (number > 0) fields.insert(fields.end(), {section, label, std::to_string(number)});
  }
}

}  // namespace

std::string activity_of(const vm::Module& module, AgentRef agent) {
  std::string state;
  std::string_view other = agent.is_going() ? "idle" : "stopped";
  runtime::for_each_live_scope(module, agent, [&](const runtime::Cursor& at, runtime::Surroundings around) {
    if (!runtime::is_shown(*at.scope) || at.is_suspended) return;
    other = at.scope->name;
    if (at.scope->kind == ScopeKind::State && around.behavior != nullptr)
      state.assign(around.behavior->name).append(".").append(at.scope->name);
  });
  return state.empty() ? std::string(other) : state;
}

bool Survey::advance() {
  count_states();
  if (world_.state->ticks < next_sample_tick_) return false;
  choose_sample();
  return true;
}

void Survey::count_states() {
  runtime::Agents& all = world_.state->agents;
  for (uint32_t left = kCountedInFrame; next_kind_ < all.kinds().size(); ++next_kind_, next_agent_ = 0) {
    const uint32_t kind = all.kinds()[next_kind_];
    for (; next_agent_ < all.count(kind); ++next_agent_) {
      if (left-- == 0) return;
      runtime::for_each_live_scope(world_.module(), all.at(kind, next_agent_),
                                   [&](const runtime::Cursor& at, runtime::Surroundings around) {
                                     if (at.scope->kind == ScopeKind::State && around.behavior != nullptr)
                                       ++counting_[{around.behavior->name, at.scope->name}];
                                   });
    }
  }
  states_.clear();
  for (const auto& [names, count] : std::exchange(counting_, {}))
    states_[std::string(names.first).append(names.second.empty() ? "" : ".").append(names.second)] = count;
  next_kind_ = 0;
}

// Evenly spread, so that each kind has its share.
void Survey::choose_sample() {
  runtime::Agents& all = world_.state->agents;
  uint64_t total = 0;
  for (const uint32_t kind : all.kinds()) total += all.count(kind);
  const uint64_t stride = total / kSampleSize + 1;
  uint64_t index = samples_++ % stride;
  agents = {};
  histories_.clear();
  for (const uint32_t kind : all.kinds()) {
    // Without memory, the sample is smaller.
    for (; index < all.count(kind); index += stride)
      agents.add(world_.memory.unlimited(), all.at(kind, uint32_t(index)).id());
    index -= all.count(kind);
  }
  next_sample_tick_ = world_.state->ticks + kTicksOfSample;
}

void Survey::report(std::vector<std::string>& fields) const {
  Tally callbacks;
  for (const Stopwatch& each : stopwatches_) callbacks[each.name] += each.nanoseconds;
  add_rows("state", states_, fields);
  add_rows("flip", flips_, fields);
  add_rows("behavior", behaviors_, fields);
  add_rows("callback", callbacks, fields);
}

void Survey::trace(bhv_agent agent, const vm::TracePoint& point, vm::Value /*value*/) {
  const bool is_transition =
      point.kind == vm::TraceKind::State && point.entered_state != 0 && point.entered_state != point.element;
  if (!is_transition || !watches(agent)) return;
  History& history = histories_[{agent, runtime::split_at_dot(point.state_name).first}];
  const int64_t now = world_.state->now;
  if (history.points[0] != nullptr && history.points[0]->element == point.element &&
      history.points[1]->entered_state != point.entered_state && now - history.times[0] <= kFlipTime) {
    const auto [first, second] = std::minmax(point.text, history.points[1]->text);
    ++flips_[std::string(first).append(" and ").append(second)];
  }
  history = {{history.points[1], &point}, {history.times[1], now}};
}

void Survey::wrap(const vm::Binding* bindings, vm::Table<vm::Signature> signatures,
                  std::vector<vm::Binding>& wrappers) {
  const bhv_callback call = [](void* user, const bhv_call* asked) {
    auto& stopwatch = *static_cast<Stopwatch*>(user);
    const Clock::time_point start = Clock::now();
    const bhv_answer answer = stopwatch.binding->call(stopwatch.binding->user, asked);
    stopwatch.nanoseconds += nanoseconds_since(start);
    return answer;
  };
  const bhv_callback cancel = [](void* user, const bhv_call* asked) {
    const vm::Binding& binding = *static_cast<Stopwatch*>(user)->binding;
    return binding.cancel(binding.user, asked);
  };
  for (size_t index = wrappers.size(); index < signatures.size(); ++index)
    wrappers.push_back(
        {call, cancel, &stopwatches_.emplace_back(&bindings[index], std::string(signatures[index].name)), 0});
}

void Survey::turn_begins(vm::Context& context, bhv_agent agent) {
  if (!watches(agent)) return;
  const runtime::Instance& instance = *world_.instance;
  wrap(instance.tracer->actions(), world_.module().actions, actions_);
  if (!world_.module().externs.empty())
    wrap(&instance.bindings.function(0), world_.module().externs, externs_);
  context.actions = actions_.data();
  context.externs = externs_.data();
  turn_starts_[agent] = Clock::now();
}

void Survey::turn_ends(bhv_agent id) {
  const auto start = turn_starts_.extract(id);
  if (start.empty()) return;
  const uint64_t time = nanoseconds_since(start.mapped());
  const AgentRef agent = world_.state->agents.find(id);
  std::string_view name = world_.module().kinds[agent.kind].name;
  runtime::for_each_live_scope(world_.module(), agent, [&](const runtime::Cursor& at, runtime::Surroundings) {
    if (at.scope->kind == ScopeKind::Behavior && !at.is_suspended && !at.scope->name.empty())
      name = at.scope->name;
  });
  behaviors_[std::string(name)] += time;
}

// Much here points into the program and its bindings.
void Survey::state_ends(bool is_reload) {
  next_kind_ = next_agent_ = 0;
  next_sample_tick_ = 0;
  counting_.clear();
  histories_.clear();
  if (!is_reload) return;
  flips_.clear();
  behaviors_.clear();
  actions_.clear();
  externs_.clear();
  stopwatches_.clear();
}

}  // namespace bhv::link
