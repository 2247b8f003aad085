# Writes the files in MODULES to OUTPUT, as the definition of what modules.h declares.

set(arrays "")
set(entries "")
foreach(module IN LISTS MODULES)
  cmake_path(GET module STEM name)
  # Characters, since some compilers limit the length of a string literal.
  file(READ "${module}" digits HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${digits}")
  string(APPEND arrays "constexpr char ${name}_text[] = {${characters}};\n")
  string(APPEND entries "    {\"${name}\", {${name}_text, sizeof ${name}_text}},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"compiler/front/stdlib/modules.h\"

namespace bhv::stdlib {

${arrays}
constexpr Module kModules[] = {
${entries}};

std::span<const Module> modules() { return kModules; }

}  // namespace bhv::stdlib
")
