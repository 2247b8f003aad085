add_test(NAME compatibility.tools COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tools.sh" $<TARGET_FILE:bhv>)

add_executable(version1_game version1/game.c)
bhv_configure(version1_game)
target_link_libraries(version1_game PRIVATE bhv::compiler bhv::jit bhv::recorder)
add_test(NAME compatibility.version1_game COMMAND version1_game "${CMAKE_CURRENT_SOURCE_DIR}/version1")
