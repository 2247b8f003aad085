// A session on a copy of a game's behaviors, which a test may edit.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "examples/shared/session.h"

namespace games::test {

class Visit {
 public:
  explicit Visit(const Product& product, std::vector<std::string> arguments = {}) {
    std::filesystem::copy(std::filesystem::path(product.source_path).parent_path(), folder_);
    arguments.insert(arguments.end(), {"--program", path(product.name + ".bhv"), "--save", path("save")});
    session_.emplace(product, parse_options(product, arguments));
  }
  Visit(const Visit&) = delete;
  ~Visit() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  Session& session() { return *session_; }
  Game& game() { return session_->game(); }
  std::string path(const std::string& file) const { return folder_ + "/" + file; }

  void tap(const std::string& key) {
    session_->set_key(key, true);
    session_->set_key(key, false);
  }

  void play(std::chrono::milliseconds time) {
    for (; time >= kTick; time -= kTick) session_->advance(kTick);
  }

  void edit(const std::string& file, const std::string& before, const std::string& after) const {
    std::string text = read_file(path(file));
    write_file(path(file), text.replace(text.find(before), before.size(), after));
  }

  // The scene's texts, end to end.
  std::string shown() const {
    std::string all;
    for (const Scene::Item& item : session_->scene().items) all += item.text;
    return all;
  }

  ::testing::AssertionResult shows(const std::string& text) const {
    const std::string all = shown();
    return ::testing::AssertionResult(all.find(text) != std::string::npos) << all;
  }

 private:
  static std::string make_folder() {
    std::string name = ::testing::TempDir() + "games-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    return name;
  }

  std::string folder_ = make_folder();
  std::optional<Session> session_;
};

}  // namespace games::test
