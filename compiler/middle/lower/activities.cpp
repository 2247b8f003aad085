#include <algorithm>
#include <stdexcept>

#include "compiler/front/model/naming.h"
#include "compiler/middle/lower/activity_writer.h"
#include "compiler/middle/lower/timers.h"
#include "compiler/middle/lower/walks.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;
using ir::Type;

struct Argument {
  const sema::Type* type;
  Value value;
};

std::vector<Argument> evaluate_arguments(Code& code, const Node& call) {
  const std::vector<sema::CallArgument>& given = call.source<act::Call>().arguments;
  std::vector<Argument> arguments(given.size());
  for (const size_t index : sema::evaluation_order(given)) {
    if (const auto* each = std::get_if<sema::ExprPtr>(&given[index]))
      arguments[index] = {(*each)->type, code.value(**each)};
  }
  std::erase_if(arguments, [](const Argument& each) { return each.type == nullptr; });
  return arguments;
}

void store_arguments(Code& code, const std::vector<Argument>& arguments, uint32_t offset) {
  for (const Argument& argument : arguments) {
    code.store(vm::frame_slot(offset), *argument.type, argument.value);
    offset += size_of(*argument.type);
  }
}

// `type` may be null.
void clear_slot(Code& code, uint32_t offset, const sema::Type* type) {
  if (type != nullptr) code.store(vm::frame_slot(offset), *type, code.constant_value({}, *type));
}

// Waiting would make the part of a `priority` take over, although it may be about to fail.
void branch_if_not_taken_over(Code& code, const Node& node, Label yes) {
  for (const Node* higher = node.contender; higher != nullptr; higher = higher->contender) {
    const std::vector<Node*>& branches = higher->priority->branches;
    for (auto lower = std::ranges::find(branches, higher) + 1; lower != branches.end(); ++lower) {
      const Label next = code.label();
      require_running(code, **lower, next);
      code.jump(yes);
      code.place(next);
    }
  }
}

uint32_t function_of(Lowering& lowering, const Unit& unit) {
  return lowering.function(Purpose::Tick, &unit, unit.name, [&unit](Code& code) {
    ActivityWriter(code, true, code.lowering.has_events).tick_function(*unit.root, unit.first_call);
  });
}

}  // namespace

void ActivityWriter::root(const Node& root, const Exits& exits, std::optional<Label> finished) {
  // How many flags there are is known only after the rest is written.
  const Label entry = code_.label();
  root_start_ = code_.label();
  code_.jump(entry);
  code_.place(root_start_);
  tick(*root.parts[0], exits);
  for (const Node* end : std::span(root.parts).subspan(1))
    resume_labels_[end] = finished.value_or(root_start_);
  code_.place(entry);
  clear_flags();
  code_.hint(ir::Hint::Resumption);
  resume_parts(root, root_start_);
}

void ActivityWriter::resume_again(const Node& root) {
  clear_flags();
  resume_parts(root, root_start_);
}

void ActivityWriter::tick_function(const Node& branch, SourceRange origin) {
  code_.set_results({Type::Int});
  code_.set_origin(origin);
  code_.emit(Op::Burn, {});
  const Label ends[] = {code_.label(), code_.label(), code_.label()};
  root(branch, {ends[BHV_RUNNING], ends[BHV_SUCCESS], ends[BHV_FAILURE]}, std::nullopt);
  for (uint32_t answer = 0; answer < 3; ++answer) {
    code_.place(ends[answer]);
    code_.emit(Op::Return, {Value{code_.integer(answer)}});
  }
}

void ActivityWriter::clear_flags() {
  for (const Reg word : flag_words_) code_.emit(Op::Const64, {word, 0U, 0U});
}

ActivityWriter::TurnFlag ActivityWriter::new_turn_flag() {
  if (flag_count_ % 64 == 0) flag_words_.push_back(code_.reg(Type::Long));
  return {flag_words_.back(), flag_count_++ % 64};
}

// ---- Resuming

Label ActivityWriter::resume_label(const Node& node) {
  const auto [entry, is_new] = resume_labels_.try_emplace(&node);
  if (is_new) entry->second = code_.label();
  return entry->second;
}

bool ActivityWriter::has_work_each_tick(const Node& node) const {
  if (node.shape == Shape::Task) return yielding_tasks_.contains(&node);
  return node.shape == Shape::While || node.shape == Shape::Manager || !node.timers.empty() ||
         !node.due_times.empty() || node.has_rules_each_tick();
}

