#include "compiler/front/model/program.h"

#include <algorithm>
#include <numeric>

namespace bhv::sema {
namespace {

uint32_t rank_of(const ExprPtr& argument) { return argument->rank; }
// An activity is not evaluated, so its place in the order does not matter.
uint32_t rank_of(const CallArgument& argument) {
  const auto* value = std::get_if<ExprPtr>(&argument);
  return value != nullptr ? rank_of(*value) : 0;
}

template <class Argument>
std::vector<size_t> by_rank(const std::vector<Argument>& arguments) {
  std::vector<size_t> order(arguments.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::sort(order, {}, [&](size_t index) { return std::pair(rank_of(arguments[index]), index); });
  return order;
}

}  // namespace

std::vector<size_t> evaluation_order(const Arguments& arguments) { return by_rank(arguments); }
std::vector<size_t> evaluation_order(const std::vector<CallArgument>& arguments) {
  return by_rank(arguments);
}

const Declaration& original_of(const Declaration& declaration) {
  if (declaration.kind == DeclarationKind::Function)
    return original_of(static_cast<const Function&>(declaration));
  if (declaration.kind == DeclarationKind::Behavior)
    return original_of(static_cast<const Behavior&>(declaration));
  return declaration;
}

}  // namespace bhv::sema
