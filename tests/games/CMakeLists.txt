foreach(game hostage_rescue skirmish village)
  set(folder "${PROJECT_SOURCE_DIR}/examples/${game}")
  bhv_add_test(NAME games.${game}.behaviors COMMAND bhv test "${folder}/${game}.bhv")
  bhv_add_test(NAME games.${game}.matches SLOW
               COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${game}.sh" "$<TARGET_FILE:${game}>" ${backends})
endforeach()

find_package(Threads REQUIRED)
bhv_test_suite(games_tests crowd_test.cpp session_test.cpp LINKS hostage_rescue_game skirmish_game village_game Threads::Threads)
target_include_directories(games_tests PRIVATE $<TARGET_PROPERTY:skirmish_game,INCLUDE_DIRECTORIES>)
if(GAMES_HAVE_WINDOW)
  target_sources(games_tests PRIVATE window_test.cpp)
  target_link_libraries(games_tests PRIVATE SDL2::SDL2)
endif()
