bhv_library(bhv_format breaks.cpp format.cpp lines.cpp markup.cpp outline.cpp pieces.cpp quoting.cpp saved_form.cpp
  LINKS bhv_sema)
target_include_directories(bhv_format SYSTEM PRIVATE "${UTF8PROC_INCLUDE_DIR}")
