bhv_add_test(NAME view.command COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/command.sh" "$<TARGET_FILE:bhv>")

find_program(BHV_DOT dot)
find_program(BHV_CHROMIUM NAMES chromium chromium-browser google-chrome)
# The language server's tests install the npm packages.
get_property(lsp_tests DIRECTORY ../lsp PROPERTY TESTS)
if("lsp.install" IN_LIST lsp_tests AND BHV_CHROMIUM AND BHV_DOT)
  bhv_add_test(NAME view.page SLOW COMMAND "${BHV_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/page_test.js")
  bhv_add_test(NAME view.elements SLOW COMMAND "${BHV_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/elements_test.js")
  set_tests_properties(view.page view.elements PROPERTIES
    FIXTURES_REQUIRED npm_packages
    ENVIRONMENT "BHV=$<TARGET_FILE:bhv>;CHROMIUM=${BHV_CHROMIUM};NODE_PATH=${PROJECT_SOURCE_DIR}/editors/vscode/node_modules")
else()
  message(WARNING "Without Node.js 20, npm, Chromium and Graphviz, the page of `bhv view` is not tested.")
endif()