void ActivityWriter::collect_resumptions(const Node& node, std::vector<Case>& cases) {
  if (!node.can_wait) return;
  if (node.shape == Shape::Behavior && passes_.is_enabled()) return collect_behavior_resumptions(node, cases);
  if (node.parts.empty() || has_work_each_tick(node))
    return cases.push_back({node.first_point, node.end_point, resume_label(node)});
  for (const Node* part : node.parts) collect_resumptions(*part, cases);
}

void ActivityWriter::resume_parts(const Node& node, std::optional<Label> otherwise) {
  std::vector<Case> cases;
  for (const Node* part : node.parts) collect_resumptions(*part, cases);
  // The tag is known to be in the node, so its last case can serve as the default.
  code_.dispatch(Op::SwitchTag, node.tag, cases, otherwise ? *otherwise : cases.back().target);
}

void ActivityWriter::wait_at(const Node& node) { code_.emit(Op::SetTag, {node.tag, node.first_point}); }

// ---- The activities. Each leaves the builder after a jump.

void ActivityWriter::tick(const Node& node, const Exits& exits) {
  const Environment* outer = std::exchange(code_.environment, node.environment);
  std::optional<OriginScope> origin;
  if (node.activity != nullptr) origin.emplace(code_, node.activity->range);
  // A variant has no activity of its own, and the reason of its call.
  const sema::Type* wanted = reason_;
  if (node.activity != nullptr) reason_ = node.activity->outcome.reason;
  if (wanted == nullptr || wanted == reason_) {
    tick_own(node, exits);
  } else {
    const Label failed = code_.label();
    tick_own(node, {exits.running, exits.success, failed});
    code_.place(failed);
    code_.clear_outcome(wanted);
    code_.jump(exits.failure);
  }
  reason_ = wanted;
  code_.environment = outer;
}

void ActivityWriter::fail_without_reason(Label failure) {
  code_.clear_outcome(reason_);
  code_.jump(failure);
}

void ActivityWriter::tick_own(const Node& node, const Exits& exits) {
  switch (node.shape) {
    case Shape::Action: action(node, exits); break;
    case Shape::Wait:
      code_.emit(Op::StartTimer, {code_.scalar(*node.source<act::Wait>().duration), node.slot()});
      wait_at(node);
      code_.place(resume_label(node));
      code_.emit(Op::IfTimerDue, {node.slot(), exits.success, exits.running});
      break;
    case Shape::Until:
      wait_at(node);
      code_.place(resume_label(node));
      code_.branch(node.activity->id, *node.source<act::Until>().condition, exits.success, exits.running);
      break;
    case Shape::Check:
      code_.branch(node.activity->id, *node.source<act::Check>().condition, exits.success, exits.failure);
      break;
    case Shape::Run:
      code_.block(node.source<act::Run>().body);
      code_.jump(exits.success);
      break;
    case Shape::Serial: serial(node, exits); break;
    case Shape::Parallel: parallel(node, exits); break;
    case Shape::Priority: priority(node, exits); break;
    case Shape::Choice: choice(node, exits); break;
    case Shape::Let: let(node, exits); break;
    case Shape::For: for_loop(node, exits); break;
    case Shape::While: guarded(node, exits); break;
    case Shape::Try: attempt(node, exits); break;
    case Shape::Loop: loop(node, exits); break;
    case Shape::Atomic: atomic(node, exits); break;
    case Shape::Timed: timed(node, exits); break;
    case Shape::Cooldown: cooldown(node, exits); break;
    case Shape::Call: call(node, exits); break;
    case Shape::Shared: shared(node, exits); break;
    case Shape::Behavior: behavior(node, exits); break;
    case Shape::Manager: manager(node, exits); break;
    case Shape::List:
      code_.block(node.as<sema::TaskList>().procedural);
      choose_task(node, exits, nullptr);
      break;
    default: throw std::logic_error("a node that only its parent can tick");
  }
}

