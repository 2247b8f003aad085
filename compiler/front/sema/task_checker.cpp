#include "compiler/front/sema/task_checker.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/naming.h"
#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/statement_checker.h"

namespace bhv::sema {
namespace {

constexpr uint32_t kWhole = 10'000;  // 100%, in hundredths

std::string spell_percent(uint64_t hundredths) {
  if (hundredths % 100 == 0) return fmt::format("{}%", hundredths / 100);
  return hundredths % 10 == 0 ? fmt::format("{}.{}%", hundredths / 100, hundredths % 100 / 10)
                              : fmt::format("{}.{:02}%", hundredths / 100, hundredths % 100);
}

// The single task of an entry, unless it is `interruptible`.
const ast::Expr* plain_task(const ast::EntryList& syntax) {
  const auto* task = std::get_if<ast::Task>(&syntax);
  return task != nullptr && !task->is_interruptible ? &without_parentheses(task->activity) : nullptr;
}

}  // namespace

TaskList& TaskChecker::new_task_list(SourceRange range) {
  std::deque<TaskList>& lists = enclosing().instance_call || enclosing().is_discarded
                                    ? program().instances.task_lists
                                    : program().task_lists;
  TaskList& added = lists.emplace_back();
  added.kind = DeclarationKind::TaskList;
  added.range = range;
  added.index = uint32_t(lists.size() - 1);
  return added;
}

void TaskChecker::check_task_list(TaskList& checked, const ast::TaskList& syntax) {
  const Scope scope(scopes());
  bool is_sum_known = true;
  for (const ast::Stmt& procedural : syntax.statements) {
    if (procedural.kind == ast::Stmt::Kind::Evaluate &&
        activities_.is_activity(without_parentheses(*procedural.first))) {
      error(Code::ActivityAsStatement, procedural.range, "{} is an activity, so as a task it needs a share",
            quoted(procedural.range))
          .with_help("put a percentage such as `100%` before it, or a `weight`");
      is_sum_known = false;
    } else {
      statements_.add_statement(checked.procedural, procedural);
    }
  }
  uint64_t sum = 0;
  bool is_mixed = false;
  for (const ast::Task& written : syntax.tasks) {
    Task& added = checked.tasks.emplace_back(task(written));
    if (!is_mixed && bool(written.weight) != bool(syntax.tasks[0].weight)) {
      error(Code::MixedWeights, written.range, "a list has either percentages or weights, not both")
          .note(syntax.tasks[0].range, "its first task is here");
      is_mixed = true;
    }
    if (written.weight) added.weight = expressions_.value(*written.weight, TypeKind::Float);
    const std::optional<uint32_t> share = written.weight ? std::nullopt : hundredths(written.percent);
    is_sum_known &= share.has_value();
    added.hundredths = share.value_or(0);
    sum += added.hundredths;
  }
  if (is_sum_known && !syntax.tasks.empty() && sum != kWhole) {
    error(Code::PercentSum, checked.range, "these tasks add up to {}, not 100%", spell_percent(sum))
        .with_help(sum < kWhole ? fmt::format("add {}", spell_percent(kWhole - sum))
                                : fmt::format("take away {}", spell_percent(sum - kWhole)));
  }
}

Task TaskChecker::task(const ast::Task& syntax) {
  Task result{.range = syntax.range, .activity = activities_.activity(syntax.activity)};
  const auto* call = std::get_if<activity::Call>(&result.activity->node);
  const Action* const* action = call != nullptr ? std::get_if<const Action*>(&call->callee) : nullptr;
  if (action != nullptr && (*action)->time_limit) {
    const SourceRange range = result.activity->range;
    ExprPtr limit = make(range, type(TypeKind::Duration), expr::Value{{*(*action)->time_limit}});
    result.activity = std::make_unique<Activity>(
        Activity{range, activity::Timed{TimeLimit::For, std::move(result.activity), std::move(limit)}});
  }
  const auto* timed = std::get_if<activity::Timed>(&result.activity->node);
  result.gives_way = syntax.is_interruptible || (timed != nullptr && timed->limit == TimeLimit::For);
  return result;
}

// Read from the digits, since a float cannot hold 33.33 exactly.
std::optional<uint32_t> TaskChecker::hundredths(const ast::Word& percent) {
  std::string digits = percent.text;
  const size_t point = digits.find('.');
  const size_t decimals = point == std::string::npos ? 0 : digits.size() - point - 1;
  if (decimals <= 2) {
    std::erase(digits, '.');
    digits.append(2 - decimals, '0');
    uint32_t share = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, failure] = std::from_chars(digits.data(), end, share);
    if (failure == std::errc() && stop == end) return share;
  }
  error(Code::InvalidLiteral, percent.range,
        "a percentage is a plain number from 0 to 100, with up to two decimals");
  return std::nullopt;
}

