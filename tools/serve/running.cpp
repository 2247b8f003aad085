#include "tools/serve/running.h"

#include <nlohmann/json.hpp>

#include "link/value_parser.h"
#include "tools/edit/gestures.h"
#include "tools/view/json.h"

namespace bhv::serve {
namespace {

using link::Type;

link::Change change_in(const Json& request) {
  return {request.at("kind"), request.value("agent", 0U), request.value("name", ""), request.value("key", ""),
          request.value("value", "")};
}

// What the recording has gained since the page last asked.
Json feed_json(const live::Feed& feed, const Json& known) {
  const view::Recording& recording = feed.recording();
  const bool goes_on = known.value("epoch", uint64_t{0}) == feed.epoch();
  const std::vector<size_t> sizes =
      goes_on ? known.at("sizes").get<std::vector<size_t>>() : std::vector<size_t>();
  const size_t programs = goes_on ? known.at("programs").get<size_t>() : 0;
  Json json = view::recording_json(recording, goes_on ? known.at("frames").get<size_t>() : 0, programs);
  json.update(
      {{"epoch", feed.epoch()}, {"forgotten", feed.forgotten()}, {"placesVersion", feed.places_version()}});
  for (size_t index = 0; index < recording.tracks.size(); ++index) {
    const std::string_view entries = recording.tracks[index].entries;
    json["tracks"][index]["entries"] =
        view::base64(entries.substr(std::min(index < sizes.size() ? sizes[index] : 0, entries.size())));
  }
  if (known.value("placesVersion", uint64_t{0}) == feed.places_version() &&
      programs == recording.programs.size())
    return json;
  json["places"] = Json::array();
  for (const view::RecordedProgram& program : recording.programs)
    json["places"].push_back(places_json(feed.places_of(program)));
  return json;
}

}  // namespace

void Running::attach(const std::string& address, const std::string& token) {
  const std::scoped_lock lock(mutex_);
  attachment_ = std::make_unique<live::Attachment>(address, token, workbench_);
}

void Running::follow(bool has_page) {
  const std::scoped_lock lock(mutex_);
  if (attachment_ != nullptr) has_page ? attachment_->follow() : attachment_->disconnect();
}

// ---- The sandbox

std::shared_ptr<const edit::Compiled> Running::compile_sandbox() {
  compiled_revision_ =
      workbench_.with_project([](const edit::Project& project) { return project.revision(); });
  return workbench_.with_analysis(
      [&](edit::Analysis& analysis) { return analysis.compile(main_file_, false); });
}

void Running::follow_edits() {
  if (workbench_.with_project([](const edit::Project& project) { return project.revision(); }) ==
      compiled_revision_)
    return;
  const std::shared_ptr<const edit::Compiled> program = compile_sandbox();
  reload_problem_ = program->error;
  if (!program->error.empty() || program->bytecode == sandbox_->world().source().bytecode) return;
  try {
    resets_ = sandbox_->reload(program);
    ++reloads_;
  } catch (const Refusal& refusal) {
    reload_problem_ = refusal.what();
  }
}

void Running::add_sandbox(uint32_t shown_agent, Json& answer) const {
  const live::StandIn& world = sandbox_->world();
  runtime::State& state = world.state();
  const vm::Module& module = state.module();
  answer.update({{"mode", "sandbox"},
                 {"mainFile", main_file_},
                 {"reloads", reloads_},
                 {"reloadProblem", reload_problem_},
                 {"resets", resets_}});
  for (const char* list : {"kinds", "inputs", "doing", "actions"}) answer[list] = Json::array();
  for (const vm::Kind& kind : module.kinds)
    answer["kinds"].push_back({{"name", kind.name}, {"hasParameters", !kind.parameters.empty()}});
  for (const vm::Signature& action : module.actions)
    answer["actions"].push_back({{"name", action.name}, {"ticks", world.ticks_of(std::string(action.name))}});
  const runtime::AgentRef agent = link::agent_numbered(state, shown_agent);
  if (!agent) return;
  for (const auto& [input, value] : world.inputs_of(agent)) {
    const vm::TypeKind kind = module.kind_of(input->type);
    const char* control = kind == vm::TypeKind::Float  ? "float"
                          : kind == vm::TypeKind::Int  ? "int"
                          : kind == vm::TypeKind::Bool ? "bool"
                                                       : "text";
    answer["inputs"].push_back({{"name", input->name}, {"value", value}, {"control", control}});
  }
  for (const vm::ActionSlot& slot : vm::action_slots_of(agent.block, module.kinds[agent.kind])) {
    if (slot.is_running()) answer["doing"].push_back(module.actions[slot.action()].name);
  }
}

void Running::perform(const std::string& verb, const Json& request, Json& answer) {
  if (verb == "try") {
    const std::string file = request.at("file");
    const std::string main_file =
        workbench_.with_analysis([&](edit::Analysis& analysis) { return analysis.root_of(file); });
    const std::shared_ptr<const edit::Compiled> program = workbench_.with_analysis(
        [&](edit::Analysis& analysis) { return analysis.compile(main_file, false); });
    if (!program->error.empty()) throw Refusal("it cannot run while it has an error: " + program->error);
    sandbox_ = std::make_unique<live::Sandbox>(program);
    attachment_.reset();
    main_file_ = main_file;
    compiled_revision_ = 0;
  } else if (verb == "attach") {
    attachment_ = std::make_unique<live::Attachment>(request.at("address"), request.at("token"), workbench_);
    sandbox_.reset();
  } else if (verb == "close") {
    attachment_.reset();
    sandbox_.reset();
  } else if (attachment_ != nullptr) {
    perform_in_game(verb, request, answer);
  } else if (sandbox_ != nullptr) {
    follow_edits();
    if (verb == "tick") sandbox_->tick(request.at("count"));
    if (verb == "back") sandbox_->step_back();
    if (verb == "change") sandbox_->apply(change_in(request));
    if (verb != "keep") return;
    if (!reload_problem_.empty()) throw Refusal("mend this first: " + reload_problem_);
    const std::string test = "test " + edit::string_literal(request.at("title").get<std::string>()) + " {\n" +
                             sandbox_->test_body() + "}";
    answer["test"] = workbench_.with_project([&](edit::Project& project) {
      return edit::perform(project, {"paste", main_file_, {}, {{"text", test}}});
    });
  }
}

// ---- The game

void Running::perform_in_game(const std::string& verb, const Json& request, Json& answer) {
  live::Attachment& game = *attachment_;
  if (verb == "pause") game.call(Type::Pause);
  if (verb == "resume") game.call(Type::Resume);
  if (verb == "tick") game.call(Type::Step);
  if (verb == "watch") game.watch(request.at("agent"));
  if (verb == "reload") game.reload();
  if (verb == "list") answer["rows"] = game.call(Type::ListAgents, {request.at("query")});
  if (verb == "survey")
    answer["rows"] = game.call(Type::Survey, {request.at("isOn").get<bool>() ? "1" : "0"});
  if (verb == "change") {
    const link::Change change = change_in(request);
    game.call(Type::Change,
              {change.kind, std::to_string(change.agent), change.name, change.key, change.value});
  }
  if (verb != "breakpoints") return;
  std::vector<live::Breakpoint> all;
  for (const Json& each : request.at("breakpoints"))
    all.push_back(
        {each.at("kind"), each.at("file"), each.at("subject"), each.at("agent"), each.at("condition")});
  game.set_breakpoints(std::move(all));
}

void Running::add_game(Json& answer) const {
  const live::Attachment& game = *attachment_;
  const live::Attachment::Status& status = game.status();
  answer.update({{"mode", "game"},
                 {"address", game.address()},
                 {"isConnected", game.is_connected()},
                 {"isStopped", game.is_stopped()},
                 {"isRejected", status.is_rejected},
                 {"problem", status.problem},
                 {"calls", status.calls},
                 {"calledAgent", status.called_agent},
                 {"hit", status.breakpoint ? int(*status.breakpoint) : -1},
                 {"reloads", status.reloads},
                 {"reloadProblem", status.reload_problem},
                 {"resets", status.resets},
                 {"names", status.names},
                 {"breakpoints", Json::array()}});
  for (const auto& [kind, file, subject, agent, condition, problem] : game.breakpoints())
    answer["breakpoints"].push_back({{"kind", kind},
                                     {"file", file},
                                     {"subject", subject},
                                     {"agent", agent},
                                     {"condition", condition},
                                     {"problem", problem}});
}

Json Running::answer(const Json& request) {
  const std::scoped_lock lock(mutex_);
  Json answer{{"mode", "none"}};
  perform(request.at("verb"), request, answer);
  if (attachment_ != nullptr) {
    attachment_->follow();
    add_game(answer);
    answer["feed"] = feed_json(attachment_->feed(), request.at("known"));
  } else if (sandbox_ != nullptr) {
    add_sandbox(request.value("shownAgent", 0U), answer);
    answer["feed"] = feed_json(sandbox_->feed(), request.at("known"));
  }
  return answer;
}

}  // namespace bhv::serve
