// The project and its analysis, for the threads of the server. Each has a lock of its own, so a gesture never
// waits for the checker. Whoever needs both takes that of the analysis first.
#pragma once

#include <condition_variable>
#include <mutex>

#include "tools/live/attachment.h"

namespace bhv::serve {

using edit::Refusal;

class Workbench final : public live::SavedSources {
 public:
  Workbench(const edit::Folder& folder, std::vector<std::string> import_paths)
      : project_(folder), analysis_(folder, std::move(import_paths)) {}

  template <class Work>
  auto with_project(Work work) {
    // Those who wait go on only when the lock is free again.
    const std::scoped_lock lock(project_mutex_);
    changed_.notify_all();
    return work(project_);
  }

  template <class Work>
  auto with_analysis(Work work) {
    const std::scoped_lock lock(analysis_mutex_);
    analysis_.follow(with_project(edit::Snapshot::of));
    return work(analysis_);
  }

  // Returns the project's revision as soon as it is another, or after a second.
  uint64_t wait_for_change(uint64_t revision);
  void follow_disk();

  uint64_t revision() override;
  std::shared_ptr<const edit::Compiled> compile(const std::string& name,
                                                const std::string& checksum) override;

 private:
  std::mutex project_mutex_;
  std::condition_variable changed_;
  edit::Project project_;
  std::mutex analysis_mutex_;
  edit::Analysis analysis_;
};

}  // namespace bhv::serve