const TaskList* TaskChecker::entry_list(const ast::EntryList& syntax, SourceRange head) {
  const ast::Expr* plain = plain_task(syntax);
  const Symbol* named =
      plain != nullptr && plain->kind == ast::Expr::Kind::Name ? names_.find_unhidden(plain->word) : nullptr;
  if (named != nullptr && named->is(DeclarationKind::TaskList)) {
    names_.mention(plain->word, named);
    call_graph().add_call(call_graph().manage_tasks(), *named->declaration, std::nullopt);
    return &named->as<TaskList>();
  }
  TaskList& checked = new_task_list(head);
  call_graph().add_call(call_graph().manage_tasks(), checked, std::nullopt);
  const Scope scope(scopes());
  enclosing().caller = &checked;
  if (const auto* braced = std::get_if<ast::TaskList>(&syntax)) {
    check_task_list(checked, *braced);
  } else if (plain != nullptr && plain->kind == ast::Expr::Kind::None) {
    error(Code::TypeMismatch, plain->range, "only an entry of a script can be `none`")
        .with_help("for a list with no task, write `{}`");
  } else {
    checked.tasks.emplace_back(task(std::get<ast::Task>(syntax))).hundredths = kWhole;
  }
  return &checked;
}

// ---- Personalities

Personality::Axis TaskChecker::axis(const ast::Personality::Axis& syntax) {
  Personality::Axis result;
  if (const Symbol* symbol = names_.resolve(syntax.name, DeclarationKind::Variable)) {
    result.variable = &symbol->as<Variable>();
    if (!is_number(result.variable->type))
      type_rules_.mismatch(Expr{syntax.name.range, result.variable->type, {}}, "an `int` or a `float`");
  }
  if (!syntax.from) return result;
  const std::optional<Constant> from = expressions_.constant(*syntax.from, type(TypeKind::Float));
  const std::optional<Constant> to = expressions_.constant(*syntax.to, type(TypeKind::Float));
  if (!from || !to) return result;
  result.medium_from = value_of<float>(*from);
  result.high_from = value_of<float>(*to);
  const bool is_ordered = result.medium_from <= result.high_from;
  if (!is_ordered) {
    error(Code::InvalidValue, {syntax.from->range.file, syntax.from->range.begin, syntax.to->range.end},
          "a medium band goes from its lower end to its upper end");
  }
  return result;
}

void TaskChecker::check_personality(Personality& personality, const ast::Personality& syntax) {
  bool are_axes_sound = syntax.axes.size() == 2;
  if (!are_axes_sound)
    error(Code::ArgumentCount, personality.range, "a personality has 2 axes, not {}", syntax.axes.size());
  Seen seen;
  for (size_t i = 0; i < syntax.axes.size(); ++i) {
    const Personality::Axis checked = axis(syntax.axes[i]);
    are_axes_sound &=
        names_.is_first(seen, syntax.axes[i].name, "this personality") && checked.variable != nullptr;
    if (i < 2) personality.axes[i] = checked;
  }

  std::array<std::array<bool, 3>, 3> is_covered{};
  bool is_coverage_known = are_axes_sound;
  for (const ast::Personality::Entry& entry : syntax.entries) {
    const auto number = uint32_t(personality.entries.size());
    personality.entries.push_back({entry.head, entry_list(entry.list, entry.head)});
    if (!are_axes_sound) continue;
    const auto levels = entry_levels(entry, syntax);
    is_coverage_known &= levels.has_value();
    for (size_t cell = 0; levels && cell < 9; ++cell) {
      const size_t row = cell / 3;
      const size_t column = cell % 3;
      if (is_covered[row][column] || (*levels)[0].value_or(row) != row ||
          (*levels)[1].value_or(column) != column)
        continue;
      is_covered[row][column] = true;
      personality.cells[row][column] = number;
    }
  }

  std::vector<std::string> missing;
  for (size_t cell = 0; is_coverage_known && cell < 9; ++cell) {
    if (is_covered[cell / 3][cell % 3]) continue;
    missing.push_back(fmt::format("`{} {}, {} {}`", syntax.axes[0].name.text, kLevelNames[cell / 3],
                                  syntax.axes[1].name.text, kLevelNames[cell % 3]));
  }
  if (missing.empty()) return;
  error(Code::MissingCell, personality.range, "{} leaves {} of its 9 cells without an entry",
        quote(personality.name), missing.size())
      .note(fmt::format("nothing covers {}", join_words(missing, "or")))
      .with_help("add the entries, or end with `else: ...`");
}

