// One observer among several, and the agents that it watches.
#pragma once

#include "runtime/host/observer.h"
#include "runtime/support/ordered_map.h"

namespace bhv::recorder {

// It may hear of other agents too, and ignores those. Only one thread calls it at a time.
class Watcher : public runtime::Observer {
 public:
  // Around each traced turn. The first may point the context to other callbacks.
  virtual void turn_begins(vm::Context& /*context*/, bhv_agent /*agent*/) {}
  virtual void turn_ends(bhv_agent /*agent*/) {}

  bool watches(bhv_agent agent) const { return agents.contains(agent) != watches_everybody; }

  // Hub::update must follow a change of these.
  bool needs_tracer = true;
  bool traces_everybody = false;  // also the agents that it does not watch
  bool watches_everybody = false;
  runtime::OrderedSet agents;  // those that it watches, or with `watches_everybody` the exceptions

 protected:
  ~Watcher() = default;
};

}  // namespace bhv::recorder
