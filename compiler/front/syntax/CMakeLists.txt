include("${PROJECT_SOURCE_DIR}/cmake/Antlr.cmake")

bhv_antlr_library(bhv_grammar
  "${PROJECT_SOURCE_DIR}/grammar/BhvLexer.g4" "${PROJECT_SOURCE_DIR}/grammar/BhvParser.g4" bhv::grammar)

bhv_library(bhv_syntax
  build_code.cpp build_declarations.cpp build_statements.cpp keywords.cpp layout.cpp literals.cpp parse.cpp
  parse_section.cpp recognizer.cpp recovery.cpp syntax_errors.cpp tokens.cpp
  LINKS bhv_source)
target_link_libraries(bhv_syntax PRIVATE bhv_grammar)
