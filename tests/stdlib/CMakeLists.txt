set(stdlib "${PROJECT_SOURCE_DIR}/stdlib")

bhv_add_test(NAME stdlib.vm COMMAND bhv test "${stdlib}")
if(BHV_JIT)
  bhv_add_test(NAME stdlib.jit SLOW COMMAND bhv test "${stdlib}" --backend jit)
endif()
bhv_add_test(NAME stdlib.is_covered COMMAND bhv test "${stdlib}" --coverage)
set_tests_properties(stdlib.is_covered PROPERTIES PASS_REGULAR_EXPRESSION " 100%  total\n")
bhv_add_test(NAME stdlib.built_in COMMAND bhv test "${CMAKE_CURRENT_SOURCE_DIR}/built_in.bhv")
bhv_add_test(NAME stdlib.docs_are_current
             COMMAND bash -o pipefail -c [["$0" | diff -u "$1" -]] "${stdlib}/write-docs.sh"
                     "${PROJECT_SOURCE_DIR}/docs/stdlib.md")
