bhv_game_library(bhv_runtime
  support/ordered_map.cpp
  state/agents.cpp state/boards.cpp state/expectations.cpp state/groups.cpp state/mailbox.cpp
  state/navigator.cpp state/networks.cpp state/node_tree.cpp state/path_search.cpp state/paths.cpp
  state/sleepers.cpp state/state.cpp state/targets.cpp
  host/listeners.cpp host/peers.cpp
  exec/activity_services.cpp exec/agent_services.cpp exec/effect_buffer.cpp exec/equality.cpp
  exec/event_passes.cpp exec/executor.cpp exec/mail_services.cpp exec/memory_services.cpp
  exec/peer_services.cpp exec/places.cpp exec/services.cpp exec/shared_services.cpp exec/sleep_services.cpp
  exec/value_services.cpp
  tick/block_sorter.cpp tick/grouping.cpp tick/lane_kernels.cpp tick/scanner.cpp tick/scheduler.cpp
  tick/turn_runner.cpp tick/worker_pool.cpp
  save/block_hasher.cpp save/writer.cpp
  world/command_queue.cpp world/effects.cpp world/lifecycle.cpp world/mail.cpp
  api/agents.cpp api/arguments.cpp api/finishing.cpp api/places.cpp api/spawning.cpp
  api/worlds.cpp
  LINKS bhv_vm)
# These are built for size. They load, bind, find names and print, and have no loop that a tick runs for each agent.
bhv_add_cold_sources(bhv_runtime
  support/error.cpp support/float_digits.cpp
  program/kept_values.cpp program/names.cpp program/program.cpp
  state/level_store.cpp state/levels.cpp state/value_text.cpp
  host/bindings.cpp host/environment.cpp host/tracer.cpp
  tick/sleep_audit.cpp
  patch/alignment.cpp patch/patch.cpp
  save/activities.cpp save/conversion.cpp save/decoder.cpp save/encoder.cpp save/field_loader.cpp save/load_report.cpp
  save/reader.cpp save/saved_scopes.cpp save/slot_loader.cpp save/translate.cpp
  world/exit_runner.cpp world/reloader.cpp world/validate.cpp world/world.cpp
  api/aot.cpp api/levels.cpp api/programs.cpp api/sharing.cpp)
# Padding outside loops would add 3% to the size.
target_compile_options(bhv_runtime PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-falign-functions=1;-falign-jumps=1>")
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)

add_subdirectory(debug)
