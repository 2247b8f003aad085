bhv_game_library(bhv_runtime
  support/error.cpp support/float_digits.cpp support/ordered_map.cpp
  program/names.cpp
  state/agents.cpp state/boards.cpp state/expectations.cpp state/groups.cpp state/mailbox.cpp state/navigator.cpp state/networks.cpp
  state/node_tree.cpp state/path_search.cpp state/paths.cpp
  state/sleepers.cpp state/state.cpp state/targets.cpp state/value_text.cpp
  host/bindings.cpp host/environment.cpp host/listeners.cpp host/peers.cpp host/tracer.cpp
  exec/activity_services.cpp exec/agent_services.cpp exec/effect_buffer.cpp exec/event_passes.cpp exec/executor.cpp
  exec/equality.cpp exec/mail_services.cpp exec/memory_services.cpp exec/peer_services.cpp exec/places.cpp exec/services.cpp exec/shared_services.cpp
  exec/sleep_services.cpp exec/value_services.cpp
  tick/block_sorter.cpp tick/grouping.cpp tick/lane_kernels.cpp tick/scanner.cpp tick/scheduler.cpp
 tick/turn_runner.cpp tick/worker_pool.cpp
  save/block_hasher.cpp save/encoder.cpp save/writer.cpp
  world/command_queue.cpp world/effects.cpp world/lifecycle.cpp world/mail.cpp world/reloader.cpp
  world/validate.cpp world/world.cpp
  api/agents.cpp api/arguments.cpp api/finishing.cpp api/places.cpp api/programs.cpp api/sharing.cpp api/spawning.cpp api/worlds.cpp
  LINKS bhv_vm)
# A callback may call almost any function of the API, and a game may hash or restore in every tick. So only
# loading is built for size.
bhv_add_cold_sources(bhv_runtime api/aot.cpp api/levels.cpp state/level_store.cpp state/levels.cpp
  program/kept_values.cpp program/program.cpp
  patch/alignment.cpp patch/patch.cpp
  save/activities.cpp save/conversion.cpp save/decoder.cpp save/field_loader.cpp save/load_report.cpp save/reader.cpp
  save/saved_scopes.cpp save/slot_loader.cpp save/translate.cpp tick/sleep_audit.cpp world/exit_runner.cpp)
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)

add_subdirectory(debug)