// For each of the two axes, the level that the entry names, if any.
std::optional<TaskChecker::Levels> TaskChecker::entry_levels(const ast::Personality::Entry& entry,
                                                             const ast::Personality& syntax) {
  Levels levels;
  Seen seen;
  for (const ast::Personality::Level& level : entry.levels) {
    const std::string& first = syntax.axes[0].name.text;
    const std::string& second = syntax.axes[1].name.text;
    if (level.axis.text != first && level.axis.text != second) {
      Diagnostic& diagnostic = error(Code::UnknownName, level.axis.range,
                                     "{} is not an axis of this personality", quote(level.axis.text));
      names_.suggest(diagnostic.note(fmt::format("its axes are {} and {}", quote(first), quote(second))),
                     level.axis, [&](NearestWord& nearest) {
                       nearest.consider(first);
                       nearest.consider(second);
                     });
      return std::nullopt;
    }
    names_.mention(level.axis, names_.find_unhidden(level.axis));
    if (!names_.is_first(seen, level.axis, "this entry")) return std::nullopt;
    levels[level.axis.text == first ? 0 : 1] =
        size_t(std::ranges::find(kLevelNames, level.band.text) - kLevelNames.begin());
  }
  return levels;
}

// ---- Scripts

void TaskChecker::check_script(Script& script, const ast::Script& syntax) {
  Symbol* network = names_.resolve(syntax.network, DeclarationKind::Network);
  // Without it, no bare name in the entries can be judged.
  if (network == nullptr) return;
  script.network = &network->as<Network>();
  enclosing().script_network = network;
  const std::vector<Node>& nodes = script.network->nodes;
  std::map<std::optional<uint32_t>, SourceRange> seen;  // empty for `all`
  for (const ast::Script::Entry& entry : syntax.entries) {
    const ast::Expr* plain = plain_task(entry.list);
    const bool is_none = plain != nullptr && plain->kind == ast::Expr::Kind::None;
    Script::Entry checked{.head = entry.head, .list = is_none ? nullptr : entry_list(entry.list, entry.head)};
    for (const ast::QualifiedName& written : entry.nodes) {
      const bool is_all = written.first.text == "all" && !written.second.is_written();
      const std::optional<uint32_t> member = is_all ? std::nullopt : script_member(written, *network);
      if (!is_all && !member) continue;
      if (const auto [first, is_new] = seen.try_emplace(member, written.range); !is_new) {
        error(Code::Duplicate, written.range, "this script has two entries for {}", quoted(written.range))
            .note(first->second, "the first is here");
      } else if (member && *member < nodes.size()) {
        checked.nodes.push_back(&nodes[*member]);
      } else if (member) {
        checked.tags.push_back(*member - uint32_t(nodes.size()));
      } else if (script.is_target_script) {
        error(Code::Misplaced, written.range, "only a parent script has an `all` list");
      } else {
        script.all = checked.list;
      }
    }
    if (!checked.nodes.empty() || !checked.tags.empty()) script.entries.push_back(std::move(checked));
  }
}

// A node or a tag.
std::optional<uint32_t> TaskChecker::script_member(const ast::QualifiedName& written, const Symbol& network) {
  const bool is_bare = !written.second.is_written();
  const Symbol* owner = is_bare ? names_.find_value(written.first).symbol
                                : names_.resolve(written.first, DeclarationKind::Network);
  if (is_bare && (owner == nullptr || !owner->is(DeclarationKind::Network) ||
                  !owner->members.contains(written.first.text) || network.is_incomplete))
    owner = &network;
  const std::optional<uint32_t> found =
      owner != nullptr ? names_.resolve_member(*owner, is_bare ? written.first : written.second)
                       : std::nullopt;
  if (!found || owner == &network) return found;
  error(Code::WrongNetwork, written.range, "{} is a node of {}, but this script is on {}",
        quoted(written.range), quote(owner->name()), quote(network.name()));
  return std::nullopt;
}

}  // namespace bhv::sema
