// Checks task lists, and the personalities and scripts that choose among them.
#pragma once

#include <array>
#include <optional>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ActivityChecker;
class ExpressionChecker;
class StatementChecker;

class TaskChecker : CheckerBase {
 public:
  TaskChecker(Context& context, NameLookup& names, TypeRules& type_rules, ExpressionChecker& expressions,
              StatementChecker& statements, ActivityChecker& activities)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        expressions_(expressions),
        statements_(statements),
        activities_(activities) {}

  TaskList& new_task_list(SourceRange range);
  void check_task_list(TaskList& checked, const ast::TaskList& syntax);
  void check_personality(Personality& personality, const ast::Personality& syntax);
  void check_script(Script& script, const ast::Script& syntax);

 private:
  using Levels = std::array<std::optional<size_t>, 2>;

  Task task(const ast::Task& syntax);
  std::optional<uint32_t> hundredths(const ast::Word& percent);
  const TaskList* entry_list(const ast::EntryList& syntax, SourceRange head);
  Personality::Axis axis(const ast::Personality::Axis& syntax);
  std::optional<Levels> entry_levels(const ast::Personality::Entry& entry, const ast::Personality& syntax);
  std::optional<uint32_t> script_member(const ast::QualifiedName& written, const Symbol& network);

  NameLookup& names_;
  TypeRules& type_rules_;
  ExpressionChecker& expressions_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
};

}  // namespace bhv::sema
