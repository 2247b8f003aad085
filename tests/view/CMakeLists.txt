bhv_add_test(NAME view.command COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/command.sh" "$<TARGET_FILE:bhv>")

add_executable(view_record record.cpp ../runtime/game.cpp)
bhv_configure_for_tests(view_record)
target_link_libraries(view_record PRIVATE bhv::recorder bhv::compiler bhv_native GTest::gtest)

bhv_node_test(NAME view.page SCRIPT page_test.js BROWSER ENVIRONMENT "RECORD=$<TARGET_FILE:view_record>")
bhv_node_test(NAME view.elements SCRIPT elements_test.js BROWSER)
