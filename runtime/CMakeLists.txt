bhv_game_library(bhv_runtime agents.cpp api.cpp bindings.cpp error.cpp groups.cpp lifecycle.cpp mailbox.cpp
                 ordered_map.cpp paths.cpp services.cpp targets.cpp value_text.cpp world.cpp
                 LINKS bhv_vm)
target_compile_definitions(bhv_runtime PRIVATE BHV_VERSION="${PROJECT_VERSION}")
add_library(bhv::runtime ALIAS bhv_runtime)
