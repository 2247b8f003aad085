bhv_test_suite(editor_tests gestures_test.cpp history_test.cpp LINKS bhv_edit test_text SLOW "AnyGesture*")

bhv_node_test(NAME editor.server SCRIPT server_test.js)
bhv_node_test(NAME editor.page SCRIPT page_test.js BROWSER)
bhv_node_test(NAME editor.building SCRIPT building_test.js BROWSER)
bhv_node_test(NAME editor.attach SCRIPT attach_test.js BROWSER GAME)
bhv_node_test(NAME editor.extension SCRIPT extension_test.js)
