bhv_test_suite(format_tests format_test.cpp LINKS bhv_codegen bhv_format test_text
  SLOW Format.RefusesAResultPastALimit Format.KeepsEveryProgramAndItsCommentsAndIsIdempotent)

foreach(folder examples stdlib)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
    bhv_add_test(NAME format.${folder} COMMAND bhv fmt --check ${folder} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endif()
endforeach()
