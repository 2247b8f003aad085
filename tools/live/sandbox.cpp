#include "tools/live/sandbox.h"

#include <fmt/core.h>

#include <set>

#include "compiler/front/model/visit.h"
#include "link/value_parser.h"
#include "runtime/state/scopes.h"

namespace bhv::live {
namespace {

// So that stepping back stays quick: an hour of the world's time.
constexpr uint64_t kMostTicks = 36'000;

// A test stands in the main file.
bool is_visible(const sema::Declaration& declaration) {
  return !declaration.is_private || declaration.range.file == 0;
}

// Each agent's innermost state and its actions.
std::set<std::string> expectations_of(const StandIn& world) {
  runtime::State& state = world.state();
  const sema::Program& model = *world.source().model;
  std::set<std::string> all;
  state.agents.for_each([&](runtime::AgentRef agent) {
    std::string innermost;
    runtime::for_each_live_scope(
        state.module(), agent, [&](const runtime::Cursor& at, runtime::Surroundings around) {
          const vm::Scope& scope = *at.scope;
          if (scope.kind == vm::ScopeKind::State && !scope.name.empty() &&
              is_visible(model.behaviors[around.behavior->id]))
            innermost = fmt::format("{}.{}", around.behavior->name, scope.name);
          const auto is_it = [&](const sema::Action& each) {
            return each.name == scope.name && is_visible(each);
          };
          if (at.run() != nullptr && at.run()->is_running() && std::ranges::any_of(model.actions, is_it))
            all.insert(fmt::format("expect {} doing {}", link::local_name(state, agent), scope.name));
        });
    if (!innermost.empty())
      all.insert(fmt::format("expect {} in {}", link::local_name(state, agent), innermost));
  });
  return all;
}

// Writes a line for each change, and after each run of ticks what is new.
class TestWriter {
 public:
  explicit TestWriter(std::shared_ptr<const Compiled> program) : world_(std::move(program), nullptr) {
    for (const sema::Action& action : world_.source().model->actions) {
      if (is_visible(action)) add(fmt::format("stub {} runs", action.name));
    }
  }

  void apply(const link::Change& change) {
    try {
      const std::string statement = world_.apply(change);
      // A slider that was dragged counts with its last value.
      const std::string target = statement.substr(0, statement.find(" = ")) + " = ";
      if ((change.kind == "input" || change.kind == "variable") && !lines_.empty() &&
          lines_.back().starts_with(target))
        lines_.pop_back();
      add(statement);
    } catch (const Refusal&) {
      // An edit has taken away what it was about, so the test goes on without it.
      return;
    }
  }

  void tick(uint32_t count) {
    std::vector<std::string> faults;
    for (uint32_t done = 0; done < count; ++done)
      std::ranges::move(world_.tick(), std::back_inserter(faults));
    add(count == 1 ? "tick" : fmt::format("tick {}", count));
    for (const std::string& each : faults) add(each);
    std::set<std::string> now = expectations_of(world_);
    for (const std::string& each : now) {
      if (!expected_.contains(each)) add(each);
    }
    expected_ = std::move(now);
  }

  std::string text() const {
    std::string all;
    for (const std::string& line : lines_) all += "  " + line + "\n";
    return all;
  }

 private:
  void add(std::string line) { lines_.push_back(std::move(line)); }

  StandIn world_;
  std::vector<std::string> lines_;
  std::set<std::string> expected_;
};

}  // namespace

Sandbox::Sandbox(std::shared_ptr<const Compiled> program)
    : first_program_(std::move(program)), world_(std::make_unique<StandIn>(first_program_, &feed_)) {}

void Sandbox::apply(const link::Change& change) {
  world_->apply(change);
  steps_.emplace_back(change);
}

void Sandbox::tick(uint32_t count) {
  if (world_->state().ticks + count > kMostTicks)
    throw Refusal(fmt::format("the sandbox runs for at most {} ticks; start it again", kMostTicks));
  if (count == 0) return;
  if (steps_.empty() || !std::holds_alternative<Ticks>(steps_.back())) steps_.emplace_back(Ticks{0});
  for (uint32_t done = 0; done < count; ++done, ++std::get<Ticks>(steps_.back()).count) world_->tick();
}

std::vector<std::string> Sandbox::reload(std::shared_ptr<const Compiled> program) {
  std::vector<std::string> resets = world_->reload(program);
  feed_.set_source(program.get());
  steps_.emplace_back(std::move(program));
  return resets;
}

void Sandbox::step_back() {
  if (world_->state().ticks == 0) return;
  std::vector<Step> steps = std::exchange(steps_, {});
  // The program stays as it has been edited.
  std::shared_ptr<const Compiled> latest;
  for (; !std::holds_alternative<Ticks>(steps.back()); steps.pop_back()) {
    if (auto* program = std::get_if<std::shared_ptr<const Compiled>>(&steps.back());
        program != nullptr && latest == nullptr)
      latest = *program;
  }
  --std::get<Ticks>(steps.back()).count;
  if (latest != nullptr) steps.emplace_back(latest);
  world_.reset();
  world_ = std::make_unique<StandIn>(first_program_, &feed_);
  for (const Step& step : steps) {
    std::visit(sema::Overloaded{[&](Ticks ticks) { tick(ticks.count); },
                                [&](const link::Change& change) { apply(change); },
                                [&](const std::shared_ptr<const Compiled>& program) { reload(program); }},
               step);
  }
}

std::string Sandbox::test_body() const {
  TestWriter writer(world_->shared_source());
  for (const Step& step : steps_) {
    if (const auto* ticks = std::get_if<Ticks>(&step)) writer.tick(ticks->count);
    if (const auto* change = std::get_if<link::Change>(&step)) writer.apply(*change);
  }
  return writer.text();
}

}  // namespace bhv::live
