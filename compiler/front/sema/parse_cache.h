// Syntax trees of files without errors, kept between the programs that import them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>

namespace bhv::ast {
struct File;
}

namespace bhv::sema {

// A tree's ranges hold its file's index, so it serves only programs that give the file the same one.
class ParseCache {
 public:
  struct Entry {
    std::string text;
    std::shared_ptr<const ast::File> tree;
  };

  const Entry* find(const std::string& bytes, uint32_t file) const;
  // Forgets all earlier entries when it has grown large.
  void add(std::string bytes, uint32_t file, Entry entry);

 private:
  std::unordered_map<std::string, std::map<uint32_t, Entry>> entries_;
  size_t text_size_ = 0;
};

}  // namespace bhv::sema
