bhv_add_test(NAME compatibility.tools SLOW
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tools.sh" $<TARGET_FILE:bhv> ${backends})

add_executable(version1_game version1/game.c)
bhv_configure(version1_game)
target_link_libraries(version1_game PRIVATE bhv::compiler bhv::recorder)
if(BHV_JIT)
  target_link_libraries(version1_game PRIVATE bhv::jit)
else()
  target_sources(version1_game PRIVATE no_jit.c)
endif()
bhv_add_test(NAME compatibility.version1_game COMMAND version1_game "${CMAKE_CURRENT_SOURCE_DIR}/version1")
