bhv_library(bhv_dap adapter.cpp debuggee.cpp replay.cpp source_map.cpp LINKS bhv_live)
# It only turns requests into calls, and optimizing the JSON library for that would slow the build.
set_source_files_properties(adapter.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
