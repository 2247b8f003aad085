bhv_game_library(bhv_runtime
  support/ordered_map.cpp
  state/agents.cpp state/clocks.cpp state/expectations.cpp state/mailbox.cpp state/mailboxes.cpp
  state/node_search.cpp state/path_search.cpp state/paths.cpp state/sleepers.cpp state/targets.cpp
  host/action_events.cpp host/peers.cpp
  exec/activity_services.cpp exec/agent_services.cpp exec/effect_buffer.cpp
  exec/event_callbacks.cpp exec/event_passes.cpp exec/executor.cpp exec/input_window.cpp exec/mail_services.cpp
  exec/memory_services.cpp exec/peer_services.cpp exec/services.cpp exec/shared_services.cpp
  exec/sleep_services.cpp exec/value_services.cpp
  tick/chunk_reader.cpp tick/grouping.cpp tick/lane_kernels.cpp tick/scanner.cpp tick/turn_runner.cpp
  save/agent_hash.cpp save/block_hasher.cpp
  world/command_queue.cpp world/effects.cpp world/mail.cpp
  api/finishing.cpp
  LINKS bhv_vm)
# These are built for size. A tick spends little time in them, or is no faster if they are built for speed.
bhv_add_cold_sources(bhv_runtime
  support/error.cpp support/float_digits.cpp
  program/kept_values.cpp program/names.cpp program/program.cpp program/spelling.cpp program/type_spelling.cpp
  state/agents_loading.cpp state/boards.cpp state/groups.cpp state/level_store.cpp state/levels.cpp state/navigator.cpp
  state/networks.cpp state/node_tree.cpp state/payloads.cpp state/spawn_order.cpp state/state.cpp state/value_text.cpp
  host/bindings.cpp host/changed_rows.cpp host/chunk_bindings.cpp host/chunks.cpp host/environment.cpp
  host/listeners.cpp host/tracer.cpp
  exec/equality.cpp exec/executor_patches.cpp exec/executor_setup.cpp exec/places.cpp
  tick/block_sorter.cpp tick/scan_plan.cpp tick/scheduler.cpp tick/sleep_audit.cpp tick/worker_pool.cpp
  patch/alignment.cpp patch/patch.cpp
  save/activities.cpp save/conversion.cpp save/decoder.cpp save/encoder.cpp save/field_loader.cpp save/hash_plans.cpp
  save/load_report.cpp save/reader.cpp save/saved_scopes.cpp save/slot_loader.cpp save/translate.cpp save/writer.cpp
  world/agent_effects.cpp world/exit_runner.cpp world/lifecycle.cpp world/reloader.cpp world/world.cpp
  api/agents.cpp api/aot.cpp api/arguments.cpp api/batches.cpp api/chunks.cpp api/levels.cpp api/places.cpp
  api/programs.cpp api/sharing.cpp api/spawning.cpp api/values.cpp api/worlds.cpp)
# Padding outside loops would add 3% to the size.
target_compile_options(bhv_runtime PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-falign-functions=1;-falign-jumps=1>")
# A service that reads two of its arguments as one vector must wait until both have reached the cache.
set_source_files_properties(exec/event_passes.cpp exec/mail_services.cpp exec/sleep_services.cpp world/mail.cpp
                            DIRECTORY . "${PROJECT_SOURCE_DIR}"
                            PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>")
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)

add_subdirectory(debug)
add_subdirectory(reflection)
add_subdirectory(transfer)
