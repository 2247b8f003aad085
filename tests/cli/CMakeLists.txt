bhv_test_suite(cli_tests build_test.cpp commands_test.cpp format_test.cpp game_test.cpp graph_test.cpp
  input_test.cpp patch_test.cpp testing_test.cpp workspace.cpp
  SLOW Build.GivesTheSameBytesEachTime Testing.ALongRunShowsProgressOnlyOnATerminal)
add_dependencies(cli_tests bhv minimal_game)
target_compile_definitions(cli_tests PRIVATE
  BHV_PROGRAM="$<TARGET_FILE:bhv>" BHV_MINIMAL_GAME="$<TARGET_FILE:minimal_game>" BHV_NM="${CMAKE_NM}"
  BHV_PROJECT_VERSION="${PROJECT_VERSION}" BHV_HAS_JIT=$<BOOL:${BHV_JIT}>)

bhv_add_test(NAME cli.output_files COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/output_files.sh" $<TARGET_FILE:bhv>)

find_program(BHV_GENHTML genhtml)
if(BHV_GENHTML)
  bhv_add_test(NAME cli.genhtml COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/genhtml.sh" $<TARGET_FILE:bhv>
               WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()
