#include "compiler/front/sema/instantiator.h"

#include <algorithm>

#include "compiler/front/sema/behavior_checker.h"
#include "compiler/front/sema/declaration_checker.h"
#include "compiler/front/sema/limits.h"

namespace bhv::sema {
namespace {

void copy_signature(const Function& from, Function& to) { to.result = from.result; }
void copy_signature(const Behavior& /*from*/, Behavior& /*to*/) {}

}  // namespace

template <class Callable>
const Callable& Instantiator::instance(std::deque<Callable>& list, const Symbol& symbol,
                                       const Types& arguments, SourceRange call) {
  const Callable& original = symbol.as<Callable>();
  const auto type_of = [](const Parameter& parameter) { return parameter.local->type; };
  if (std::ranges::equal(original.parameters, arguments, {}, type_of) ||
      std::ranges::any_of(arguments, is_error))
    return original;
  const auto [entry, is_new] = known_.try_emplace({&original, arguments}, &original);
  if (!is_new) return static_cast<const Callable&>(*entry->second);
  if (known_.size() == kMaxInstances + 1) {
    error(Code::TooLarge, call, "the program needs more than {} copies of functions and behaviors",
          kMaxInstances)
        .note("a `[T]` parameter makes a copy for each capacity that it is given");
  }
  if (known_.size() > kMaxInstances) return original;

  Callable& copy = list.emplace_back();
  static_cast<Declaration&>(copy) = original;
  copy.instance_of = &original;
  copy_signature(original, copy);
  for (size_t index = 0; index < arguments.size(); ++index) {
    Local& parameter = program().locals.emplace_back(*original.parameters[index].local);
    parameter.type = arguments[index];
    copy.parameters.push_back({&parameter, original.parameters[index].default_value});
  }
  entry->second = &copy;
  // The outermost call is the one that the reader of an error has written.
  unchecked_.push_back({&symbol, &copy, enclosing().instance_call.value_or(call)});
  return copy;
}

const Function& Instantiator::function(const Symbol& symbol, const Types& arguments, SourceRange call) {
  return instance(program().instances.functions, symbol, arguments, call);
}

const Behavior& Instantiator::behavior(const Symbol& symbol, const Types& arguments, SourceRange call) {
  return instance(program().instances.behaviors, symbol, arguments, call);
}

// Checking one may ask for more.
void Instantiator::check_all() {
  for (; !unchecked_.empty(); unchecked_.pop_front()) {
    const Request request = unchecked_.front();
    const Scope scope(scopes());
    enclosing().instance_call = request.call;
    if (request.symbol->is(DeclarationKind::Function)) {
      declarations_.check_function(static_cast<Function&>(*request.instance),
                                   std::get<ast::Function>(request.symbol->syntax->node));
    } else {
      behaviors_.check_instance(static_cast<Behavior&>(*request.instance), *request.symbol);
    }
  }
}

}  // namespace bhv::sema
