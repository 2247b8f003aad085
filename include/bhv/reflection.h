/* Reflection: all that a game can see of a program, as plain structs. It is for bindings to other languages,
 * inspectors and tools. Link bhv::reflection, or the shared runtime. C99.
 *
 * Everything that a bhv_reflection points to belongs to it, and never changes. No string is null; one that
 * does not apply is "". A later version may add members at the end of each struct, which is why the arrays
 * hold pointers. */
#ifndef BHV_REFLECTION_H
#define BHV_REFLECTION_H

#include "bhv/ids.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each comment names the member of bhv_value that holds such a value. */
typedef int32_t bhv_type_kind;
enum {
  BHV_TYPE_BOOL = 1,         /* as_bool */
  BHV_TYPE_INT = 2,          /* as_int */
  BHV_TYPE_FLOAT = 3,        /* as_float */
  BHV_TYPE_DURATION = 4,     /* as_duration */
  BHV_TYPE_VEC3 = 5,         /* as_vec3 */
  BHV_TYPE_STRING = 6,       /* as_index */
  BHV_TYPE_ENUM = 7,         /* as_index */
  BHV_TYPE_LIST = 8,         /* as_index */
  BHV_TYPE_ENTITY = 9,       /* as_handle */
  BHV_TYPE_NODE = 10,        /* as_index */
  BHV_TYPE_GROUP = 11,       /* as_handle */
  BHV_TYPE_BOARD = 12,       /* as_handle */
  BHV_TYPE_EXTERN = 13,      /* as_handle */
  BHV_TYPE_STRUCT = 14,      /* as_pointer */
  BHV_TYPE_UNION = 15,       /* as_pointer: an enum with fields, which begins with a uint32_t tag */
  BHV_TYPE_BOUNDED_LIST = 16 /* as_pointer: it begins with a uint32_t length */
};

typedef struct bhv_type bhv_type;

/* An input, a variable, a parameter, or a field of a struct, a message or a board. */
typedef struct bhv_field {
  const char* name;
  const char* doc;         /* its doc comment; "" in a program built with --strip */
  const char* declaration; /* of an input, a variable or a board's field: as bhv/bhv.h takes it */
  const bhv_type* type;
  const bhv_type* key; /* of a map; otherwise null */
  /* Null if the source gives none. But a variable, and a board's field that is no map, always have their
   * initial value here. */
  const bhv_value* default_value;
  bhv_id id;       /* of `declaration`, or 0 */
  uint32_t offset; /* of a field of a struct or of a case: from the start of the whole value */
} bhv_field;

/* A member of an enum, or a case of an enum with fields. Its index is its value, or its tag. */
typedef struct bhv_member {
  const char* name;
  const char* doc;
  const bhv_field* const* fields;
  uint32_t field_count;
} bhv_member;

struct bhv_type {
  const char* name; /* as the source writes it, such as "float", "Order" or "[node; 8]" */
  const char* doc;
  const char* spelling;    /* as a declaration needs it, with the layout of a struct or an enum with fields */
  const bhv_type* element; /* of a list of either kind */
  const bhv_field* const* fields;   /* of a struct or a board */
  const bhv_member* const* members; /* of an enum, with or without fields */
  uint32_t field_count;
  uint32_t member_count;
  bhv_type_kind kind;
  uint32_t size; /* of a value in memory, such as in an input */
  uint32_t alignment;
  uint32_t capacity;     /* of a bounded list */
  uint32_t first_offset; /* of a bounded list's first item */
};

/* A kind, an action, an `extern fn` or a message. */
typedef struct bhv_signature {
  const char* name;
  const char* doc;
  const char* declaration; /* as bhv/bhv.h takes it, such as "walk_to(node, float)" */
  const bhv_field* const* parameters;
  const bhv_type* result; /* null without `->` */
  const bhv_type* reason; /* null without `fails` */
  bhv_id id;              /* of `declaration` */
  uint32_t parameter_count;
} bhv_signature;

/* The declarations are in the order of bhv_program_declaration. Private ones may share a name. If two boards
 * do, `types` has both, but each field and parameter of either type points to the same one of them. */
typedef struct bhv_reflection {
  const bhv_signature* const* kinds;
  const bhv_signature* const* actions;
  const bhv_signature* const* functions;
  const bhv_signature* const* messages;
  const bhv_field* const* inputs;
  const bhv_field* const* variables; /* each `var` and `drive` */
  const bhv_type* const* types;      /* the structs, enums, boards and extern types in use */
  uint32_t kind_count;
  uint32_t action_count;
  uint32_t function_count;
  uint32_t message_count;
  uint32_t input_count;
  uint32_t variable_count;
  uint32_t type_count;
} bhv_reflection;

/* Describes the program, in memory from the program's allocator. Two fields have the same type if their
 * `type` pointers are equal. Destroy the reflection before the program. A description of more than 256 MiB,
 * or a type whose spelling has more than 1 MiB, gives BHV_ERROR_TOO_LARGE. A load does not read the doc
 * comments and defaults, so a forged file can give BHV_ERROR_CORRUPT here. */
BHV_API bhv_result bhv_reflection_create(const bhv_program* program, const bhv_reflection** reflection);

/* Null is ignored. */
BHV_API void bhv_reflection_destroy(const bhv_reflection* reflection);

#ifdef __cplusplus
}
#endif

#endif
