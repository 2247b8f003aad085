// The page's requests about the source. editors/web/src/model/project.ts makes them.
#pragma once

#include <deque>

#include "tools/edit/gestures.h"
#include "tools/outline/json.h"
#include "tools/serve/workbench.h"

namespace bhv::serve {

using outline::Json;

class Editing {
 public:
  // The page opens `first_file` first, unless it is empty.
  Editing(Workbench& workbench, std::string first_file);
  ~Editing();

  // Throws Refusal. Any thread may call it.
  Json answer(const std::string& operation, const Json& request);

 private:
  struct Logged;

  void note_change(const edit::Document& before, const edit::Document& after);
  Json hello(const edit::Project& project) const;
  Json snapshot(const edit::Project& project, const Json& request, const std::string& file,
                const std::string& selected) const;
  const edit::Document& current(const edit::Project& project, const Json& request) const;
  std::string change(edit::Project& project, const std::string& operation, const Json& request) const;
  Json gesture(const Json& request);
  Json rename(const Json& request, const edit::Gesture& gesture);
  Json problems(const Json& request);
  Json complete(const Json& request);
  Json values(const Json& request);

  Workbench& workbench_;
  std::string first_file_;
  // The project's lock guards these.
  std::deque<Logged> log_;
  uint64_t logged_since_ = 0;                     // the log has each change after this revision
  std::map<std::string, uint64_t> last_changes_;  // by path
  const edit::Project* project_ = nullptr;
};

}  // namespace bhv::serve
