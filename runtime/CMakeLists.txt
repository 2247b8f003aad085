bhv_game_library(bhv_runtime agents.cpp bindings.cpp commands.cpp error.cpp groups.cpp mailbox.cpp messages.cpp
                 names.cpp networks.cpp ordered_map.cpp paths.cpp places.cpp replace.cpp services.cpp state.cpp
                 targets.cpp tracer.cpp value_text.cpp world.cpp
                 api/agents.cpp api/arguments.cpp api/places.cpp api/programs.cpp api/sharing.cpp api/worlds.cpp
                 save/activities.cpp save/decoder.cpp save/encoder.cpp save/reader.cpp save/writer.cpp
                 LINKS bhv_vm)
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)
