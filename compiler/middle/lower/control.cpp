// The activities that decide which of their parts runs, and how often: `let`, `if`, `match`, `for`, `while`,
// `priority` and `try`.
#include "compiler/middle/lower/activity_writer.h"
#include "compiler/middle/lower/place_finder.h"
#include "compiler/middle/lower/walks.h"
#include "vm/abi/context.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;
using ir::Type;

Reg call_catching(Code& code, uint32_t function) {
  const Reg answer = code.reg(Type::Int);
  code.emit(Op::Try, {function, 0U, 0U, Value(), Value{answer}});
  return answer;
}

void branch_if_caught(Code& code, Reg answer, Label yes, Label no) {
  code.branch_if_less(answer, code.integer(vm::kCaughtFault), no, yes);
}

void trace_caught_fault(Code& code, const sema::Activity& activity, Reg answer) {
  if (!code.lowering.options.with_trace_points) return;
  std::vector<std::string> names;
  for (uint32_t fault = 0; fault <= uint32_t(vm::kLastFault); ++fault)
    names.emplace_back(vm::fault_name(vm::Fault(fault)));
  const Reg fault = code.compute(Op::SubtractInt, Type::Int, {answer, code.integer(vm::kCaughtFault)});
  code.trace({vm::TraceKind::State, activity.id, activity.range, "try catches"},
             code.lowering.tables.choice_type(names), {fault});
}

}  // namespace

void ActivityWriter::let(const Node& node, const Exits& exits) {
  const auto& source = node.source<act::Let>();
  if (source.body) {
    const Label succeeded = code_.label();
    tick(*node.parts[0], {exits.running, succeeded, exits.failure});
    code_.place(succeeded);
    code_.store_outcome(vm::frame_slot(node.environment->offset_of(source.local).value()),
                        source.local->type);
  } else {
    code_.declare(*source.local, code_.value(*source.value));
  }
  code_.jump(exits.success);
}

void ActivityWriter::choice(const Node& node, const Exits& exits) {
  if (std::holds_alternative<act::If>(node.activity->node)) {
    const sema::Activity* rest = node.activity;
    for (const Node* arm : node.parts) {
      const Label chosen = code_.label();
      const Label otherwise = code_.label();
      const auto* test = std::get_if<act::If>(&rest->node);
      if (test != nullptr) code_.branch(rest->id, *test->condition, chosen, otherwise);
      code_.place(chosen);
      tick(*arm->parts[0], exits);
      if (test == nullptr) return;
      code_.place(otherwise);
      rest = test->else_part.get();
    }
    return code_.jump(exits.success);
  }
  if (std::holds_alternative<act::Pick>(node.activity->node)) return pick(node, exits);
  const auto& match = node.source<act::Match>();
  const Code::Subject subject = code_.subject(*match.subject);
  const std::vector<Label> arms = code_.branch_on(subject, patterns_of(match.arms));
  for (size_t index = 0; index < arms.size(); ++index) {
    const Node& arm = *node.parts[index];
    code_.place(arms[index]);
    code_.environment = arm.environment;
    code_.bind_case(subject, arm.as<sema::Pattern>());
    tick(*arm.parts[0], exits);
  }
}

void ActivityWriter::pick(const Node& node, const Exits& exits) {
  const auto count = uint32_t(node.parts.size());
  const Reg given = code_.scalar(*node.source<act::Pick>().index);
  const Reg index =
      code_.compute(Op::Index, Type::Int, {given, code_.integer(count), 1U, uint32_t(vm::Fault::OutOfRange)});
  std::vector<Case> cases;
  cases.reserve(count);
  for (uint32_t position = 0; position < count; ++position)
    cases.push_back({position, position + 1, code_.label()});
  code_.dispatch(Op::Switch, index.id, cases, cases.back().target);
  for (const Case& each : cases) {
    code_.place(each.target);
    tick(*node.parts[each.first]->parts[0], exits);
  }
}

// ---- `for`

