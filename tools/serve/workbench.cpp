#include "tools/serve/workbench.h"

#include "compiler/front/source/encoding.h"

namespace bhv::serve {

uint64_t Workbench::wait_for_change(uint64_t revision) {
  std::unique_lock lock(project_mutex_);
  changed_.wait_for(lock, std::chrono::seconds(1), [&] { return project_.revision() != revision; });
  return project_.revision();
}

// The scan takes long in a large project, and needs no lock.
void Workbench::follow_disk() {
  const auto stamps = project_.folder().scan();
  with_project([&](edit::Project& project) { project.follow_disk(stamps); });
}

uint64_t Workbench::revision() {
  return with_project([](const edit::Project& project) { return project.disk_revision(); });
}

std::shared_ptr<const edit::Compiled> Workbench::compile(const std::string& name,
                                                         const std::string& checksum) {
  const std::string path = with_project([&](const edit::Project& project) {
    std::string best;
    for (const auto& [each, file] : project.files()) {
      if (!file.saved || std::filesystem::path(each).filename() != std::filesystem::path(name).filename())
        continue;
      Diagnostics ignored;
      if (best.empty() || checksum_of(decode(*file.saved, 0, ignored).text) == checksum) best = each;
    }
    return best;
  });
  if (path.empty()) return nullptr;
  return with_analysis([&](edit::Analysis& analysis) { return analysis.compile(path, true); });
}

}  // namespace bhv::serve
