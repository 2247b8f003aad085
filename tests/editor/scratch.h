// A project in a folder of its own, which goes when the test ends.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "tools/edit/gestures.h"

namespace bhv::test {

class Scratch {
 public:
  Scratch(std::initializer_list<std::pair<std::string, std::string>> files) {
    std::filesystem::create_directories(root_);
    for (const auto& [name, bytes] : files) std::ofstream(root_ / name, std::ios::binary) << bytes;
    project_ = std::make_unique<edit::Project>(edit::Folder(root_));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  edit::Project& project() { return *project_; }
  const std::string& bytes(const std::string& file = "a.bhv") const {
    return project_->document(file).bytes();
  }
  std::string on_disk(const std::string& file = "a.bhv") const {
    return project_->folder().read(file).bytes.value_or("");
  }

 private:
  std::filesystem::path root_ =
      std::filesystem::path(testing::TempDir()) / ("bhv-edit-" + std::to_string(getpid()));
  std::unique_ptr<edit::Project> project_;
};

}  // namespace bhv::test
