#include "compiler/front/sema/scopes.h"

#include <utility>

namespace bhv::sema {

void Scopes::bind(const Local* local) {
  indices_[local->name].push_back(locals_.size());
  locals_.push_back(local);
}

const Local* Scopes::find(std::string_view name) const { return find_from(name, 0); }
const Local* Scopes::find_in_innermost(std::string_view name) const {
  return find_from(name, innermost_start_);
}

const Local* Scopes::find_from(std::string_view name, size_t first) const {
  const auto found = indices_.find(name);
  if (found == indices_.end() || found->second.empty() || found->second.back() < first) return nullptr;
  return locals_[found->second.back()];
}

Scope::Scope(Scopes& scopes)
    : scopes_(scopes),
      outer_(scopes.enclosing_),
      outer_start_(std::exchange(scopes.innermost_start_, scopes.locals_.size())) {}

Scope::~Scope() {
  for (auto& locals = scopes_.locals_; locals.size() > scopes_.innermost_start_; locals.pop_back())
    scopes_.indices_.find(locals.back()->name)->second.pop_back();
  scopes_.innermost_start_ = outer_start_;
  scopes_.enclosing_ = outer_;
}

}  // namespace bhv::sema
