bhv_test_suite(frontend_tests
  analysis.cpp cases_test.cpp elements_test.cpp files_test.cpp limits_test.cpp messages_test.cpp model_test.cpp
  LINKS bhv_sema test_text
  SLOW Mutations.* Limits.BytesOfAProgram Limits.TokensOf* Limits.FilesAndSoTheDepthOfImports LargePrograms.*)
