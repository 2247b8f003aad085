/* editor FILE FOLDER: compiles the file in process, with imports from the folder, and plays it on the JIT. */
#include <bhv/compiler.h>
#include <bhv/jit.h>
#include <stdio.h>

#include "../game/play.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const char* const folders[] = {argv[2]};
  const bhv_compile_options options = {
      .size = sizeof options, .import_paths = folders, .import_path_count = 1};
  bhv_compilation* compilation = NULL;
  bhv_program* program = NULL;
  bhv_native* native = NULL;
  bhv_error error;

  bhv_result result = bhv_compile(argv[1], &options, &compilation, &error);
  if (result == BHV_OK) {
    size_t size = 0;
    const void* bytecode = bhv_compilation_bytecode(compilation, &size);
    result = bhv_program_load(bytecode, size, NULL, &program, &error);
  }
  if (result == BHV_OK) result = bhv_jit_compile(program, &native, &error);
  if (result != BHV_OK) fprintf(stderr, "%s\n", error.message);
  const int status = result == BHV_OK ? play(program, native) : 1;

  bhv_jit_destroy(native);
  bhv_program_destroy(program);
  bhv_compilation_destroy(compilation);
  return status;
}
