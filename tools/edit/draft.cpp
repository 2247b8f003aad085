#include "tools/edit/draft.h"

#include <algorithm>
#include <numeric>

#include "tools/edit/tidying.h"

namespace bhv::edit {
namespace {

ptrdiff_t count_damaged(const Document& document) {
  return std::ranges::count_if(document.entries(),
                               [](const outline::Entry& each) { return each.head->is_damaged; });
}

}  // namespace

const outline::Head* Draft::find(std::string_view name) const {
  const outline::Head* found = project_.find(document_.path(), name).head;
  return found != nullptr ? found : outline::builtin_head(name);
}

Path Draft::path_to(const std::string& id) {
  const outline::Entry* entry = document_.find(id);
  if (entry != nullptr && !outlines_.contains(entry))
    outlines_.emplace(entry, project_.outline(document_, *entry));
  Path path = entry != nullptr ? outlines_.at(entry).path_to(id) : Path();
  if (path.empty()) throw Refusal("that is no longer there");
  return path;
}

Path Draft::sound_path_to(const std::string& id) {
  Path path = path_to(id);
  if (document_.find(id)->head->is_damaged)
    throw Refusal("this has a syntax error; mend that in the code first");
  return path;
}

Draft::Result Draft::finish() const {
  if (!document_.is_text()) throw Refusal("this file is not valid UTF-8; save it as UTF-8 first");
  std::vector<size_t> order(edits_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](size_t index) { return std::pair(edits_[index].span.begin, edits_[index].span.end); });
  std::vector<Edit> edits;
  std::vector<Span> changed;  // in the new text
  std::optional<uint32_t> selected;
  uint32_t done = 0;
  uint32_t shift = 0;
  for (const size_t index : order) {
    Edit& edit = edits.emplace_back(edits_[index]);
    edit.span = {std::max(edit.span.begin, done), std::max(edit.span.end, done)};
    done = edit.span.end;
    changed.push_back({edit.span.begin + shift, edit.span.begin + shift + uint32_t(edit.text.size())});
    if (selection_ && selection_->first == index)
      selected = changed.back().begin + uint32_t(selection_->second);
    shift = changed.back().end - edit.span.end;
  }

  Result result{document_};
  Document& after = result.document;
  after.apply(edits);
  if (count_damaged(after) > count_damaged(document_) || (after.is_truncated() && !document_.is_truncated()))
    throw Refusal("that would be a syntax error: " + after.last_syntax_error());
  if (const outline::Entry* entry = selected ? after.entry_at(*selected) : nullptr) {
    const Node declaration = project_.outline(after, *entry);
    const Path path = declaration.path_to(Span{*selected, *selected + 1});
    const auto begins_there = [&](const Node* node) {
      return node->span.begin == *selected && !node->label.empty();
    };
    const auto outermost = std::ranges::find_if(path, begins_there);
    result.selected = (outermost != path.end() ? *outermost : path.back())->id;
  }
  tidy(document_, after, changed);
  return result;
}

}  // namespace bhv::edit
