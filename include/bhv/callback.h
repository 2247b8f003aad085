/* How bhv calls the game: the one signature of every action and function, and the values it carries. */
#ifndef BHV_CALLBACK_H
#define BHV_CALLBACK_H

#include <stddef.h>
#include <stdint.h>

/* BHV_SHARED is defined by whoever uses the shared runtime, and BHV_EXPORTS while it is built. */
#if defined(_WIN32) && defined(BHV_EXPORTS)
#define BHV_API __declspec(dllexport)
#elif defined(_WIN32) && defined(BHV_SHARED)
#define BHV_API __declspec(dllimport)
#elif defined(BHV_EXPORTS)
#define BHV_API __attribute__((visibility("default")))
#else
#define BHV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A world holds agents, their shared data, a clock and the game's bindings. */
typedef struct bhv_world bhv_world;

/* An agent's id, and the value of an `entity`. It stays valid across saves and reloads. It is never given to
 * another agent, unless a load or a restore goes back to a time before this agent was spawned. 0 is `none`.
 */
typedef uint64_t bhv_agent;

/* One value of any type. A struct, an enum with fields and a bounded list are not in it: `as_pointer` points
 * to them, and they are laid out as docs/embedding.md says. */
typedef union bhv_value {
  uint8_t as_bool; /* 0 or 1 */
  int32_t as_int;
  float as_float;
  int64_t as_duration; /* microseconds */
  float as_vec3[3];
  uint32_t as_index;  /* an enum member, a string, a list or a node (0 is `none`) */
  uint64_t as_handle; /* an entity, a group, a board or an extern type (0 is `none`) */
  void* as_pointer;   /* a struct, an enum with fields or a bounded list */
  uint64_t reserved[2];
} bhv_value;

/* What a callback says. */
typedef int32_t bhv_answer;
enum {
  BHV_RUNNING = 0, /* call the action again in the agent's next turn */
  BHV_SUCCESS = 1,
  BHV_FAILURE = 2,
  BHV_PENDING = 3, /* do not call it again: the game will end it with bhv_finish */
  BHV_FAULT = 4    /* the agent cannot go on: stop it with the fault "game" */
};

/* The bytes that one run of an action may use as it likes. Saves hold them only for BHV_KEEP_RUNNING. */
#define BHV_SCRATCH_SIZE 8

/* The struct, and everything that it points to, is valid until the callback returns. */
typedef struct bhv_call {
  bhv_world* world;
  bhv_agent agent;
  uint32_t row;          /* the agent's row in the game's input arrays */
  uint32_t first;        /* actions: 1 in the first call of a run, else 0 */
  void* scratch;         /* actions and their cancel functions: 8-aligned, and zero in the first call */
  const bhv_value* args; /* one per parameter; not given to a cancel function */
  bhv_value* result;     /* with `->`: where the result goes, or its `as_pointer` does; zero unless written */
  uint32_t worker;       /* which worker of the bhv_schedule calls; otherwise 0 */
  bhv_value* reason;     /* actions with `fails`: the same as `result`, for a failure */
} bhv_call;

/* An action may give any answer. A function gives BHV_SUCCESS or BHV_FAULT. The answer of a cancel
 * function is ignored. A callback must return: no exception or longjmp may pass through bhv. */
typedef bhv_answer (*bhv_callback)(void* user, const bhv_call* call);

/* Where bhv gets its memory. `allocate` returns 16-aligned memory, or null. */
typedef struct bhv_allocator {
  void* (*allocate)(void* user, size_t size);
  void (*release)(void* user, void* memory, size_t size);
  void* user;
} bhv_allocator;

#ifdef __cplusplus
}
#endif

#endif
