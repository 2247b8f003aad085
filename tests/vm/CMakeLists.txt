bhv_test_suite(vm_tests
  addresses_test.cpp arithmetic_test.cpp compilation.cpp constants_test.cpp loader_test.cpp optimizer_test.cpp records_test.cpp
  size_limits_test.cpp verifier_test.cpp wait_table_test.cpp
  LINKS bhv_codegen bhv_sema bhv_testing test_text
  SLOW SizeLimits.* Verifier.InstructionsAreCapped Verifier.TheMemoryOfALoadedProgramIsCapped)
if(BHV_JIT)
  target_compile_definitions(vm_tests PRIVATE BHV_HAS_JIT)
endif()
