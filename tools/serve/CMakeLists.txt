find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(Threads REQUIRED)
bhv_library(bhv_serve editing.cpp http.cpp running.cpp workbench.cpp LINKS bhv_live)
target_link_libraries(bhv_serve PRIVATE PkgConfig::httplib Threads::Threads)
# They only turn requests into calls, and optimizing the JSON library for that would slow the build.
set_source_files_properties(http.cpp running.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
