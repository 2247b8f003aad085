#include "compiler/front/sema/instantiator.h"

#include <algorithm>

#include "compiler/front/sema/behavior_checker.h"
#include "compiler/front/sema/function_checker.h"
#include "compiler/front/sema/limits.h"

namespace bhv::sema {

void Instantiator::copy_signature(Function& copy, const Types& arguments, const Request& request) {
  const Function& original = *copy.instance_of;
  copy.result = original.result;
  copy.when = original.when;
  if (original.next != nullptr)
    copy.next = &function(*request.symbol, request.choice + 1, arguments, request.call);
}

void Instantiator::copy_signature(Behavior& copy, const Types& /*arguments*/, const Request& /*request*/) {
  copy.outcome = copy.instance_of->outcome;
}

template <class Callable>
const Callable* Instantiator::instance(std::deque<Callable>& list, const Callable* original,
                                       const Types& arguments, Request request) {
  const auto type_of = [](const Parameter& parameter) { return parameter.local->type; };
  if (arguments.size() != original->parameters.size() ||
      std::ranges::equal(original->parameters, arguments, {}, type_of) ||
      std::ranges::any_of(arguments, is_error))
    return original;
  const auto [entry, is_new] = known_.try_emplace({original, arguments}, original);
  if (!is_new) return static_cast<const Callable*>(entry->second);
  if (known_.size() == kMaxInstances + 1) {
    error(Code::TooLarge, request.call, "the program needs more than {} copies of functions and behaviors",
          kMaxInstances)
        .note("a `[T]` parameter makes a copy for each capacity that it is given");
  }
  if (known_.size() > kMaxInstances) return original;

  Callable& copy = list.emplace_back();
  static_cast<Declaration&>(copy) = *original;
  copy.instance_of = original;
  copy_signature(copy, arguments, request);
  for (size_t index = 0; index < arguments.size(); ++index) {
    Local& parameter = program().locals.emplace_back(*original->parameters[index].local);
    parameter.type = arguments[index];
    copy.parameters.push_back({&parameter, original->parameters[index].default_value});
  }
  entry->second = &copy;
  // The outermost call is the one that the reader of an error has written.
  unchecked_.push_back(
      {request.symbol, request.choice, &copy, enclosing().instance_call.value_or(request.call)});
  return &copy;
}

const Function& Instantiator::function(const Symbol& symbol, uint32_t choice, const Types& arguments,
                                       SourceRange call) {
  // After an error in its `as`, a function may have no choice at all.
  const Function& original =
      choice < symbol.choices.size() ? *symbol.choices[choice].function : symbol.as<Function>();
  return *instance(program().instances.functions, &original, arguments, {&symbol, choice, nullptr, call});
}

const Behavior& Instantiator::behavior(const Symbol& symbol, const Types& arguments, SourceRange call) {
  return *instance(program().instances.behaviors, &symbol.as<Behavior>(), arguments,
                   {&symbol, 0, nullptr, call});
}

// Checking one may ask for more.
void Instantiator::check_all() {
  for (; !unchecked_.empty(); unchecked_.pop_front()) {
    const Request request = unchecked_.front();
    const Scope scope(scopes());
    enclosing().instance_call = request.call;
    if (request.symbol->is(DeclarationKind::Function)) {
      functions_.check_body(static_cast<Function&>(*request.instance), *request.symbol,
                            *request.symbol->choices[request.choice].syntax);
    } else {
      behaviors_.check_instance(static_cast<Behavior&>(*request.instance), *request.symbol);
    }
  }
}

}  // namespace bhv::sema
