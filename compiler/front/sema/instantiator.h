// Makes the instances of functions and behaviors. See Instances in program.h.
#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "compiler/front/sema/context.h"

namespace bhv::sema {

class BehaviorChecker;
class DeclarationChecker;

class Instantiator : CheckerBase {
 public:
  using Types = std::vector<const Type*>;

  Instantiator(Context& context, DeclarationChecker& declarations, BehaviorChecker& behaviors)
      : CheckerBase(context), declarations_(declarations), behaviors_(behaviors) {}

  // What a call with arguments of these types runs. That is the declaration itself if its parameters have
  // them.
  const Function& function(const Symbol& symbol, const Types& arguments, SourceRange call);
  const Behavior& behavior(const Symbol& symbol, const Types& arguments, SourceRange call);
  // Checks the bodies. The originals must have no errors.
  void check_all();

 private:
  struct Request {
    const Symbol* symbol;
    Declaration* instance;
    SourceRange call;
  };

  template <class Callable>
  const Callable& instance(std::deque<Callable>& list, const Symbol& symbol, const Types& arguments,
                           SourceRange call);

  DeclarationChecker& declarations_;
  BehaviorChecker& behaviors_;
  std::map<std::pair<const Declaration*, Types>, const Declaration*> known_;
  std::deque<Request> unchecked_;
};

}  // namespace bhv::sema
