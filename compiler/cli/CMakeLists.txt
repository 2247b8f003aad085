add_executable(bhv compile_commands.cpp loader.cpp main.cpp output_file.cpp run_commands.cpp terminal.cpp)
bhv_configure(bhv)
target_link_libraries(bhv PRIVATE bhv_codegen bhv_testing CLI11::CLI11)
set_target_properties(bhv PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
