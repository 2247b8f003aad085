#include "compiler/front/sema/drive_changes.h"

#include <memory>
#include <optional>
#include <utility>
#include <variant>

#include "compiler/front/model/walker.h"

namespace bhv::sema {
namespace {

class DtFinder : public Walker {
 public:
  bool has_dt = false;

  void expression(const Expr& expression) override {
    const auto* call = std::get_if<expr::BuiltinCall>(&expression.node);
    has_dt |= call != nullptr && call->builtin == Builtin::Dt;
    Walker::expression(expression);
  }
};

const Variable* variable_of(const Expr& expression) {
  const auto* named = std::get_if<expr::VariableRef>(&expression.node);
  return named != nullptr ? named->variable : nullptr;
}

}  // namespace

void accumulate_drive_change(stmt::Assign& assign) {
  const Variable* drive = variable_of(*assign.target);
  if (drive == nullptr || drive->storage != Storage::Drive || assign.value->type != drive->type) return;
  // `d = d + e` means the same as `d += e`.
  auto* sum = assign.op ? nullptr : std::get_if<expr::Binary>(&assign.value->node);
  if (sum != nullptr && variable_of(*sum->left) != drive) return;
  const std::optional<BinaryOp> op = sum != nullptr ? sum->op : assign.op;
  if (op != BinaryOp::Add && op != BinaryOp::Subtract) return;
  ExprPtr& amount = sum != nullptr ? sum->right : assign.value;
  DtFinder finder;
  finder.expression(*amount);
  if (!finder.has_dt) return;

  const auto make = [&](SourceRange range, auto node) {
    return std::make_unique<Expr>(Expr{range, drive->type, std::move(node)});
  };
  const SourceRange range = assign.value->range;
  expr::BuiltinCall call{Builtin::Accumulate, {}};
  call.arguments.push_back(make(assign.target->range, expr::VariableRef{drive}));
  call.arguments.push_back(
      op == BinaryOp::Add ? std::move(amount) : make(range, expr::Unary{UnaryOp::Negate, std::move(amount)}));
  assign.op.reset();
  assign.value = make(range, std::move(call));
}

}  // namespace bhv::sema