// The body can start several times in one pass. So its flags get words of their own, which each round clears.
void ActivityWriter::for_loop(const Node& node, const Exits& exits) {
  const auto& loop = node.source<act::For>();
  const ForLayout layout(node);
  const uint32_t counter = vm::frame_slot(loop.to ? node.offset : layout.position);
  const Label round = code_.label();
  const Label next = code_.label();
  const Value source = code_.value(*loop.source);
  code_.store(vm::frame_slot(layout.source), *loop.source->type, loop.to ? code_.value(*loop.to) : source);
  code_.emit(Op::Store32, {loop.to ? source[0] : code_.integer(0), counter});
  code_.place(round);
  take_item(node, exits.success);

  const auto end_flag_word = [&] { flag_count_ = uint32_t(flag_words_.size()) * 64; };
  const size_t first_word = flag_words_.size();
  end_flag_word();
  tick(*node.parts[0], {exits.running, next, exits.failure});
  end_flag_word();

  code_.place(next);
  code_.emit(Op::Burn, {});
  for (const Reg word : std::span(flag_words_).subspan(first_word)) code_.emit(Op::Const64, {word, 0U, 0U});
  if (sema::is_list(loop.source->type)) find_place_in_list(code_, node);
  if (loop.source->type->kind != sema::TypeKind::Group) {
    const Reg count = code_.load_int(counter);
    code_.increment(count);
    code_.emit(Op::Store32, {count, counter});
  }
  code_.jump(round);
}

// The code continues here, with the variable set, if there is another item.
void ActivityWriter::take_item(const Node& loop, Label none) {
  const auto& written = loop.source<act::For>();
  const sema::Type& type = *written.source->type;
  const uint32_t source = vm::frame_slot(ForLayout(loop).source);
  const uint32_t position = vm::frame_slot(ForLayout(loop).position);
  const auto require_less = [&](Reg left, Reg right) {
    const Label holds = code_.label();
    code_.branch_if_less(left, right, holds, none);
    code_.place(holds);
  };
  if (written.to) return require_less(code_.load_int(loop.slot()), code_.load_int(source));
  const Reg at = code_.load_int(position);
  if (type.kind != sema::TypeKind::Group) {
    const Reg length = code_.length_at(source, type);
    require_less(at, length);
    code_.emit(Op::Store32, {length, slot_plus(position, sizeof(int32_t))});
    return code_.declare(*written.variable, code_.element_at(source, type, at));
  }
  const Value member = code_.service(Service::NextMember, {code_.load_long(source), at});
  const Label found = code_.label();
  code_.emit(Op::IfSame, {member[1], code_.integer(0), none, found});
  code_.place(found);
  code_.declare(*written.variable, {member[0]});
  code_.emit(Op::Store32, {member[1], position});
}

// ---- `while`

void ActivityWriter::guarded(const Node& node, const Exits& exits) {
  const auto require_condition = [&](Label otherwise) {
    const Label holds = code_.label();
    code_.branch(node.activity->id, *node.source<act::While>().condition, holds, otherwise);
    code_.place(holds);
  };
  const Label fails = code_.label();
  require_condition(fails);
  tick(*node.parts[0], exits);
  code_.place(fails);
  fail_without_reason(exits.failure);
  if (!node.can_wait) return;

  const Label is_false = code_.label();
  code_.place(resume_label(node));
  require_condition(is_false);
  resume_parts(node);
  code_.place(is_false);
  code_.hint(ir::Hint::Rare);
  cancel(code_, node);
  code_.jump(fails);
}

// ---- `priority`

