#include "compiler/front/model/visit.h"
#include "compiler/middle/lower/active_list.h"
#include "compiler/middle/lower/code.h"
#include "compiler/middle/lower/timers.h"

namespace bhv::lower {

namespace stmt = sema::stmt;

uint32_t source_function(Lowering& lowering, const sema::Function& function) {
  return lowering.function(Purpose::Source, &function, function.name,
                           [&function](Code& code) { code.function_body(function); });
}

// For an indirect result, one more parameter says where it goes.
void Code::function_body(const sema::Function& function) {
  for (const sema::Parameter& each : function.parameters) {
    alias(*each.local, for_each_word(*each.local->type,
                                     [&](uint32_t, const Scalar& scalar) { return parameter(scalar.type); }));
  }
  std::vector<ir::Type> results;
  if (is_indirect(*function.result)) {
    result_ = Pointer::to_temporary(parameter(ir::Type::Int));
  } else {
    for (const Scalar& scalar : scalars_of(*function.result)) results.push_back(scalar.type);
  }
  set_results(std::move(results));
  set_origin(function.range);
  emit(Op::Burn, {});
  if (function.next != nullptr) pass_on_unless_chosen(function);
  block(function.body);
  // The checker has shown that a function with a result never gets here.
  emit(Op::Return, {result_ ? Value() : constant_value({}, *function.result)});
}

void Code::pass_on_unless_chosen(const sema::Function& variant) {
  const Label chosen = label();
  const Label passes_on = label();
  for (const sema::DescriptorValue& value : variant.when) require_descriptor(value, passes_on);
  jump(chosen);
  place(passes_on);
  Value arguments;
  for (uint32_t index = 0; index < function().parameter_count; ++index) arguments.push_back({index});
  emit(Op::Return,
       {call(source_function(lowering, *variant.next), arguments, std::vector(function().results))});
  place(chosen);
}

void Code::block(const sema::Block& statements) {
  for (const sema::Stmt& each : statements) statement(each);
}

void Code::statement(const sema::Stmt& statement) {
  const OriginScope origin(*this, statement.range);
  // The temporary of a local must outlast its declaration.
  std::optional<Memory::Scope> scope;
  if (!std::holds_alternative<stmt::Declare>(statement.node)) scope.emplace(memory_);
  std::visit(
      sema::Overloaded{
          [&](const stmt::Declare& s) { declaration(s); },
          [&](const stmt::Assign& s) { assignment(s); },
          [&](const stmt::Evaluate& s) { value(*s.call); },
          [&](const stmt::If& s) {
            const Label otherwise = label();
            const Label done = label();
            require(s.condition.get(), otherwise);
            block(s.then_block);
            jump(done);
            place(otherwise);
            block(s.else_block);
            place(done);
          },
          [&](const stmt::Match& s) {
            match(*s.subject, patterns_of(s.arms), [&](size_t arm) { block(s.arms[arm].body); });
          },
          [&](const stmt::ForRange& s) {
            const Reg counter = copy(scalar(*s.from));
            const Reg end = copy(scalar(*s.to));
            count_loop(counter, end, std::nullopt, *s.variable, [&] { return Value{counter}; }, s.body);
          },
          [&](const stmt::ForEach& s) { for_each(s); },
          [&](const stmt::Break&) { jump(loops_.back().done); },
          [&](const stmt::Continue&) { jump(loops_.back().next); },
          [&](const stmt::Return& s) { return_statement(s); },
          [&](const stmt::Send& s) {
            Value operands = values(s.arguments);
            operands.insert(operands.begin(), {scalar(*s.receiver), integer(s.message->index)});
            const bool to_group = s.receiver->type->kind == sema::TypeKind::Group;
            service(to_group ? Service::SendToGroup : Service::SendToEntity, operands);
          },
          [&](const stmt::Discard& s) { service(Service::DiscardMessages, {integer(s.message->index)}); },
          [&](const stmt::Remove& s) {
            if (const auto* item = std::get_if<sema::expr::ListElement>(&s.entry->node))
              return remove_item(*item);
            service(Service::RemoveEntry, place_of(*s.entry).operands);
          },
          [&](const stmt::Insert& s) { insert(s); },
          [&](const stmt::Clear& s) { clear(*s.list); },
          [&](const stmt::ClearCooldown& s) { clear_cooldown(*this, *s.cooldown); },
          [&](const stmt::Become& s) { become(s.value); },
          [&](const stmt::Use& s) { use(*this, s); },
          [&](TestStatement s) { test_statement(statement, s); },
      },
      statement.node);
}

void Code::count_loop(Reg counter, Reg end, std::optional<Reg> copies, const sema::Local& variable,
                      const std::function<Value()>& item, const sema::Block& body) {
  const Label test = label();
  const Label round = label();
  const Loop loop{label(), label(), copies};
  place(test);
  branch_if_less(counter, end, round, loop.done);
  place(round);
  emit(Op::Burn, {});
  declare(variable, item());
  loops_.push_back(loop);
  block(body);
  loops_.pop_back();
  place(loop.next);
  increment(counter);
  jump(test);
  place(loop.done);
  if (copies) service(Service::DropCopies, {*copies});
}

void Code::for_each(const stmt::ForEach& loop) {
  const sema::Expr& source = *loop.source;
  const sema::Type& element = *loop.variable->type;
  const auto* call = std::get_if<sema::expr::BuiltinCall>(&source.node);
  Value range;
  if (call != nullptr && call->builtin == sema::Builtin::Targets) {
    range = service(Service::CopyTargets, {});
  } else if (source.type->kind == sema::TypeKind::Map) {
    range = service(Service::CopyKeys, field_operands(source));
  } else if (source.type->kind == sema::TypeKind::Group) {
    range = service(Service::CopyMembers, value(source));
  } else {
    return for_each_item(loop);
  }
  const Reg index = copy(range[0]);
  const auto item = [&] { return service(Service::CopiedItem, {index}, scalars_of(element)[0].type); };
  count_loop(index, range[1], range[0], *loop.variable, item, loop.body);
}

void Code::return_statement(const stmt::Return& statement) {
  if (result_) build(*statement.value, *result_);
  const Value result = statement.value && !result_ ? value(*statement.value) : Value();
  const auto outermost =
      std::find_if(loops_.begin(), loops_.end(), [](const Loop& loop) { return loop.copies.has_value(); });
  if (outermost != loops_.end()) service(Service::DropCopies, {*outermost->copies});
  emit(Op::Return, {result});
}

void Code::bind_message(const sema::MessagePattern& pattern, Reg mail_index) {
  uint32_t first_word = 0;
  const auto bind = [&](const sema::Local* local, uint32_t count) {
    if (local != nullptr && is_indirect(*local->type)) {
      const Pointer field = Pointer::through(Pointer::Space::Message, {mail_index}) + first_word * 8;
      memory_.copy(allocate(*local), field, *local->type);
    } else if (local != nullptr) {
      declare(*local, for_each_word(*local->type, [&](uint32_t word, const Scalar& scalar) {
        return service(Service::MessageWord, {mail_index, integer(first_word + word)}, scalar.type)[0];
      }));
    }
    first_word += count;
  };
  bind(pattern.sender, 1);
  for (size_t index = 0; index < pattern.fields.size(); ++index) {
    bind(pattern.fields[index], word_count(*pattern.message->fields[index].local->type));
  }
}

}  // namespace bhv::lower