// Starting and resuming are two instructions, so that native code can predict each by itself.
void ActivityWriter::action(const Node& node, const Exits& exits) {
  const auto& source = node.as<sema::Action>();
  const sema::Outcome& outcome = source.outcome;
  const OutcomeLayout layout(node);
  const Label succeeded = outcome.result != nullptr ? code_.label() : exits.success;
  const Label failed = outcome.reason != nullptr ? code_.label() : exits.failure;
  const auto act = [&] {
    code_.emit(Op::Act,
               {source.index, node.first_action_slot, node.offset, exits.running, succeeded, failed});
  };
  preempt_for(code_, node);
  store_arguments(code_, evaluate_arguments(code_, node), node.offset);
  clear_slot(code_, layout.result, outcome.result);
  clear_slot(code_, layout.reason, outcome.reason);
  wait_at(node);
  act();
  code_.place(resume_label(node));
  act();
  for (const bool has_failed : {false, true}) {
    if ((has_failed ? outcome.reason : outcome.result) == nullptr) continue;
    code_.place(has_failed ? failed : succeeded);
    code_.take_outcome(source, has_failed, vm::frame_slot(has_failed ? layout.reason : layout.result));
    code_.jump(has_failed ? exits.failure : exits.success);
  }
}

void ActivityWriter::serial(const Node& node, const Exits& exits) {
  const bool is_sequence = node.combinator() == sema::Combinator::Sequence;
  // A save holds all the names of a sequence, also those whose `let` is still to come.
  if (node.owns_environment) {
    for (const auto& [local, offset] : node.environment->slots) clear_slot(code_, offset, local->type);
  }
  for (const Node* part : node.parts) {
    const Label next = code_.label();
    tick(*part, {exits.running, is_sequence ? next : exits.success, is_sequence ? exits.failure : next});
    code_.place(next);
  }
  code_.jump(is_sequence ? exits.success : exits.failure);
}

void ActivityWriter::parallel(const Node& node, const Exits& exits) {
  const bool is_race = node.combinator() == sema::Combinator::Race;
  const Label won = code_.label();
  const Label lost = code_.label();
  for (const Node* branch : node.branches) code_.emit(Op::SetTag, {branch->tag, 0U});
  wait_at(node);
  code_.place(resume_label(node));
  uint32_t position = 0;
  for (const Node* branch : node.branches) {
    const Node& ended = *branch->parts[1];
    const Label start = code_.label();
    const Exits inner{resume_label(ended), code_.label(), code_.label()};
    passes_.enter_part(*branch, position++);
    resume_parts(*branch, start);
    code_.place(start);
    tick(*branch->parts[0], inner);
    code_.place(inner.failure);
    wait_at(ended);
    passes_.exit_part(*branch);
    code_.jump(lost);
    code_.place(inner.success);
    wait_at(ended);
    if (is_race) {
      passes_.exit_part(*branch);
      code_.jump(won);
    }
    code_.place(inner.running);
    passes_.exit_part(*branch);
  }
  if (!is_race) {
    for (const Node* branch : node.branches) {
      const Node& ended = *branch->parts[1];
      const Label next = code_.label();
      code_.dispatch(Op::SwitchTag, branch->tag, {{ended.first_point, ended.end_point, next}}, exits.running);
      code_.place(next);
    }
    passes_.leave_parts(node);
    note_end(code_, node);
  }
  code_.jump(is_race ? exits.running : exits.success);
  for (const auto& [end, exit] : {std::pair(won, exits.success), std::pair(lost, exits.failure)}) {
    code_.place(end);
    passes_.leave_parts(node);
    cancel(code_, node);
    code_.jump(exit);
  }
}

void ActivityWriter::loop(const Node& node, const Exits& exits) {
  const Node& between_rounds = *node.parts[1];
  const Label ended = code_.label();
  const Label round = code_.label();
  const Label waits = code_.label();
  passes_.note_start(node);
  code_.place(round);
  tick(*node.parts[0], {exits.running, ended, ended});
  code_.place(ended);
  wait_at(between_rounds);
  code_.place(waits);
  passes_.wait_for_tick(node);
  code_.jump(exits.running);
  code_.place(resume_label(between_rounds));
  passes_.branch_if_waiting(node, waits, round);
}

