#include "tools/graph/describe.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/walker.h"
#include "tools/format/quoting.h"

namespace bhv::graph {
namespace {

namespace act = sema::activity;

constexpr size_t kLongestQuote = 160;
constexpr size_t kShortActivity = 36;

std::string picture_behind(Subject subject, const sema::Activity& activity) {
  if (const auto* call = std::get_if<act::Call>(&activity.node)) {
    const auto* behavior = std::get_if<const sema::Behavior*>(&call->callee);
    return behavior != nullptr ? id_of(subject, **behavior) : "";
  }
  if (const auto* tasks = std::get_if<act::Tasks>(&activity.node))
    return tasks->list->name.empty() ? "" : id_of(subject, *tasks->list);
  const std::vector<const sema::Activity*> parts = sema::child_activities(activity);
  return parts.size() == 1 ? picture_behind(subject, *parts[0]) : "";
}

// Of an activity that chooses or repeats: where its head ends, and the words before each of its parts.
struct Control {
  uint32_t head_end;
  std::vector<std::string> labels;
};

std::optional<Control> control_of(Subject subject, const sema::Activity& activity) {
  if (const auto* choice = std::get_if<act::If>(&activity.node))
    return Control{choice->condition->range.end, {"", "else "}};
  if (const auto* each = std::get_if<act::For>(&activity.node))
    return Control{(each->to ? each->to : each->source)->range.end, {""}};
  if (std::holds_alternative<act::Try>(activity.node))
    return Control{activity.range.begin + uint32_t(std::string_view("try").size()), {"", "catch "}};
  if (std::holds_alternative<act::Spread>(activity.node))
    return Control{activity.range.begin + uint32_t(subject.sources.text(activity.range).find('{')), {""}};
  const auto* match = std::get_if<act::Match>(&activity.node);
  if (match == nullptr) return std::nullopt;
  Control control{match->subject->range.end, {}};
  for (const sema::Arm<sema::ActivityPtr>& arm : match->arms)
    control.labels.push_back(quoted(subject, arm.pattern.range) + ": ");
  return control;
}

// The block or list that `loop`, `for` and the like stand around, if any.
const sema::Activity* core_of(Subject subject, const sema::Activity& activity) {
  if (std::holds_alternative<act::Combine>(activity.node) || control_of(subject, activity)) return &activity;
  if (const auto* tasks = std::get_if<act::Tasks>(&activity.node))
    return tasks->list->name.empty() ? &activity : nullptr;
  const std::vector<const sema::Activity*> parts = sema::child_activities(activity);
  return parts.size() == 1 && !std::holds_alternative<act::Call>(activity.node) ? core_of(subject, *parts[0])
                                                                                : nullptr;
}

std::string share_of(Subject subject, const sema::TaskList& list, const sema::Task& task) {
  if (task.weight) return "weight " + quoted(subject, task.weight->range);
  if (list.tasks.size() == 1) return "";
  return fmt::format("{:g}%", task.hundredths / 100.0);
}

}  // namespace

std::string id_of(Subject subject, const sema::Declaration& declaration) {
  return fmt::format(
      "{}/{}{}", sort_of(declaration), declaration.name,
      declaration.is_private ? "@" + subject.sources.file(declaration.range.file).portable_name : "");
}

std::string id_of(Subject subject, const sema::Variant& variant) {
  std::string values;
  for (const sema::DescriptorValue& value : variant.when)
    values.append(values.empty() ? "" : "+").append(sema::display_name(value));
  return id_of(subject, *variant.behavior) + "/" + (values.empty() ? "default" : values);
}

std::string quoted(Subject subject, SourceRange range) {
  return format::one_line(subject.sources.text(range), kLongestQuote);
}

std::string quoted(Subject subject, const sema::Block& block) {
  std::string text;
  for (const sema::Stmt& statement : block) {
    if (text.size() > kLongestQuote) return text + "; ...";
    text.append(text.empty() ? "" : "; ").append(quoted(subject, statement.range));
  }
  return text;
}

void add_activity(Subject subject, const sema::Activity& activity, Row first, std::vector<Row>& rows) {
  const std::string whole = quoted(subject, activity.range);
  const sema::Activity* core = whole.size() > kShortActivity ? core_of(subject, activity) : nullptr;
  if (!first.source) {
    first.element_id = activity.id;
    first.source = activity.range;
  }
  if (core == nullptr) {
    first.text += whole;
    first.opens = picture_behind(subject, activity);
    rows.push_back(std::move(first));
    return;
  }
  // The first row is the activity without what stands in the braces: `loop sequence for 3s`.
  const std::string_view text = subject.sources.text(activity.range);
  const size_t start = core->range.begin - activity.range.begin;
  const std::optional<Control> control = control_of(subject, *core);
  const size_t keyword_end = control ? text.find_first_not_of(')', control->head_end - activity.range.begin)
                                     : text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", start);
  if (keyword_end == start) first.text += "sequence";  // several parts in the braces of a branch
  first.text += format::one_line(
      std::string(text.substr(0, keyword_end)).append(text.substr(core->range.end - activity.range.begin)),
      kLongestQuote);
  rows.push_back(first);
  if (const auto* tasks = std::get_if<act::Tasks>(&core->node)) {
    for (Row& row : rows_of(subject, *tasks->list, first.id)) {
      if (!row.mark.empty()) row.text = std::exchange(row.mark, "") + " " + row.text;
      row.depth += first.depth + 1;
      rows.push_back(std::move(row));
    }
    return;
  }
  size_t number = 0;
  for (const sema::Activity* part : sema::child_activities(*core)) {
    Row row{{fmt::format("{}/{}", first.id, ++number)}};
    row.depth = first.depth + 1;
    if (control) row.text = control->labels[number - 1];
    add_activity(subject, *part, std::move(row), rows);
  }
}

std::vector<Row> rows_of(Subject subject, const sema::TaskList& list, const std::string& owner) {
  std::vector<Row> rows;
  if (!list.name.empty())
    rows.push_back(
        {{owner + "/list", list.id, list.range, id_of(subject, list)}, Row::Kind::Strong, "", list.name});
  if (!list.procedural.empty()) {
    rows.push_back({{owner + "/statements", list.procedural[0].id, list.procedural[0].range},
                    Row::Kind::Faint,
                    "",
                    quoted(subject, list.procedural)});
  }
  size_t number = 0;
  for (const sema::Task& task : list.tasks) {
    Row row{{fmt::format("{}/task/{}", owner, ++number), task.id, task.range},
            Row::Kind::Plain,
            share_of(subject, list, task)};
    const auto* timed = std::get_if<act::Timed>(&task.activity->node);
    if (task.gives_way && (timed == nullptr || timed->limit != sema::TimeLimit::For))
      row.text = "interruptible ";
    add_activity(subject, *task.activity, std::move(row), rows);
  }
  if (rows.empty()) rows.push_back({{owner + "/empty"}, Row::Kind::Faint, "", "nothing"});
  return rows;
}

}  // namespace bhv::graph
