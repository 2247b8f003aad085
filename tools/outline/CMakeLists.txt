find_package(nlohmann_json REQUIRED)
bhv_library(bhv_outline
  activities.cpp declarations.cpp document.cpp json.cpp members.cpp node.cpp outliner.cpp statements.cpp text.cpp
  LINKS bhv_format nlohmann_json::nlohmann_json)
