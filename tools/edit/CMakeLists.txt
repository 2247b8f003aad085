bhv_library(bhv_edit
  analysis.cpp declaring.cpp draft.cpp extraction.cpp folder.cpp gestures.cpp placement.cpp positions.cpp project.cpp
  snippets.cpp splicing.cpp tidying.cpp
  LINKS bhv_codegen bhv_lsp bhv_outline)
