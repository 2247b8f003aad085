#include "tools/dap/adapter.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "bhv/link.h"
#include "tools/lsp/channel.h"

namespace bhv::dap {
namespace {

using Json = nlohmann::json;
using lsp::Refusal;

// A frame's id and a scope's reference hold the agent in their high part.
constexpr int64_t kPerAgent = 256;
constexpr const char* kScopeNames[] = {"Decision", "Locals", "Variables", "Inputs", "Boards"};
constexpr int kDeepestRequest = 32;

class Adapter {
 public:
  explicit Adapter(const Toolchain& toolchain) : toolchain_(toolchain) {}

  void run() {
    while (!is_done_) {
      try {
        if (debuggee_ != nullptr && debuggee_->is_live() && is_configured_ && !has_ended_ &&
            !channel_.has_input()) {
          tell(debuggee_->wait());
          continue;
        }
        const std::optional<std::string> text = channel_.receive();
        if (!text) return;
        handle(Json::parse(lsp::with_valid_unicode(*text),
                           [](int depth, Json::parse_event_t, Json&) { return depth <= kDeepestRequest; }));
      } catch (const std::exception& error) {
        event("output", {{"category", "important"}, {"output", fmt::format("bhv dap: {}\n", error.what())}});
      }
    }
  }

 private:
  // ---- Messages

  void send(Json message) {
    message["seq"] = ++sequence_;
    channel_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void event(const char* name, Json body = Json::object()) {
    send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
  }

  // The events that a request causes come after its response.
  void handle(const Json& request) {
    const std::string command = request.at("command");
    Json response{
        {"type", "response"}, {"request_seq", request.at("seq")}, {"command", command}, {"success", true}};
    try {
      response["body"] = answer(command, request.value("arguments", Json::object()));
    } catch (const std::exception& error) {
      response.update({{"success", false}, {"message", error.what()}, {"body", Json::object()}});
    }
    send(response);
    if (response["success"] == true && (command == "launch" || command == "attach")) event("initialized");
    tell(std::exchange(outcome_, {}));
  }

  void tell(const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Stopped)
      event("stopped", {{"reason", outcome.reason},
                        {"description", outcome.text},
                        {"threadId", outcome.agent},
                        {"allThreadsStopped", true}});
    if (outcome.kind != Outcome::Kind::Ended || std::exchange(has_ended_, true)) return;
    event("output", {{"category", "stdout"}, {"output", outcome.text}});
    if (!debuggee_->is_live()) event("exited", {{"exitCode", outcome.has_passed ? 0 : 1}});
    event("terminated");
  }

  // ---- Requests

  Json answer(const std::string& command, const Json& arguments) {
    if (command == "initialize") return initialize(arguments);
    if (command == "disconnect") {
      is_done_ = true;
    } else if (command == "launch") {
      debuggee_ = std::make_unique<Debuggee>(
          toolchain_.run_test(arguments.at("program"), arguments.value("test", "")));
      stops_on_entry_ = arguments.value("stopOnEntry", false);
      is_debugging_ = !arguments.value("noDebug", false);
    } else if (command == "attach") {
      const char* token = std::getenv("BHV_TOKEN");
      debuggee_ = std::make_unique<Debuggee>(
          live::Address::parse(arguments.value("address", fmt::format("127.0.0.1:{}", BHV_LINK_PORT))),
          arguments.value("token", token != nullptr ? token : ""),
          [this, path = arguments.at("program").get<std::string>()] { return toolchain_.load(path); });
    } else if (debuggee_ == nullptr) {
      throw Refusal("`launch` or `attach` must come first");
    } else {
      return answer_debuggee(command, arguments);
    }
    return Json::object();
  }

  Json initialize(const Json& arguments) {
    first_line_ = arguments.value("linesStartAt1", true) ? 1 : 0;
    first_column_ = arguments.value("columnsStartAt1", true) ? 1 : 0;
    return {{"supportsConfigurationDoneRequest", true},
            {"supportsConditionalBreakpoints", true},
            {"supportsEvaluateForHovers", true},
            {"supportsSetVariable", true},
            {"supportsStepBack", true},
            {"exceptionBreakpointFilters",
             Json::array({{{"filter", "fault"}, {"label", "Faults"}, {"default", true}}})}};
  }

