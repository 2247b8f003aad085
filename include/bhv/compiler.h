/* The bhv compiler as a library, for a game's editor or for hot reload. C99; link bhv::compiler.
 *
 * Several threads may compile at the same time. Unlike the runtime, the compiler takes its memory from the
 * C++ heap. */
#ifndef BHV_COMPILER_H
#define BHV_COMPILER_H

#include "bhv/bhv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reading source */

/* Collects the bytes of one file. Valid until the read function returns. */
typedef struct bhv_source bhv_source;

/* Copies the file's next bytes. Returns 0 if the compiler wants no more bytes, because the file is too large
 * or memory ran out. */
int bhv_source_append(bhv_source* source, const void* bytes, size_t size);

/* Says why the file cannot be read, for the message of BHV_READ_FAILED. The text is copied. */
void bhv_source_explain(bhv_source* source, const char* cause);

/* What a read function says. */
typedef int32_t bhv_read_answer;
enum {
  BHV_READ_DONE = 0,     /* the file is what was appended */
  BHV_READ_MISSING = 1,  /* there is no such file: an import is looked for in the next folder */
  BHV_READ_FAILED = 2,   /* it is there, but cannot be read */
  BHV_READ_FROM_DISK = 3 /* the compiler reads the file from disk itself */
};

/* Called for the main file, and for each path where an import may be. It runs on the thread that compiles. */
typedef bhv_read_answer (*bhv_read)(void* user, const char* path, bhv_source* source);

/* ---- Compiling */

/* Flags of a compilation, to be combined with `|`. */
enum {
  BHV_COMPILE_STRIP = 1,      /* as `bhv build --strip` */
  BHV_COMPILE_WITH_TESTS = 2, /* as `bhv build --with-tests` */
  BHV_COMPILE_UNOPTIMIZED = 4 /* as `bhv build -O0` */
};

/* Zero it, set `size` to sizeof(bhv_compile_options), and then set what you need. */
typedef struct bhv_compile_options {
  size_t size;
  const char* const* import_paths; /* folders, as given with -I */
  uint32_t import_path_count;
  uint32_t flags;
  bhv_read read; /* null reads every file from disk */
  void* user;    /* given to `read` */
} bhv_compile_options;

/* The outcome of compiling. It is immutable, and owns all that its functions return. */
typedef struct bhv_compilation bhv_compilation;

/* Compiles a file and all that it imports, to the same bytes as `bhv build`. If a file has errors or cannot
 * be read, the result is BHV_ERROR_SOURCE, and `error` has the first error. After BHV_ERROR_SOURCE or BHV_OK,
 * the caller must destroy `*compilation`. After any other result, `*compilation` is null. `options` and
 * `error` may be null. */
bhv_result bhv_compile(const char* path, const bhv_compile_options* options, bhv_compilation** compilation,
                       bhv_error* error);

/* Null is ignored. */
void bhv_compilation_destroy(bhv_compilation* compilation);

/* The bytes for bhv_program_load, and in `size` their number; null and 0 if there were errors. */
const void* bhv_compilation_bytecode(const bhv_compilation* compilation, size_t* size);

/* The paths that were read or looked for, each once, counted from 0; null after the last. The result of
 * compiling can change only when one of these files changes. So watch these files, even after an error. */
const char* bhv_compilation_file(const bhv_compilation* compilation, uint32_t index);

/* ---- Diagnostics */

/* A range of source text. The end is exclusive. Lines and columns count from 1, and a column counts code
 * points. All four numbers are 0 if the whole file is meant, and `file` is null if there is no location at
 * all. */
typedef struct bhv_source_range {
  const char* file;
  uint32_t line;
  uint32_t column;
  uint32_t end_line;
  uint32_t end_column;
} bhv_source_range;

/* Only an error prevents bytecode. */
typedef int32_t bhv_severity;
enum { BHV_SEVERITY_ERROR = 0, BHV_SEVERITY_WARNING = 1 };

/* More about a diagnostic, often at another place. */
typedef struct bhv_note {
  bhv_source_range range;
  const char* message;
} bhv_note;

/* One thing that the compiler has to say. Later versions may add members at the end. */
typedef struct bhv_diagnostic {
  bhv_severity severity;
  uint32_t note_count;
  const bhv_note* notes;
  bhv_source_range range;
  const char* code; /* such as "percent-sum"; "unreadable" for the first file, "internal" for a bug in bhv */
  const char* message;
  const char* help;           /* advice, or "" */
  const char* fix;            /* text that an editor may put in place of `fix_range`, or null */
  bhv_source_range fix_range; /* what `fix` replaces */
  const char* text;           /* all of it as `bhv build` prints it, without color */
} bhv_diagnostic;

/* The diagnostics by file and position, counted from 0; null after the last. */
const bhv_diagnostic* bhv_compilation_diagnostic(const bhv_compilation* compilation, uint32_t index);

/* The `text` of all diagnostics together; "" if there are none. */
const char* bhv_compilation_text(const bhv_compilation* compilation);

#ifdef __cplusplus
}
#endif

#endif
