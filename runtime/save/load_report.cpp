#include "runtime/save/load_report.h"

#include <cstdio>

#include "runtime/state/column.h"

namespace bhv::runtime {
namespace {

int length_of(vm::Text text) { return int(std::min<size_t>(text.size(), 200)); }

}  // namespace

void tell(const Reset& reset, bhv_reset_handler handler, void* user) {
  static constexpr const char* kOutcomes[] = {", and so is the agent",
                                              ", so the activity starts again",
                                              ", so it is reset",
                                              "",
                                              "",
                                              "",
                                              ", so what it should give back may stay taken"};
  char name[408];
  char agent[32] = "";
  char text[sizeof name + 200];
  std::snprintf(name, sizeof name, "%.*s%s%.*s", length_of(reset.owner),
                reset.owner.empty() ? "" : reset.owner.data(), reset.owner.empty() ? "" : ".",
                length_of(reset.name), reset.name.empty() ? "" : reset.name.data());
  if (reset.agent != 0) std::snprintf(agent, sizeof agent, "agent #%u: ", spawn_number(reset.agent));
  std::snprintf(text, sizeof text, "%sthe %s `%s` %s%s", agent, reset.noun, name, reset.problem,
                kOutcomes[reset.kind]);
  const bhv_reset told{reset.kind, reset.agent, name, text};
  handler(user, &told);
}

}  // namespace bhv::runtime