// Between turns one branch is running, and the tags of the others are 0. Each tick goes through the branches
// from the top: it starts those that are not running, and resumes the one that is. An action cancels the
// lower parts itself, before it starts.
void ActivityWriter::priority(const Node& node, const Exits& exits) {
  code_.mark_retrying();
  for (const Node* branch : node.branches) code_.emit(Op::SetTag, {branch->tag, 0U});
  wait_at(node);
  code_.place(resume_label(node));
  const Reg is_held_off = is_shielded(code_, node);
  const Reg has_just_started = code_.reg(Type::Int);
  uint32_t position = 0;
  for (const Node* branch : node.branches) {
    const Label idle = code_.label();
    const Label start = code_.label();
    const Label is_skipped = code_.label();
    const Label takes_over = code_.label();
    const Label was_running = code_.label();
    const Label next = code_.label();
    const Exits inner{code_.label(), code_.label(), code_.label()};
    code_.move(has_just_started, code_.integer(0));
    passes_.enter_part(*branch, position++);
    resume_parts(*branch, idle);
    code_.place(idle);
    code_.branch_if_set(is_held_off, is_skipped, start);
    code_.place(is_skipped);
    passes_.exit_part(*branch);
    code_.jump(next);
    code_.place(start);
    code_.move(has_just_started, code_.integer(1));
    tick(*branch->parts[0], inner);

    code_.place(inner.running);
    passes_.exit_part(*branch);
    code_.branch_if_set(has_just_started, takes_over, exits.running);
    code_.place(takes_over);
    cancel_lower_parts(code_, *branch);
    code_.jump(exits.running);
    code_.place(inner.success);
    passes_.exit_part(*branch);
    passes_.leave_parts(node);
    cancel_lower_parts(code_, *branch);
    note_end(code_, node);
    code_.jump(exits.success);
    code_.place(inner.failure);
    code_.emit(Op::SetTag, {branch->tag, 0U});
    code_.move(is_held_off, code_.integer(0));
    // A part that fails at once leaves the event to the parts below it.
    passes_.exit_part(*branch);
    code_.branch_if_set(has_just_started, next, was_running);
    code_.place(was_running);
    passes_.leave_parts(node);
    code_.place(next);
  }
  passes_.leave_parts(node);
  note_end(code_, node);
  code_.jump(exits.failure);
}

// ---- `try`

// The body's function shares the frame of this one, so it finds the same locals.
void ActivityWriter::attempt(const Node& node, const Exits& exits) {
  const Node& guard = *node.parts[0];
  const Node& body = *guard.branches[0];
  const auto write = [&body, origin = node.activity->range, can_be_suspended = can_be_suspended_,
                      can_have_events = passes_.is_enabled(), open_variants = open_variants_,
                      reason = reason_](Code& code) {
    ActivityWriter writer(code, can_be_suspended, can_have_events);
    writer.open_variants_ = open_variants;
    writer.reason_ = reason;
    writer.tick_function(body, origin);
  };
  code_.emit(Op::SetTag, {body.tag, 0U});
  wait_at(guard);
  code_.place(resume_label(guard));
  const Reg open_parts = passes_.count_open_parts(body);
  // The keys of message blocks come from the function's name, so it is the same.
  const Reg answer =
      call_catching(code_, code_.lowering.function(Purpose::Tick, &body, code_.function().name, write));
  const Label caught = code_.label();
  const Label answered = code_.label();
  branch_if_caught(code_, answer, caught, answered);
  code_.place(answered);
  follow_answer(guard, answer, exits);

  code_.place(caught);
  code_.hint(ir::Hint::Rare);
  passes_.close_parts(body, open_parts);
  recover(node, answer);
  tick(*node.parts[1], exits);
}

// Cancels the body of a `try`. An `exit` may fault too, but the tags are exact, so the next attempt goes on
// behind it.
void ActivityWriter::recover(const Node& node, Reg answer) {
  const Node& guard = *node.parts[0];
  const Label again = code_.label();
  const Label done = code_.label();
  code_.place(again);
  trace_caught_fault(code_, *node.activity, answer);
  code_.service(Service::DropCopies, {code_.integer(0)});
  if (guard.has_cleanup) {
    const auto write = [&guard](Code& code) {
      code.set_results({Type::Int});
      cancel(code, *guard.branches[0]);
      code.emit(Op::Return, {Value{code.integer(0)}});
    };
    code_.emit(Op::Burn, {});
    code_.move(answer,
               call_catching(code_, code_.lowering.function(Purpose::Recover, &guard, "recover", write)));
    branch_if_caught(code_, answer, again, done);
  }
  code_.place(done);
  cancel_actions(code_, guard);
  note_end(code_, guard);
}

}  // namespace bhv::lower
