target_sources(bhv_bind PRIVATE source.cpp text.cpp types.cpp)
target_include_directories(bhv_bind SYSTEM PRIVATE "${UTF8PROC_INCLUDE_DIR}")
