bhv_test_suite(graph_tests graph_test.cpp LINKS bhv_graph test_text)

find_program(BHV_DOT dot)
if(BHV_DOT)
  bhv_add_test(NAME graph.svg COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/svg.sh" $<TARGET_FILE:bhv>
               WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endif()
