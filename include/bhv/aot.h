/* Runs native code that `bhv build --emit object` made and the game has linked. Part of the runtime. */
#ifndef BHV_AOT_H
#define BHV_AOT_H

#include "bhv/bhv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What an object file's one symbol holds: a program's bytecode and its native code. Constant. */
typedef struct bhv_aot bhv_aot;

/* Declares an object file's symbol, outside any function: BHV_AOT_DECLARE(bhv_aot_guard); */
#ifdef __cplusplus
#define BHV_AOT_DECLARE(symbol) extern "C" const bhv_aot symbol
#else
#define BHV_AOT_DECLARE(symbol) extern const bhv_aot symbol
#endif

/* As bhv_program_load, but the program's worlds run the object's native code. That code must stay in memory
 * until the program is destroyed. An object that was made for another version of the runtime, or for another
 * layout of its structs, gives BHV_ERROR_NATIVE. */
BHV_API bhv_result bhv_program_load_aot(const bhv_aot* object, const bhv_allocator* allocator,
                                        bhv_program** program, bhv_error* error);

/* Returns the .bhc inside the object. Pass it to bhv_program_load to run the same program on the interpreter.
 * Returns null, with a `size` of 0, if bhv_program_load_aot would refuse the object. */
BHV_API const void* bhv_aot_bytecode(const bhv_aot* object, size_t* size);

#ifdef __cplusplus
}
#endif

#endif
