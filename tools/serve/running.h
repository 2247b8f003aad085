// The page's requests about the sandbox or the game that it shows. editors/web/src/replay/live.ts makes them.
#pragma once

#include "tools/live/sandbox.h"
#include "tools/outline/json.h"
#include "tools/serve/workbench.h"

namespace bhv::serve {

using outline::Json;

// Any thread may call it. What fails throws Refusal.
class Running {
 public:
  explicit Running(Workbench& workbench) : workbench_(workbench) {}

  void attach(const std::string& address, const std::string& token);
  Json answer(const Json& request);
  // Call it several times a second. Without a page, a game is let go, so that it does not stay stopped.
  void follow(bool has_page);

 private:
  void perform(const std::string& verb, const Json& request, Json& answer);
  void perform_in_game(const std::string& verb, const Json& request, Json& answer);
  std::shared_ptr<const edit::Compiled> compile_sandbox();
  void follow_edits();
  void add_sandbox(uint32_t shown_agent, Json& answer) const;
  void add_game(Json& answer) const;

  Workbench& workbench_;
  std::mutex mutex_;
  std::unique_ptr<live::Attachment> attachment_;

  std::unique_ptr<live::Sandbox> sandbox_;
  std::string main_file_;
  uint64_t compiled_revision_ = 0;
  uint64_t reloads_ = 0;
  std::string reload_problem_;
  std::vector<std::string> resets_;
};

}  // namespace bhv::serve
