find_package(nlohmann_json REQUIRED)
bhv_library(bhv_lsp
  builtins.cpp channel.cpp completion.cpp cursor.cpp definitions.cpp formatting.cpp help.cpp index.cpp
  navigation.cpp problems.cpp protocol.cpp server.cpp workspace.cpp
  LINKS bhv_format bhv_lint bhv_project)
target_link_libraries(bhv_lsp PRIVATE nlohmann_json::nlohmann_json)
