set(hot state/agents.cpp world/commands.cpp tick/grouping.cpp state/mailbox.cpp exec/messages.cpp state/networks.cpp
        support/ordered_map.cpp state/paths.cpp world/places.cpp exec/services.cpp state/sleepers.cpp state/targets.cpp
        tick/turns.cpp)
set(cold api/aot.cpp host/bindings.cpp tick/crew.cpp support/error.cpp support/float_digits.cpp state/groups.cpp
         world/lives.cpp program/names.cpp world/replace.cpp state/state.cpp host/tracer.cpp state/value_text.cpp
         tick/worker.cpp world/world.cpp
         api/agents.cpp api/arguments.cpp api/places.cpp api/programs.cpp api/sharing.cpp api/worlds.cpp
         save/activities.cpp save/decoder.cpp save/encoder.cpp save/reader.cpp save/writer.cpp)
bhv_game_library(bhv_runtime ${hot} LINKS bhv_vm)
bhv_add_cold_sources(bhv_runtime ${cold})
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)

add_subdirectory(debug)