void ActivityWriter::atomic(const Node& node, const Exits& exits) {
  const Exits inner{exits.running, code_.label(), code_.label()};
  tick(*node.parts[0], inner);
  const auto hold_result = [&](Label ended, const Node& point, const sema::Type* type, Label result) {
    const Label reports = code_.label();
    code_.place(ended);
    branch_if_not_taken_over(code_, node, result);
    code_.store_outcome(point.slot(), type);
    wait_at(point);
    code_.jump(exits.running);
    code_.place(resume_label(point));
    passes_.branch_if_later_pass(exits.running, reports);
    code_.place(reports);
    code_.load_outcome(point.slot(), type);
    code_.jump(result);
  };
  hold_result(inner.success, *node.parts[1], node.activity->outcome.result, exits.success);
  hold_result(inner.failure, *node.parts[2], node.activity->outcome.reason, exits.failure);
}

void ActivityWriter::timed(const Node& node, const Exits& exits) {
  const auto& source = node.source<act::Timed>();
  const Label result = code_.label();
  const Label start = code_.label();
  code_.emit(Op::StartTimer, {code_.scalar(*source.duration), node.slot()});
  code_.emit(Op::IfTimerDue, {node.slot(), result, start});
  code_.place(start);
  tick(*node.parts[0], exits);
  code_.place(result);
  if (source.limit == sema::TimeLimit::For) {
    code_.jump(exits.success);
  } else {
    fail_without_reason(exits.failure);
  }
  if (!node.can_wait) return;

  const Label time_is_up = code_.label();
  const Label goes_on = code_.label();
  code_.place(resume_label(node));
  code_.emit(Op::IfTimerDue, {node.slot(), time_is_up, goes_on});
  code_.place(goes_on);
  resume_parts(node);
  code_.place(time_is_up);
  cancel(code_, node);
  code_.jump(result);
}

void ActivityWriter::cooldown(const Node& node, const Exits& exits) {
  const Label is_active = code_.label();
  hold_cooldown(code_, node, is_active);
  note_begin(code_, node);
  const Exits inner{exits.running, code_.label(), code_.label()};
  tick(*node.parts[0], inner);
  for (const auto& [end, exit] :
       {std::pair(inner.success, exits.success), std::pair(inner.failure, exits.failure)}) {
    code_.place(end);
    note_end(code_, node);
    start_cooldown(code_, node);
    code_.jump(exit);
  }
  code_.place(is_active);
  fail_without_reason(exits.failure);
}

void ActivityWriter::call(const Node& node, const Exits& exits) {
  const auto variants = std::span(node.parts).first(node.parts.size() - 1);
  code_.place(resume_label(*node.parts.back()));
  const std::vector<Argument> arguments = evaluate_arguments(code_, node);
  for (const Node* part : variants) {
    const bool is_shared = part->shape == Shape::Shared;
    const Node& body = is_shared ? *part->as<Unit>().root->parts[0] : *part;
    const auto& variant = body.as<sema::Variant>();
    const Label next = code_.label();
    for (const sema::DescriptorValue& value : variant.when) code_.require_descriptor(value, next);
    if (variants.size() > 1) {
      code_.trace({vm::TraceKind::Variant, variant.id, variant.range, sema::display_name(variant),
                   variant.when.empty() ? "default" : ""});
    }
    store_arguments(code_, arguments, body.offset + (is_shared ? part->offset : 0));
    tick(*part, exits);
    // The last is the default, which always matches.
    if (part != variants.back()) code_.place(next);
  }
}

void ActivityWriter::shared(const Node& node, const Exits& exits) {
  const Reg answer = code_.reg(Type::Int);
  code_.emit(Op::SetTag, {node.slot(), 0U});
  wait_at(node);
  code_.place(resume_label(node));
  code_.emit(Op::Call, {function_of(code_.lowering, node.as<Unit>()), node.offset, node.first_action_slot,
                        Value(), Value{answer}});
  follow_answer(node, answer, exits);
}

void ActivityWriter::follow_answer(const Node& callee, Reg answer, const Exits& exits) {
  const Label succeeded = code_.label();
  const Label failed = code_.label();
  code_.dispatch(Op::Switch, answer.id,
                 {{BHV_SUCCESS, BHV_SUCCESS + 1, succeeded}, {BHV_FAILURE, BHV_FAILURE + 1, failed}},
                 exits.running);
  for (const auto& [end, exit] : {std::pair(succeeded, exits.success), std::pair(failed, exits.failure)}) {
    code_.place(end);
    note_end(code_, callee);
    code_.jump(exit);
  }
}

}  // namespace bhv::lower