  Json answer_debuggee(const std::string& command, const Json& arguments) {
    static const std::map<std::string, Move> kMoves = {
        {"continue", Move::Continue}, {"next", Move::Step},     {"stepIn", Move::Step},
        {"stepOut", Move::NextTick},  {"stepBack", Move::Back}, {"reverseContinue", Move::Reverse},
        {"pause", Move::Pause}};
    if (command == "setBreakpoints") return set_breakpoints(arguments);
    if (command == "threads") return threads();
    if (command == "stackTrace") return stack_trace(arguments);
    if (command == "scopes") return scopes(arguments.at("frameId"));
    if (command == "variables") return variables(arguments.at("variablesReference"));
    if (command == "setVariable") return set_variable(arguments);
    if (command == "evaluate") return evaluate(arguments);
    if (command == "setExceptionBreakpoints") {
      debuggee_->stop_at_faults(is_debugging_ && !arguments.at("filters").empty());
    } else if (command == "configurationDone") {
      is_configured_ = true;
      if (!debuggee_->is_live()) outcome_ = debuggee_->begin(stops_on_entry_ && is_debugging_);
    } else if (kMoves.contains(command)) {
      outcome_ = debuggee_->move(kMoves.at(command), arguments.at("threadId"));
    } else {
      throw Refusal(fmt::format("there is no request `{}`", command));
    }
    return Json::object();
  }

  Json set_breakpoints(const Json& arguments) {
    std::vector<LineBreakpoint> wanted;
    for (const Json& each : arguments.value("breakpoints", Json::array())) {
      if (is_debugging_)
        wanted.push_back({each.at("line").get<uint32_t>() + 1 - first_line_, each.value("condition", "")});
    }
    Json all = Json::array();
    for (const LineBreakpoint& each :
         debuggee_->set_breakpoints(arguments.at("source").at("path"), std::move(wanted))) {
      all.push_back({{"verified", each.problem.empty()}, {"line", each.line - 1 + first_line_}});
      if (!each.problem.empty()) all.back()["message"] = each.problem;
    }
    return {{"breakpoints", std::move(all)}};
  }

  Json threads() {
    Json all = Json::array();
    for (const auto& [number, name] : debuggee_->agents()) all.push_back({{"id", number}, {"name", name}});
    return {{"threads", std::move(all)}};
  }

  Json stack_trace(const Json& arguments) {
    const uint32_t agent = arguments.at("threadId");
    const std::vector<StackFrame> frames = debuggee_->stack(agent);
    const size_t first = arguments.value("startFrame", size_t{0});
    const size_t levels = arguments.value("levels", size_t{0});
    Json all = Json::array();
    for (size_t index = first; index < frames.size() && (levels == 0 || all.size() < levels); ++index) {
      const auto& [name, place] = frames[index];
      all.push_back({{"id", agent * kPerAgent + int64_t(index) % kPerAgent},
                     {"name", name},
                     {"line", 0},
                     {"column", 0}});
      if (!place || !std::filesystem::path(place->path).is_absolute()) continue;
      all.back().update(
          {{"line", place->line - 1 + first_line_}, {"column", place->column - 1 + first_column_}});
      all.back()["source"] = {{"name", std::filesystem::path(place->path).filename().string()},
                              {"path", place->path}};
    }
    return {{"stackFrames", std::move(all)}, {"totalFrames", frames.size()}};
  }

  Json scopes(int64_t frame) {
    Json all = Json::array();
    for (size_t scope = 0; scope < std::size(kScopeNames); ++scope) {
      if (debuggee_->variables(uint32_t(frame / kPerAgent), Scope(scope)).empty()) continue;
      all.push_back({{"name", kScopeNames[scope]},
                     {"variablesReference", frame / kPerAgent * kPerAgent + int64_t(scope) + 1},
                     {"expensive", false}});
    }
    return {{"scopes", std::move(all)}};
  }

  Json variables(int64_t reference) {
    Json all = Json::array();
    for (const auto& [name, value] :
         debuggee_->variables(uint32_t(reference / kPerAgent), Scope(reference % kPerAgent - 1)))
      all.push_back({{"name", name}, {"value", value}, {"variablesReference", 0}});
    return {{"variables", std::move(all)}};
  }

  Json set_variable(const Json& arguments) {
    const int64_t reference = arguments.at("variablesReference");
    return {
        {"value", debuggee_->set_variable(uint32_t(reference / kPerAgent), Scope(reference % kPerAgent - 1),
                                          arguments.at("name"), arguments.at("value"))}};
  }

  Json evaluate(const Json& arguments) {
    const std::string name = arguments.at("expression");
    const std::optional<std::string> value =
        debuggee_->value_of(uint32_t(arguments.value("frameId", int64_t{0}) / kPerAgent), name);
    if (!value) throw Refusal(fmt::format("the agent has no value called `{}`", name));
    return {{"result", *value}, {"variablesReference", 0}};
  }

  const Toolchain& toolchain_;
  lsp::Channel channel_;
  std::unique_ptr<Debuggee> debuggee_;
  Outcome outcome_;
  int64_t sequence_ = 0;
  uint32_t first_line_ = 1;
  uint32_t first_column_ = 1;
  bool stops_on_entry_ = false;
  bool is_debugging_ = true;
  bool is_configured_ = false;
  bool has_ended_ = false;
  bool is_done_ = false;
};

}  // namespace

void serve(const Toolchain& toolchain) { Adapter(toolchain).run(); }

}  // namespace bhv::dap
