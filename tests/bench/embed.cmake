# cmake -DINPUT=file -DOUTPUT=file.cpp -DNAME=symbol -P embed.cmake: a file's bytes as a C++ array.
file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE "${OUTPUT}" "#include <cstddef>
extern const unsigned char ${NAME}[] = {${bytes}};
extern const std::size_t ${NAME}_size = sizeof ${NAME};
")
