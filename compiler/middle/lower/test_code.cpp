// The statements and expressions that exist only in tests. A test's body runs without an agent. Its `with`
// blocks and stubs are functions of their own, which the test runner runs as an agent.
#include "compiler/front/model/visit.h"
#include "compiler/middle/lower/code.h"

namespace bhv::lower {
namespace {

namespace expr = sema::expr;
namespace stmt = sema::stmt;
using ir::Type;

// Test code stands for the game. So a `use` in it counts as the game's switch, even inside the stub of an
// action that the current task runs.
void as_the_game(Code& code, const std::function<void()>& body) {
  if (code.lowering.program.personalities.empty() && code.lowering.program.scripts.empty()) return body();
  const uint32_t own = Fields::slot(Fields::OwnSwitches);
  const uint32_t game = Fields::slot(Fields::GameSwitches);
  const Reg before = code.load_int(own);
  body();
  const Reg switches = code.compute(Op::SubtractInt, Type::Int, {code.load_int(own), before});
  code.emit(Op::Store32, {code.compute(Op::AddInt, Type::Int, {code.load_int(game), switches}), game});
  code.emit(Op::Store32, {before, own});
}

}  // namespace

void Code::test_body(const sema::Test& test) {
  is_test_body_ = true;
  // A local that has come through a `patch` has no statement that declares it.
  for (const sema::Local* local : test.locals) reserve_cells(*local);
  block(test.body);
  return_nothing();
}

void Code::reserve_cells(const sema::Local& local) {
  if (lowering.test_cells.try_emplace(&local, lowering.test_cell_count).second)
    lowering.test_cell_count += word_count(*local.type);
}

Value Code::load_cells(uint32_t first, const sema::Type& type) {
  if (is_indirect(type)) return read_at(pointer_to_cells(first), type);
  return for_each_word(type, [&](uint32_t word, const Scalar& scalar) {
    return service(Service::TestLoad, {integer(first + word)}, scalar.type)[0];
  });
}

void Code::store_cells(uint32_t first, const sema::Type& type, const Value& value) {
  if (is_indirect(type)) return write_at(pointer_to_cells(first), type, value);
  for (const Reg word : value) service(Service::TestStore, {integer(first++), word});
}

Reg Code::test_block(Purpose purpose, const void* subject, std::function<void(Code&)> write) {
  const uint32_t block =
      lowering.function(purpose, subject, "test block", [write = std::move(write)](Code& code) {
        write(code);
        code.return_nothing();
      });
  lowering.test_blocks.push_back(block);
  return function_number(block);
}

Value Code::read_agent_variable(Reg agent, const sema::Variable& variable) {
  const auto read = [&variable](Code& code) {
    code.store_cells(0, *variable.type, code.read_variable(variable));
  };
  service(Service::TestWith, {test_block(Purpose::ReadVariable, &variable, read), agent});
  return load_cells(0, *variable.type);
}

void Code::write_agent_variable(Reg agent, const sema::Variable& variable, const Value& value) {
  const auto write = [&variable](Code& code) {
    code.write_variable(variable, code.load_cells(0, *variable.type));
  };
  store_cells(0, *variable.type, value);
  service(Service::TestWith, {test_block(Purpose::WriteVariable, &variable, write), agent});
}

// The runner finds the arguments in the first cells.
Value Code::spawn(const expr::Spawn& spawn) {
  std::vector<Value> arguments(spawn.arguments.size());
  for (const size_t index : sema::evaluation_order(spawn.arguments))
    arguments[index] = value(*spawn.arguments[index]);
  const Value where = spawn.where ? value(*spawn.where) : Value();
  uint32_t cell = 0;
  for (size_t index = 0; index < arguments.size(); ++index) {
    store_cells(cell, *spawn.arguments[index]->type, arguments[index]);
    cell += word_count(*spawn.arguments[index]->type);
  }
  Value operands = integers({spawn.kind->index, uint32_t(where.size()),
                             spawn.network != nullptr ? spawn.network->index : UINT32_MAX});
  operands.insert(operands.end(), where.begin(), where.end());
  for (const sema::DescriptorValue& each : spawn.descriptors)
    operands.push_back(
        constant(Type::Long, uint64_t{lowering.fields.table_index(*each.descriptor)} << 32 | each.index));
  return service(Service::TestSpawnWith, operands);
}

Value Code::test_value(TestExpression node) {
  return std::visit(sema::Overloaded{
                        [&](const expr::Spawn& e) { return spawn(e); },
                        [&](const expr::InBehavior& e) {
                          return service(Service::TestIsIn, {scalar(*e.agent), integer(e.behavior->index),
                                                             integer(lowering.tables.string(e.state))});
                        },
                        [&](const expr::Doing& e) {
                          return service(Service::TestIsDoing, {scalar(*e.agent), integer(e.action->index)});
                        },
                        [&](const expr::Starts& e) {
                          return service(Service::TestStarts, {scalar(*e.agent), integer(e.action->index)});
                        },
                    },
                    node);
}

void Code::test_statement(const sema::Stmt& statement, TestStatement node) {
  std::visit(
      sema::Overloaded{
          [&](const stmt::Seed& s) { service(Service::TestSeed, {constant(Type::Long, s.seed)}); },
          [&](const stmt::Step& s) { service(Service::TestStep, value(*s.length)); },
          [&](const stmt::ChangeLife& s) {
            const Service services[] = {Service::TestStop, Service::TestRestart, Service::TestDespawn};
            service(services[size_t(s.change)], value(*s.agent));
          },
          [&](const stmt::With& s) {
            const auto write = [&s](Code& code) { as_the_game(code, [&] { code.block(s.body); }); };
            service(Service::TestWith, {test_block(Purpose::TestBlock, &statement, write), scalar(*s.agent)});
          },
          [&](const stmt::Place& s) {
            const Reg agent = scalar(*s.agent);
            const Value where = value(*s.where);
            if (s.network == nullptr) {
              service(Service::TestPlaceAtNode, {agent, where[0]});
            } else {
              service(Service::TestPlaceOnNetwork,
                      {agent, integer(s.network->index), where[0], where[1], where[2]});
            }
          },
          [&](const stmt::Tick& s) { service(Service::TestTick, {s.count ? scalar(*s.count) : integer(1)}); },
          [&](const stmt::TickUntil& s) { tick_until(statement, s); },
          [&](const stmt::Expect& s) {
            const Label holds = label();
            expect(*s.condition, holds);
            fail_test("`" + lowering.tables.excerpt(statement.range) + "` failed");
            place(holds);
          },
          [&](const stmt::ExpectFault& s) {
            service(Service::TestClaimFault, {scalar(*s.agent), integer(lowering.tables.string(s.fault))});
          },
          [&](const stmt::StubAction& s) {
            const Reg calls = s.takes ? scalar(*s.takes) : integer(1);
            const bhv_answer answers[] = {BHV_SUCCESS, BHV_FAILURE, BHV_RUNNING};
            const sema::Type* answer_types[] = {s.action->outcome.result, s.action->outcome.reason, nullptr};
            stub(Service::TestStubAction, statement,
                 {integer(s.action->index), calls, integer(answers[size_t(s.end)])}, s.action->parameters,
                 s.parameters, answer_types[size_t(s.end)], s.value.get(), s.body);
          },
          [&](const stmt::StubFunction& s) {
            stub(Service::TestStubExtern, statement, {integer(lowering.tables.extern_function(*s.function))},
                 s.function->parameters, s.parameters, s.answer ? s.answer->type : nullptr, s.answer.get(),
                 s.body);
          },
      },
      node);
}

// The runner puts the arguments into cells, and finds the answer in the same ones.
void Code::stub(Service which, const sema::Stmt& statement, Value operands,
                const std::vector<sema::Parameter>& declared, const std::vector<const sema::Local*>& named,
                const sema::Type* answer_type, const sema::Expr* answer, const sema::Block& body) {
  const uint32_t first_cell = lowering.test_cell_count;
  lowering.test_cell_count += vm::kMaxValueWords;
  const auto write = [first_cell, answer_type, answer, &declared, &named, &body](Code& code) {
    uint32_t cell = first_cell;
    for (size_t index = 0; index < named.size(); ++index) {
      const sema::Type& type = *declared[index].local->type;
      if (named[index] != nullptr) code.declare(*named[index], code.load_cells(cell, type));
      cell += word_count(type);
    }
    as_the_game(code, [&] {
      code.block(body);
      if (answer_type == nullptr) return;
      code.store_cells(first_cell, *answer_type,
                       answer != nullptr ? code.value(*answer) : code.constant_value({}, *answer_type));
    });
  };
  operands.insert(operands.begin(), test_block(Purpose::TestBlock, &statement, write));
  operands.push_back(integer(first_cell));
  service(which, operands);
}

// Goes on here if the condition does not hold.
void Code::expect(const sema::Expr& condition, Label holds) {
  const Label fails = label();
  service(Service::TestClearNotes, {});
  decide(condition, holds, fails, Witness::FailureReport);
  place(fails);
}

void Code::tick_until(const sema::Stmt& statement, const stmt::TickUntil& wait) {
  const Reg limit = copy(scalar(*wait.limit));
  const Reg ticks = integer(0);
  const Label test = label();
  const Label again = label();
  const Label too_late = label();
  const Label holds = label();
  place(test);
  expect(*wait.condition, holds);
  branch_if_less(ticks, limit, again, too_late);
  place(again);
  emit(Op::Burn, {});
  service(Service::TestTick, {integer(1)});
  increment(ticks);
  jump(test);
  place(too_late);
  fail_test("`" + lowering.tables.excerpt(statement.range) + "` ran out of ticks");
  place(holds);
}

void Code::fail_test(const std::string& message) {
  service(Service::TestFail, {integer(lowering.tables.string(message))});
}

void Code::note(const sema::Expr& expression, const Value& value) {
  Value operands{integer(lowering.tables.string(lowering.tables.excerpt(expression.range))),
                 integer(lowering.tables.type(*expression.type))};
  operands.insert(operands.end(), value.begin(), value.end());
  service(Service::TestNote, operands);
}

}  // namespace bhv::lower
