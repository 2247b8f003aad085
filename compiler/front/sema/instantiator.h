// Makes the instances of functions and behaviors. See Instances in program.h.
#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "compiler/front/sema/context.h"

namespace bhv::sema {

class BehaviorChecker;
class FunctionChecker;

class Instantiator : CheckerBase {
 public:
  using Types = std::vector<const Type*>;

  Instantiator(Context& context, FunctionChecker& functions, BehaviorChecker& behaviors)
      : CheckerBase(context), functions_(functions), behaviors_(behaviors) {}

  // What a call with arguments of these types runs. That is the declaration itself if its parameters have
  // them.
  const Function& function(const Symbol& symbol, uint32_t choice, const Types& arguments, SourceRange call);
  const Behavior& behavior(const Symbol& symbol, const Types& arguments, SourceRange call);
  // Checks the bodies. The originals must have no errors.
  void check_all();

 private:
  struct Request {
    const Symbol* symbol;
    uint32_t choice;  // of a function
    Declaration* instance;
    SourceRange call;
  };

  void copy_signature(Function& copy, const Types& arguments, const Request& request);
  static void copy_signature(Behavior& copy, const Types& arguments, const Request& request);
  template <class Callable>
  const Callable* instance(std::deque<Callable>& list, const Callable* original, const Types& arguments,
                           Request request);

  FunctionChecker& functions_;
  BehaviorChecker& behaviors_;
  std::map<std::pair<const Declaration*, Types>, const Declaration*> known_;
  std::deque<Request> unchecked_;
};

}  // namespace bhv::sema
