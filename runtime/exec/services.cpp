#include "runtime/exec/services.h"

#include "runtime/exec/service_call.h"

namespace bhv::runtime {
namespace {

using services::ServiceCall;
using vm::Service;

template <Service kService>
bool serve_test(vm::Context& context, uint32_t count) {
  auto& activation = static_cast<Activation&>(context);
  TestHost* host = activation.executor->test_host();
  return host != nullptr ? host->serve(kService, activation, count) : context.raise(vm::Fault::Game);
}

void trace(vm::Context& context, uint32_t index) {
  const ServiceCall r(context, vm::kMaxDirectScalars);
  const vm::TracePoint& point = r.state.module().trace_points[index];
  const vm::Value value = r.value(0, r.state.module().types[point.value_type]);
  if (TestHost* host = r.executor.test_host()) host->trace(r.self(), point, value);
  if (const Tracer* tracer = r.executor.environment().instance->tracer)
    tracer->report_point(r.self(), point, value);
}

template <Service kService>
constexpr vm::ServiceFunction function_of(vm::ServiceFunction own) {
  if constexpr (vm::is_for_tests(kService)) {
    return serve_test<kService>;
  } else {
    return own;
  }
}

#define ENTRY(name, ...) function_of<Service::name>(services::serve_##name),
constexpr vm::Helpers kHelpers{vm::settle,
                               vm::take_rare_answer,
                               vm::cancel,
                               trace,
                               fall_asleep,
                               vm::pass_pointers,
                               vm::call_with_pointers,
                               vm::copy_input,
                               {BHV_SERVICES(ENTRY)}};

}  // namespace

const vm::Helpers& helpers() { return kHelpers; }

}  // namespace bhv::runtime
