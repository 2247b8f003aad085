#include "compiler/front/sema/parse_cache.h"

namespace bhv::sema {
namespace {

// A tree takes many times the size of its text.
constexpr size_t kMostText = size_t{4} << 20;

}  // namespace

const ParseCache::Entry* ParseCache::find(const std::string& bytes, uint32_t file) const {
  const auto trees = entries_.find(bytes);
  if (trees == entries_.end()) return nullptr;
  const auto found = trees->second.find(file);
  return found != trees->second.end() ? &found->second : nullptr;
}

void ParseCache::add(std::string bytes, uint32_t file, Entry entry) {
  if (text_size_ > kMostText) *this = {};
  text_size_ += entry.text.size();
  entries_[std::move(bytes)].emplace(file, std::move(entry));
}

}  // namespace bhv::sema
