find_package(fmt REQUIRED)

add_subdirectory(source)
add_subdirectory(syntax)
add_subdirectory(sema)
