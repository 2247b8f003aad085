bhv_test_suite(lint_tests lint_test.cpp soundness_test.cpp LINKS bhv_lint bhv_codegen bhv_testing test_text
  SLOW LintSoundness.*)

foreach(part settings files_as_saved programs formats fix explain)
  bhv_add_test(NAME lint.command.${part}
               COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/command.sh" "$<TARGET_FILE:bhv>" ${part})
endforeach()

find_program(BHV_JSONSCHEMA jsonschema)
if(BHV_JSONSCHEMA)
  bhv_add_test(NAME lint.command.sarif
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/command.sh" "$<TARGET_FILE:bhv>" sarif "${BHV_JSONSCHEMA}")
else()
  message(WARNING "Without the program jsonschema, SARIF output is not checked against its schema.")
endif()

bhv_add_test(NAME lint.own_sources COMMAND bhv lint --deny-warnings examples stdlib tests/lint/bench
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
