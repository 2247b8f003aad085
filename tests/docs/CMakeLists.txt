bhv_test_suite(docs_test docs_test.cpp LINKS bhv_codegen bhv_sema bhv_testing)
