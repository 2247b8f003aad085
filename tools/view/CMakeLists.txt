# Each module comes after those that it imports.
set(modules data.js dom.js track.js story.js source.js sheet.js atlas.js lighting.js why.js details.js timeline.js player.js
            main.js)
list(TRANSFORM modules PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/page/")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated/page_template.cpp")
add_custom_command(
  OUTPUT "${generated}"
  COMMAND "${CMAKE_COMMAND}" "-DMODULES=${modules}" "-DOUTPUT=${generated}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS ${modules} page/page.html page/page.css embed.cmake
  COMMENT "Embedding the viewer's page"
  VERBATIM)

find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
bhv_library(bhv_view atlas.cpp id_map.cpp matching.cpp page.cpp recording.cpp version1.cpp "${generated}"
            LINKS bhv_graph bhv_vm)
target_link_libraries(bhv_view PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
