// An empty folder for each test, and a way to run programs in it.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace bhv::test {

struct Outcome {
  int status = 0;  // after a signal, its number negated
  std::string output;
  std::string errors;
};

struct Setting {
  enum class Terminal { None, Output, Errors };

  std::string folder = ".";            // within the workspace
  std::vector<std::string> variables;  // the whole environment, as NAME=VALUE
  Terminal terminal = Terminal::None;  // which stream goes to one
  size_t largest_file = 0;             // if not 0, writing more to a file fails, as on a full disk
};

class Workspace : public ::testing::Test {
 protected:
  Workspace();
  ~Workspace() override;

  std::filesystem::path path(const std::string& name) const { return root_ / "work" / name; }
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;
  // The names directly in the workspace, sorted and joined by spaces.
  std::string listing() const;

  Outcome run(const std::string& program, std::vector<std::string> arguments, Setting setting = {}) const;
  Outcome bhv(std::vector<std::string> arguments, Setting setting = {}) const;

 private:
  std::filesystem::path root_;
};

::testing::AssertionResult contains(const std::string& text, const std::string& part);

// With this status, these words in its errors, and no output but for the lines of `bhv test`.
::testing::AssertionResult is_refused(const Outcome& outcome, int status, const std::string& words);

}  // namespace bhv::test
