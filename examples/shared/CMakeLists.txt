# What the games share. Without the window's libraries they are still built, and play headless.

add_library(games_shared STATIC debugging.cpp files.cpp game.cpp options.cpp panel.cpp recording.cpp run.cpp scene.cpp
                                session.cpp)
bhv_configure(games_shared)
target_link_libraries(games_shared PUBLIC bhv::runtime bhv::link PRIVATE bhv::compiler bhv::recorder)
if(BHV_JIT)
  target_link_libraries(games_shared PRIVATE bhv::jit)
  set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS GAMES_HAVE_JIT)
endif()
# None of this runs in a match's inner loop, and optimizing it would only slow the build.
target_compile_options(games_shared PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

find_package(SDL2 2.0.18 CONFIG QUIET GLOBAL)
find_path(BHV_STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
find_library(BHV_STB_LIBRARY stb)
find_file(BHV_GAME_FONT DejaVuSansMono.ttf DOC "A monospaced TrueType font for the example games"
          PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu TTF dejavu-sans-mono-fonts)
if(SDL2_FOUND AND BHV_STB_INCLUDE_DIR AND BHV_STB_LIBRARY AND BHV_GAME_FONT)
  target_sources(games_shared PRIVATE window.cpp)
  set_source_files_properties(window.cpp PROPERTIES COMPILE_DEFINITIONS "GAMES_FONT=\"${BHV_GAME_FONT}\"")
  target_include_directories(games_shared SYSTEM PRIVATE "${BHV_STB_INCLUDE_DIR}")
  target_link_libraries(games_shared PRIVATE SDL2::SDL2 "${BHV_STB_LIBRARY}")
  set(GAMES_HAVE_WINDOW ON PARENT_SCOPE)
  # So that it cannot rot unseen.
  add_library(games_no_window OBJECT no_window.cpp)
  bhv_configure(games_no_window)
  target_link_libraries(games_no_window PRIVATE bhv::runtime)
else()
  message(STATUS "SDL2, stb or the font DejaVu Sans Mono is missing, so the example games will have no window")
  target_sources(games_shared PRIVATE no_window.cpp)
endif()

# add_game(NAME SOURCES...): the program NAME, from main.cpp and the library NAME_game, which runs NAME.bhv.
function(add_game name)
  add_library(${name}_game STATIC ${ARGN})
  bhv_configure(${name}_game)
  bhv_add_behaviors(${name}_game SOURCES ${name}.bhv BIND hpp OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(${name}_game PUBLIC games_shared)
  target_compile_definitions(${name}_game PRIVATE "GAME_BYTECODE=\"${PROJECT_BINARY_DIR}/${name}.bhc\""
                                                  "GAME_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/${name}.bhv\"")
  add_executable(${name} main.cpp)
  bhv_configure(${name})
  target_link_libraries(${name} PRIVATE ${name}_game)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()
