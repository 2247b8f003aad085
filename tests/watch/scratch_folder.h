// A test that has an empty folder as its working directory.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace bhv::test {

class ScratchFolder : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_ = (std::filesystem::temp_directory_path() / "bhv-watch-XXXXXX").string();
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    std::filesystem::current_path(folder_);
  }

  void TearDown() override {
    std::filesystem::current_path(original_);
    std::filesystem::remove_all(folder_);
  }

  static void write(const std::string& path, const std::string& text) { std::ofstream(path) << text; }

 private:
  std::filesystem::path original_ = std::filesystem::current_path();
  std::string folder_;
};

}  // namespace bhv::test
