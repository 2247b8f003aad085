# Writes the page to OUTPUT, as the definition of what page_template.h declares.

# The MODULES become one, which spares the build a bundler. So no two may declare the same name.
set(SCRIPT "")
foreach(module IN LISTS MODULES)
  file(READ "${module}" text)
  string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND SCRIPT "${text}")
endforeach()
file(READ "${CMAKE_CURRENT_LIST_DIR}/page/page.css" STYLE)
file(READ "${CMAKE_CURRENT_LIST_DIR}/page/page.html" page)
string(REPLACE "<link rel=\"stylesheet\" href=\"page.css\">" "<style>\n${STYLE}</style>" page "${page}")
string(REPLACE " src=\"main.js\">" ">\n${SCRIPT}" page "${page}")

# Characters, since some compilers limit the length of a string literal.
string(HEX "${page}" digits)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${digits}")
file(WRITE "${OUTPUT}" "#include \"tools/view/page_template.h\"

constexpr char kPage[] = {${characters}};

std::string_view bhv::view::page_template() { return {kPage, sizeof kPage}; }
")
