/* The bhv runtime: load bytecode, bind it to the game, spawn agents and tick them. C99.
 *
 * A program is immutable, and worlds on any threads may share it. A world belongs to one thread at a time.
 * A callback may call any function here on its own world: what would change who takes turns is put off to
 * the end of the tick, and what cannot wait is refused with BHV_ERROR_BUSY. */
#ifndef BHV_BHV_H
#define BHV_BHV_H

#include "bhv/callback.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors */

typedef int32_t bhv_result;
enum {
  BHV_OK = 0,
  BHV_ERROR_MEMORY = 1,       /* an allocation failed */
  BHV_ERROR_ARGUMENT = 2,     /* a null pointer, a negative time, a row that an input lacks */
  BHV_ERROR_NOT_BYTECODE = 3, /* not a .bhc file */
  BHV_ERROR_VERSION = 4,      /* made by a newer bhv */
  BHV_ERROR_CORRUPT = 5,      /* truncated, damaged, or refused by the verifier */
  BHV_ERROR_TOO_LARGE = 6,    /* past a documented limit */
  BHV_ERROR_NOT_FOUND = 7,    /* the program has no such name */
  BHV_ERROR_TYPE = 8,         /* the program declares the name with other types */
  BHV_ERROR_UNBOUND = 9,      /* the kind needs an input, action or function that is not bound */
  BHV_ERROR_STALE = 10,       /* the agent has been despawned, or the action has ended */
  BHV_ERROR_BUSY = 11,        /* not possible from inside a callback */
  BHV_ERROR_NATIVE = 12       /* native code could not be made, or is for another program */
};

/* Filled in by the functions that have no world to keep their message. Passing null is allowed. */
typedef struct bhv_error {
  bhv_result code;
  char message[256];
} bhv_error;

/* The library's version, such as "1.2.0". */
const char* bhv_version(void);

/* ---- Programs */

typedef struct bhv_program bhv_program;

/* Reads and verifies a .bhc file, which need not be trusted. The bytes may be freed afterwards. A null
 * allocator means malloc. */
bhv_result bhv_program_load(const void* bytes, size_t size, const bhv_allocator* allocator,
                            bhv_program** program, bhv_error* error);

/* Its worlds and its native code must be destroyed first. Null is ignored. */
void bhv_program_destroy(bhv_program* program);

/* The text of a `string` value, owned by the program; null if there is none. */
const char* bhv_string_text(const bhv_program* program, uint32_t string);

/* The node called "Forest.n1", or 0. */
uint32_t bhv_node_find(const bhv_program* program, const char* name);

/* A node's bare name, owned by the program, and its position; null for `none`. `position` may be null. */
const char* bhv_node_info(const bhv_program* program, uint32_t node, float position[3]);

/* ---- Worlds */

/* A place in the source. `file` is null if the program was built with --strip. */
typedef struct bhv_location {
  const char* file;
  uint32_t line;
  uint32_t column;
} bhv_location;

typedef struct bhv_fault {
  bhv_agent agent;
  const char* name; /* "divide-by-zero", "out-of-range", "no-board", "no-place", "budget",
                       "out-of-memory" or "game" */
  bhv_location location;
} bhv_fault;

/* Zero it, set `size` to sizeof(bhv_world_options), and then set what you need. */
typedef struct bhv_world_options {
  size_t size;
  uint64_t seed;
  int64_t budget;                 /* loop rounds, calls and transitions in one turn; 0 for 10,000,000 */
  const bhv_allocator* allocator; /* null for the program's; the struct is copied */
  void* user;                     /* given to the three handlers, each of which may be null */
  void (*on_log)(void* user, bhv_agent agent, const char* text);
  /* Comes before the agent's running actions are cancelled. It may call bhv_restart. */
  void (*on_fault)(void* user, const bhv_fault* fault);
  /* A queued message was pushed out of a full mailbox. */
  void (*on_drop)(void* user, bhv_agent agent, const char* message);
} bhv_world_options;

/* `options` may be null. */
bhv_result bhv_world_create(const bhv_program* program, const bhv_world_options* options, bhv_world** world,
                            bhv_error* error);

/* Cancels every running action; no `exit` block runs. Null is ignored. */
bhv_result bhv_world_destroy(bhv_world* world);

/* Why the world's last failed call failed. Valid until the next call. */
const char* bhv_world_error(const bhv_world* world);

/* Native code for one program, from bhv/jit.h. */
typedef struct bhv_native bhv_native;

/* Runs this code from now on, or the interpreter if it is null. Agents keep their state. */
bhv_result bhv_world_use_native(bhv_world* world, const bhv_native* native);

/* ---- Bindings
 *
 * Each names what it binds together with the types that the game expects, so a mismatch is found here.
 * Spaces do not matter. Binding again replaces the binding. */

/* `declaration` is like "health: float". An agent's value is read at base + row * stride whenever the
 * program uses it, as the matching member of bhv_value (a bool is one byte). `count` is the number of
 * rows; bind again when the array moves. */
bhv_result bhv_bind_input(bhv_world* world, const char* declaration, const void* base, size_t stride,
                          uint32_t count);

/* `signature` is like "walk_to(node, float)". `cancel` may be null. */
bhv_result bhv_bind_action(bhv_world* world, const char* signature, bhv_callback call, bhv_callback cancel,
                           void* user);

/* For an `extern fn`. `signature` is like "can_see(entity) -> bool" or "say(string)". */
bhv_result bhv_bind_function(bhv_world* world, const char* signature, bhv_callback call, void* user);

/* ---- Agents */

/* Fails, by name, unless all that the kind can use is bound. `row` is the agent's row in the inputs.
 * From a callback the id is given at once, and the agent comes to life at the end of the tick. `agent`
 * may be null. */
bhv_result bhv_spawn(bhv_world* world, const char* kind, uint32_t row, bhv_agent* agent);

/* Cancels the agent's activity and ends its turns. It keeps its id, place and variables. */
bhv_result bhv_stop(bhv_world* world, bhv_agent agent);

/* Stops the agent and makes it as at spawn, with the same id, row, place and turn. */
bhv_result bhv_restart(bhv_world* world, bhv_agent agent);

/* Stops the agent and removes it. */
bhv_result bhv_despawn(bhv_world* world, bhv_agent agent);

/* 1 if the agent exists and has not been stopped, else 0. */
int bhv_is_alive(const bhv_world* world, bhv_agent agent);

/* As the statement `become`. `value` is like "Role.Sniper", or "Role" for the root. */
bhv_result bhv_set_descriptor(bhv_world* world, bhv_agent agent, const char* value);

/* Puts the agent at a node. */
bhv_result bhv_place(bhv_world* world, bhv_agent agent, uint32_t node);

/* In an action's callback: the number of this run among the agent's runs, for bhv_finish. */
uint32_t bhv_call_run(const bhv_call* call);

/* Ends an action that answered BHV_PENDING, with BHV_SUCCESS or BHV_FAILURE. The agent learns of it when
 * a tick next reaches the action. If the run has already ended, nothing happens: BHV_ERROR_STALE. */
bhv_result bhv_finish(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer);

/* ---- Time */

/* Advances the clock and gives every agent its turn. */
bhv_result bhv_tick(bhv_world* world, int64_t microseconds);

#ifdef __cplusplus
}
#endif

#endif
