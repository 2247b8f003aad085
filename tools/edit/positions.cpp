#include "tools/edit/positions.h"

#include <fmt/core.h>

#include <charconv>

#include "tools/format/saved_form.h"

namespace bhv::edit {

Positions::Positions(const Project& project, const std::string& path)
    : document_(project.document_or_new(path + std::string(kLayoutEnding))) {
  const std::string_view text = document_.text();
  for (uint32_t at = 0; at < text.size(); at = outline::line_end(text, at) + 1)
    read(outline::Span{at, outline::line_end(text, at)}.in(text));
  as_read_ = positions_;
}

// Any other line, such as the mark of a merge conflict, is passed over.
void Positions::read(std::string_view line) {
  std::array<int, 2> position{};
  for (const size_t axis : {1U, 0U}) {
    const size_t space = line.rfind(' ');
    if (space == std::string_view::npos) return;
    const auto [end, error] =
        std::from_chars(line.data() + space + 1, line.data() + line.size(), position[axis]);
    if (error != std::errc() || end != line.data() + line.size()) return;
    line = line.substr(0, space);
  }
  if (line.find('\n') == std::string_view::npos) positions_[std::string(line)] = position;
}

std::map<std::string, std::array<int, 2>> Positions::of(const std::string& behavior) const {
  std::map<std::string, std::array<int, 2>> found;
  for (const auto& [key, position] : positions_) {
    if (key.starts_with(behavior + "/")) found[key.substr(behavior.size() + 1)] = position;
  }
  return found;
}

void Positions::set(const std::string& behavior, const std::map<std::string, std::string>& positions) {
  if (positions.empty())
    std::erase_if(positions_, [&](const auto& each) { return each.first.starts_with(behavior + "/"); });
  for (const auto& [state, position] : positions) read(fmt::format("{}/{} {}", behavior, state, position));
}

void Positions::rename(const std::string& behavior, const std::string& state, const std::string& name) {
  const auto old = positions_.extract(behavior + "/" + state);
  if (!old.empty() && !name.empty()) positions_[behavior + "/" + name] = old.mapped();
}

void Positions::rename_behavior(const std::string& old_name, const std::string& name) {
  const std::string prefix = "behavior " + old_name;
  for (const auto& [key, position] : as_read_) {
    if (!key.starts_with(prefix + "/") && !key.starts_with(prefix + " as ")) continue;
    positions_.erase(key);
    positions_["behavior " + name + key.substr(prefix.size())] = position;
  }
}

Document Positions::finish() const {
  Document changed = document_;
  if (positions_ == as_read_) return changed;
  std::string text;
  for (const auto& [key, position] : positions_)
    text += fmt::format("{} {} {}\n", key, position[0], position[1]);
  changed.set_bytes(text.empty() ? "" : format::saved_like(document_.bytes(), text));
  return changed;
}

}  // namespace bhv::edit
