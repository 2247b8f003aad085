#include "compiler/middle/lower/patch_code.h"

#include <algorithm>

#include "compiler/front/model/evaluate.h"
#include "compiler/middle/lower/code.h"

namespace bhv::lower {

const Dependencies& PatchCodeWriter::dependencies(const auto& code) {
  const auto [entry, is_new] = dependencies_.try_emplace(&code);
  if (is_new) entry->second = dependencies_of(code);
  return entry->second;
}

vm::OptionalFunction PatchCodeWriter::function(const Environment* environment,
                                               const std::function<void(Code&)>& write) {
  Code code(lowering_, lowering_.reserve_function(), "patch");
  code.environment = environment;
  write(code);
  code.return_nothing();
  code.store_function();
  lowering_.output.functions[code.number()].is_for_patches = true;
  return code.number() + 1;
}

vm::OptionalFunction PatchCodeWriter::function(const Environment* environment, const Statements& statements) {
  if (statements.empty()) return 0;
  return function(environment, [&](Code& code) {
    for (const sema::Stmt* each : statements) code.statement(*each);
  });
}

vm::Table<uint32_t> PatchCodeWriter::offsets_of(const std::vector<const sema::Local*>& locals,
                                                const Environment* environment) {
  std::set<uint32_t> offsets;
  for (const sema::Local* local : locals) {
    if (const auto offset = environment->offset_of(local)) offsets.insert(*offset);
  }
  return lowering_.output.storage.table(std::vector(offsets.begin(), offsets.end()));
}

// ---- Slots

vm::Slot PatchCodeWriter::define(vm::Slot slot, const sema::Expr& value, const Environment* environment,
                                 Follows follows) {
  const Dependencies& needs = dependencies(value);
  const bool is_timeless = needs.is_timeless;
  slot.follows_definition = follows == Follows::Always || (follows == Follows::IfTimeless && is_timeless);
  if (is_timeless && needs.locals.empty() && !needs.calls_functions) {
    Diagnostics faults;
    if (const auto constant = sema::evaluate(value, faults)) {
      slot.initial = lowering_.tables.stored_words(*constant, *value.type);
      return slot;
    }
  }
  slot.compute = function(environment, [&](Code& code) {
    code.store(vm::frame_slot(slot.offset), *value.type, code.value(value));
  });
  if (!slot.follows_definition) return slot;
  // An action does not start again only because a function in its arguments was edited.
  slot.formula = patterns_.formula(std::span(needs.texts).first(is_timeless ? needs.texts.size() : 1),
                                   is_timeless ? needs.values : needs.own_values);
  slot.reads = offsets_of(needs.locals, environment);
  return slot;
}

// ---- `enter` and `exit`

std::set<const void*> PatchCodeWriter::changes_of(const sema::Block& block) {
  std::set<const void*> all;
  for (const sema::Stmt& each : block)
    all.insert(dependencies(each).changes.begin(), dependencies(each).changes.end());
  return all;
}

// With the declarations that come before them.
PatchCodeWriter::Statements PatchCodeWriter::statements_that_change(const sema::Block& block,
                                                                    const std::set<const void*>& things) {
  Statements found;
  size_t count = 0;
  for (const sema::Stmt& each : block) {
    const bool changes_one = std::ranges::any_of(dependencies(each).changes,
                                                 [&](const void* thing) { return things.contains(thing); });
    if (changes_one || std::holds_alternative<sema::stmt::Declare>(each.node)) found.push_back(&each);
    if (changes_one) count = found.size();
  }
  found.resize(count);
  return found;
}

uint32_t PatchCodeWriter::pattern_of(const sema::Block& block) {
  std::vector<SourceRange> texts;
  std::string values;
  for (const sema::Stmt& each : block) {
    texts.insert(texts.end(), dependencies(each).texts.begin(), dependencies(each).texts.end());
    values += dependencies(each).values;
  }
  return patterns_.formula(texts, values);
}

vm::Table<vm::Hooks> PatchCodeWriter::hooks(const sema::Block& enter, const sema::Block& exit,
                                            const Environment* environment) {
  if (enter.empty() && exit.empty()) return {};
  Statements whole_exit;
  std::vector<const sema::Local*> locals;
  for (const sema::Stmt& each : exit) {
    whole_exit.push_back(&each);
    locals.insert(locals.end(), dependencies(each).locals.begin(), dependencies(each).locals.end());
  }
  vm::Hooks hooks{function(environment, whole_exit), offsets_of(locals, environment), pattern_of(enter),
                  pattern_of(exit)};
  hooks.take = function(environment, statements_that_change(enter, changes_of(exit)));
  const Statements giving_back = statements_that_change(exit, changes_of(enter));
  hooks.give_back = giving_back == whole_exit ? hooks.exit : function(environment, giving_back);
  return lowering_.output.storage.table(std::vector{hooks});
}

}  // namespace bhv::lower
