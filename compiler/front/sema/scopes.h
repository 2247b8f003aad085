// The locals that are in scope, and the constructs that enclose the code that is being checked.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/front/sema/symbols.h"

namespace bhv::sema {

class Damage;

// Who runs the code: an agent, the body of a test, or an agent inside a stub or a `with` block.
enum class Runner { Agent, Test, AgentInTest };

// What encloses the code. A change to it lasts until the end of the innermost Scope.
struct Enclosing {
  Runner runner = Runner::Agent;
  const Declaration* caller = nullptr;  // the node in the call graph; null for code that nothing can call
  const Function* function = nullptr;
  const Symbol* defined = nullptr;    // the function or behavior, for `base`
  uint32_t choice = 0;                // the definition, in its Symbol::choices
  const Function* stubbed = nullptr;  // the function whose stub this is
  const ast::Test* test = nullptr;
  Symbol* script_network = nullptr;   // its nodes need no prefix
  MessagePattern* pattern = nullptr;  // where `sender` comes from
  bool* uses_time = nullptr;          // where `time_in_state` is noted; null if there is no current state
  Damage* damage = nullptr;           // null unless the declaration has a syntax error
  std::optional<SourceRange> instance_call;  // in an instance, the call for which it is made
  bool is_discarded = false;                 // the code is checked, but does not become part of the program
  bool may_lack_locals = false;              // so an unknown name is no error
  bool is_in_loop = false;
  bool is_in_list = false;
  bool needs_constant = false;
};

class Scopes {
 public:
  Enclosing& enclosing() { return enclosing_; }

  // Adds the local to the innermost scope.
  void bind(const Local* local);
  // These give null if there is no such local.
  const Local* find(std::string_view name) const;
  const Local* find_in_innermost(std::string_view name) const;
  // From the outermost to the innermost, with those that an inner one hides.
  std::span<const Local* const> locals() const { return locals_; }

 private:
  friend class Scope;

  const Local* find_from(std::string_view name, size_t first) const;

  Enclosing enclosing_;
  std::vector<const Local*> locals_;
  size_t innermost_start_ = 0;                                         // an index in locals_
  std::unordered_map<std::string_view, std::vector<size_t>> indices_;  // in locals_, innermost last
};

// Opens a scope. At its end, the locals that were bound in it are removed and Enclosing is restored.
class Scope {
 public:
  explicit Scope(Scopes& scopes);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

 private:
  Scopes& scopes_;
  Enclosing outer_;
  size_t outer_start_;
};

}  // namespace bhv::sema
