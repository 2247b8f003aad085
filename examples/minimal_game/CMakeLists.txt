add_executable(minimal_game main.c)
bhv_configure(minimal_game)
target_link_libraries(minimal_game PRIVATE bhv::runtime)
set_target_properties(minimal_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_custom_command(
  OUTPUT "${PROJECT_BINARY_DIR}/sentry.bhc"
  COMMAND bhv build "${CMAKE_CURRENT_SOURCE_DIR}/sentry.bhv" -o "${PROJECT_BINARY_DIR}/sentry.bhc"
  DEPENDS bhv sentry.bhv
  VERBATIM)
add_custom_target(minimal_game_behaviors ALL DEPENDS "${PROJECT_BINARY_DIR}/sentry.bhc")
