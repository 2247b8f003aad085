set(hot agents.cpp commands.cpp grouping.cpp mailbox.cpp messages.cpp networks.cpp ordered_map.cpp paths.cpp places.cpp
        services.cpp sleepers.cpp targets.cpp turns.cpp)
set(cold aot.cpp bindings.cpp crew.cpp error.cpp float_digits.cpp groups.cpp lives.cpp names.cpp replace.cpp state.cpp
         tracer.cpp value_text.cpp worker.cpp world.cpp
         api/agents.cpp api/arguments.cpp api/places.cpp api/programs.cpp api/sharing.cpp api/worlds.cpp
         save/activities.cpp save/decoder.cpp save/encoder.cpp save/reader.cpp save/writer.cpp)
bhv_game_library(bhv_runtime ${hot} LINKS bhv_vm)
bhv_add_cold_sources(bhv_runtime ${cold})
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)
