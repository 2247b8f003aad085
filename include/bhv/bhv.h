/* The bhv runtime: load bytecode, bind it to the game, spawn agents and tick them. C99.
 *
 * Threads. A program is immutable, and worlds on any threads may share it. A world belongs to one thread at
 * a time.
 *
 * Callbacks. A callback may call any function here on its own world. Most functions take effect immediately.
 * Functions marked "Deferred" take effect when the tick or the outer call ends, in the order in which they
 * were called. A change to an agent whose spawn or restart is still deferred is deferred too. Functions
 * marked "Not in callbacks" return BHV_ERROR_BUSY.
 *
 * Declarations. When a function passes values between the game and the program, it takes the name together
 * with the types that the game expects, as in "fear: float" or "walk_to(node, float)". If the program
 * declares other types, the result is BHV_ERROR_TYPE. Spaces do not matter. A struct and an enum with fields
 * are written with their layout, as in "seen: [Sighting{who: entity, at: vec3}; 8]" or
 * "obey(Order{Walk(to: vec3), Stop})".
 *
 * Pointers. For a struct, an enum with fields and a bounded list, the game sets the `as_pointer` of a
 * bhv_value to memory of its own, both to give a value and to get one. bhv never keeps that pointer.
 *
 * Errors. A call that fails changes nothing, and bhv_world_error says why. A string that bhv returns belongs
 * to the program, unless the function says otherwise. bhv never keeps a pointer to a string that the game
 * passes in. */
#ifndef BHV_BHV_H
#define BHV_BHV_H

#include "bhv/callback.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors */

/* BHV_OK, or what went wrong. */
typedef int32_t bhv_result;
enum {
  BHV_OK = 0,
  BHV_ERROR_MEMORY = 1,       /* an allocation failed, or the world is at its memory limit */
  BHV_ERROR_ARGUMENT = 2,     /* a null pointer, a negative time, a row that an input lacks */
  BHV_ERROR_NOT_BYTECODE = 3, /* not a .bhc file */
  BHV_ERROR_VERSION = 4,      /* made by a newer bhv */
  BHV_ERROR_CORRUPT = 5,      /* truncated, damaged, or refused by the verifier */
  BHV_ERROR_TOO_LARGE = 6,    /* past a documented limit */
  BHV_ERROR_NOT_FOUND = 7,    /* the program has no such name, or no such message is waiting */
  BHV_ERROR_TYPE = 8,         /* the program declares the name with other types, or a value is out of range */
  BHV_ERROR_UNBOUND = 9,      /* the kind needs an input, action or function that is not bound */
  BHV_ERROR_STALE = 10,       /* the agent, group or board is gone, or the action has ended */
  BHV_ERROR_BUSY = 11,        /* not possible now, as from inside a callback */
  BHV_ERROR_NATIVE = 12,      /* native code could not be made, or is for another program */
  BHV_ERROR_NOT_SAVE = 13,    /* not a save */
  BHV_ERROR_WRITE = 14,       /* the game's write function failed */
  BHV_ERROR_SOURCE = 15,      /* the source has errors; only from bhv/compiler.h */
  BHV_ERROR_ORDERED = 16,     /* the kind is not independent; only from bhv_check_independent */
  BHV_ERROR_UNHANDLED = 17,   /* the tick is complete, but a fault or a drop had no handler; see bhv_tick */
  BHV_ERROR_LOSS = 18         /* a load or a reload would lose data, and there is no reset handler to tell */
};

/* Filled in by the functions that have no world to keep their message. Passing null is allowed. */
typedef struct bhv_error {
  bhv_result code;
  char message[256];
} bhv_error;

/* The library's version, such as "1.2.0". */
BHV_API const char* bhv_version(void);

/* ---- Programs
 *
 * The numbers of strings, lists, enum members, nodes, and declared groups and boards belong to one program.
 * Look them up again after a reload. */

/* Verified bytecode. */
typedef struct bhv_program bhv_program;

/* Reads and verifies a .bhc file, which is safe even if you do not trust the file. The bytes may be freed
 * afterwards. A null allocator means malloc. */
BHV_API bhv_result bhv_program_load(const void* bytes, size_t size, const bhv_allocator* allocator,
                                    bhv_program** program, bhv_error* error);

/* Destroy the program only when no world runs it, and after its checkpoints and native code. Null is ignored.
 */
BHV_API void bhv_program_destroy(bhv_program* program);

/* What bhv_program_declaration lists. */
typedef int32_t bhv_declaration_kind;
enum {
  BHV_DECLARED_INPUT = 0,    /* "health: float" */
  BHV_DECLARED_ACTION = 1,   /* "walk_to(node, float)" */
  BHV_DECLARED_FUNCTION = 2, /* "can_see(entity) -> bool" */
  BHV_DECLARED_MESSAGE = 3,  /* "Spotted(entity, vec3)" */
  BHV_DECLARED_VARIABLE = 4, /* "fear: float", for a `var` or a `drive` */
  BHV_DECLARED_AGENT = 5     /* "Guard" */
};

/* Returns the declaration of this kind at `index`, counted from 0, or null after the last one. */
BHV_API const char* bhv_program_declaration(const bhv_program* program, bhv_declaration_kind kind,
                                            uint32_t index);

/* The text of a `string` value; null if there is none. This also works for a string that only a save had. */
BHV_API const char* bhv_string_text(const bhv_program* program, uint32_t string);

/* The `string` with this text, or -1. It finds only the strings that appear in the source. */
BHV_API int32_t bhv_string_find(const bhv_program* program, const char* text);

/* The value of the enum member called "Item.Wood", or -1. */
BHV_API int32_t bhv_enum_find(const bhv_program* program, const char* name);

/* The bare name of a value of the enum called `type`; null if there is none. */
BHV_API const char* bhv_enum_name(const bhv_program* program, const char* type, uint32_t value);

/* How many items a list value has. */
BHV_API uint32_t bhv_list_length(const bhv_program* program, uint32_t list);

/* One item of a list value; all zero past its end, and for an item that passes by pointer. */
BHV_API bhv_value bhv_list_item(const bhv_program* program, uint32_t list, uint32_t index);

/* Copies an item that passes by pointer. `size` must be the size of the item's type. Gives BHV_ERROR_ARGUMENT
 * past the end of the list, and BHV_ERROR_TYPE for another size. */
BHV_API bhv_result bhv_list_copy_item(const bhv_program* program, uint32_t list, uint32_t index, void* item,
                                      size_t size);

/* The node called "Forest.n1", or 0. Nodes are numbered from 1, without gaps. */
BHV_API uint32_t bhv_node_find(const bhv_program* program, const char* name);

/* A node's bare name; null if there is no such node. */
BHV_API const char* bhv_node_name(const bhv_program* program, uint32_t node);

/* The name of a node's network, also for a node of a level; null if there is none. */
BHV_API const char* bhv_node_network(const bhv_program* program, uint32_t node);

/* The declared group with this name, or 0. */
BHV_API uint64_t bhv_group_find(const bhv_program* program, const char* name);

/* The name of a declared group; null for any other. */
BHV_API const char* bhv_group_name(const bhv_program* program, uint64_t group);

/* The declared board with this name, or 0. */
BHV_API uint64_t bhv_board_find(const bhv_program* program, const char* name);

/* ---- Worlds */

/* A place in the source. `file` is null if it is not known, as in a program built with --strip. */
typedef struct bhv_location {
  const char* file;
  uint32_t line;
  uint32_t column;
} bhv_location;

/* What stopped an agent. */
typedef struct bhv_fault {
  bhv_agent agent;
  const char* name; /* "divide-by-zero", "out-of-range", "no-board", "no-place", "budget",
                       "too-many", "out-of-memory", "game" or "full" */
  bhv_location location;
} bhv_fault;

/* Zero it, set `size` to sizeof(bhv_world_options), and then set what you need. */
typedef struct bhv_world_options {
  size_t size;
  uint64_t seed;
  int64_t budget; /* loop rounds, calls, transitions and messages in one turn; 0 for 10,000,000 */
  const bhv_allocator* allocator; /* null for the program's; the struct is copied */
  void* user;                     /* given to the three handlers, each of which may be null */
  /* A line from `log`, valid until the handler returns. */
  void (*on_log)(void* user, bhv_agent agent, const char* text);
  /* Called after a fault, before the agent's running actions are cancelled. It may call bhv_restart. */
  void (*on_fault)(void* user, const bhv_fault* fault);
  /* A message was pushed out of a full mailbox. */
  void (*on_drop)(void* user, bhv_agent agent, const char* message);
  size_t memory_limit; /* in bytes, for its state, and again for its working memory; 0 for 1 GiB */
} bhv_world_options;

/* `options` may be null. */
BHV_API bhv_result bhv_world_create(const bhv_program* program, const bhv_world_options* options,
                                    bhv_world** world, bhv_error* error);

/* Cancels every running action; no `exit` block runs. Null is ignored. Not in callbacks. */
BHV_API bhv_result bhv_world_destroy(bhv_world* world);

/* Why the world's last failed call failed. It belongs to the world, and the next failure overwrites it. */
BHV_API const char* bhv_world_error(const bhv_world* world);

/* The program that the world runs now. */
BHV_API const bhv_program* bhv_world_program(const bhv_world* world);

/* Native code for one program, from bhv/jit.h. */
typedef struct bhv_native bhv_native;

/* Makes the world run this native code. Null switches back to the program's own code, which is the
 * interpreter or the program's ahead-of-time code. Agents keep their state. Not in callbacks. */
BHV_API bhv_result bhv_world_use_native(bhv_world* world, const bhv_native* native);

/* Advances the clock and gives every agent its turn. Not in callbacks.
 *
 * The result is BHV_ERROR_UNHANDLED if an agent has faulted and the world has no `on_fault`, or if a message
 * was dropped and the world has no `on_drop`. The tick is complete all the same, and the game may go on.
 * bhv_world_error describes the first such event. An event between two ticks, such as a fault in bhv_spawn,
 * is reported by the next tick. */
BHV_API bhv_result bhv_tick(bhv_world* world, int64_t microseconds);

/* The world's clock, in microseconds. */
BHV_API int64_t bhv_now(const bhv_world* world);

/* How many ticks have begun. */
BHV_API uint64_t bhv_tick_count(const bhv_world* world);

/* ---- Bindings. Binding again replaces the binding. */

/* `declaration` is like "health: float". An agent's value is read at base + row * stride whenever the
 * program uses it, as the matching member of bhv_value (a bool is one byte) or as what `as_pointer` would
 * point to. `count` is the number of rows; bind again when the array moves. */
BHV_API bhv_result bhv_bind_input(bhv_world* world, const char* declaration, const void* base, size_t stride,
                                  uint32_t count);

/* Binds an input to the default that the program declares for it, for all rows. After a reload it has the new
 * program's default. An input without a default gives BHV_ERROR_UNBOUND. */
BHV_API bhv_result bhv_bind_default(bhv_world* world, const char* declaration);

/* The same, for every input that has a default and is not bound yet. */
BHV_API bhv_result bhv_bind_defaults(bhv_world* world);

/* Flags of a binding, to be combined with `|`. */
enum {
  /* The game saves and restores its own state for this action together with the world. So a load or a restore
     does not cancel the current runs, and does not start the saved runs again. The saved runs continue. */
  BHV_KEEP_RUNNING = 1,
  /* The callbacks may run for different agents in any order and at the same time. See bhv_set_schedule. */
  BHV_INDEPENDENT = 2
};

/* `signature` is like "walk_to(node, float)" or "find_cover(vec3) -> vec3 fails Trouble". `cancel` may be
 * null. */
BHV_API bhv_result bhv_bind_action(bhv_world* world, const char* signature, bhv_callback call,
                                   bhv_callback cancel, void* user, uint32_t flags);

/* For an `extern fn`. `signature` is like "can_see(entity) -> bool" or "say(string)". */
BHV_API bhv_result bhv_bind_function(bhv_world* world, const char* signature, bhv_callback call, void* user,
                                     uint32_t flags);

/* In an action's callback or its cancel function: the number of this run among the agent's runs. */
BHV_API uint32_t bhv_call_run(const bhv_call* call);

/* Ends an action that answered BHV_PENDING, with BHV_SUCCESS, BHV_FAILURE or BHV_FAULT. The agent sees the
 * result, or gets the fault "game", when a tick next reaches the action. If the run has already ended, the
 * call changes nothing and returns BHV_ERROR_STALE. */
BHV_API bhv_result bhv_finish(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer);

/* The same, with the result of a success or the reason for a failure. `signature` is the action's, as it is
 * bound. A null `value` is the zero value, which bhv_finish gives too. BHV_FAULT takes no value. */
BHV_API bhv_result bhv_finish_with(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer,
                                   const char* signature, const bhv_value* value);

/* ---- Grouping and threads
 *
 * A kind is independent if its turns change no board or group, and all of its actions and functions are bound
 * with BHV_INDEPENDENT. Its agents then take their turns grouped by where they wait, which is much faster,
 * and on several threads if the world has any. The calls that each agent makes, and the world's state, are
 * the same as in an ordered tick. The handlers for logs, faults and drops run in turn order, after the kind's
 * turns.
 *
 * An independent callback must not change an input of another agent, and must call bhv only through the
 * `world` in its bhv_call. During the turns, that pointer gives restricted access to the world; after the
 * turns it is the world itself. Through the restricted pointer the callback can
 * - read its own agent, boards, groups, networks and bhv_is_alive;
 * - finish the actions of its own agent, restart that agent, and set its variables and descriptors;
 * - send, and call the other functions marked "Deferred", except bhv_spawn.
 * Every other call returns BHV_ERROR_BUSY. */

/* One worker's share of a kind's turns. */
typedef void (*bhv_job)(void* data, uint32_t worker);

/* The most workers that a schedule can have. */
#define BHV_MAX_WORKERS 256

/* Zero it, set `size` to sizeof(bhv_schedule), and then set what you need. */
typedef struct bhv_schedule {
  size_t size;
  /* Calls job(data, worker) once for each worker below `count`, on any threads, and returns when all have
   * ended. The world's allocator is called from the jobs too. Null for no threads. */
  void (*parallel_for)(void* user, bhv_job job, void* data, uint32_t count);
  void* user;
  uint32_t workers;     /* the highest `count`; a worker takes 4,096 agents at a time */
  uint32_t keeps_order; /* 1 turns grouping off */
} bhv_schedule;

/* Sets how independent kinds are ticked. Null is the default: grouped, on one thread. Not in callbacks. */
BHV_API bhv_result bhv_set_schedule(bhv_world* world, const bhv_schedule* schedule);

/* Gives BHV_OK if the kind is independent, and otherwise BHV_ERROR_ORDERED with the reason as its message. */
BHV_API bhv_result bhv_check_independent(const bhv_world* world, const char* kind);

/* ---- An agent's life */

/* Fails unless every input, action and function that the kind can use is bound; the error names what is
 * missing. `row` is the agent's row in the inputs. `agent` may be null. Deferred, but `agent` gets the id
 * immediately. */
BHV_API bhv_result bhv_spawn(bhv_world* world, const char* kind, uint32_t row, bhv_agent* agent);

/* Zero it, set `size` to sizeof(bhv_spawn_options), and then set what you need. */
typedef struct bhv_spawn_options {
  size_t size;
  uint32_t row;
  const bhv_value* arguments;     /* one for each of the kind's parameters; null for their defaults */
  uint32_t node;                  /* where it begins, as for bhv_place; or 0 */
  const float* position;          /* or three floats, as for bhv_place_at; or null */
  const char* network;            /* of that position; or null */
  const char* const* descriptors; /* values such as "Role.Leader", which replace those of the kind */
  uint32_t descriptor_count;
} bhv_spawn_options;

/* As bhv_spawn. The agent has its arguments, its place and its descriptor values before its statements run.
 * With arguments, `kind` is like "Soldier(vec3, [node])". `options` may be null. */
BHV_API bhv_result bhv_spawn_with(bhv_world* world, const char* kind, const bhv_spawn_options* options,
                                  bhv_agent* agent);

/* Cancels the agent's activity and ends its turns. It keeps its id, place and variables. Deferred. */
BHV_API bhv_result bhv_stop(bhv_world* world, bhv_agent agent);

/* Stops the agent and initializes it again, as if it were newly spawned. It keeps its id, row, place,
 * position in the turn order, pace and pause, and gets the arguments and descriptor values of its spawn
 * again. Deferred. */
BHV_API bhv_result bhv_restart(bhv_world* world, bhv_agent agent);

/* Stops the agent and removes it. Deferred. */
BHV_API bhv_result bhv_despawn(bhv_world* world, bhv_agent agent);

/* 1 if the agent exists and has not been stopped, else 0. */
BHV_API int bhv_is_alive(const bhv_world* world, bhv_agent agent);

/* Gives the agent another row, as when an ECS has moved its data. Not in the agent's own callbacks. */
BHV_API bhv_result bhv_set_row(bhv_world* world, bhv_agent agent, uint32_t row);

/* A paused agent takes no turns, and the time does not count for its `wait`, `for`, `within`, `after`,
 * `every` and `dt`. It stays alive, its actions are not cancelled, and its mail waits. Deferred. */
BHV_API bhv_result bhv_set_paused(bhv_world* world, bhv_agent agent, int is_paused);

/* The agent takes a turn in every `pace`-th tick, 1 by default. Agents are spread over the ticks by their
 * order of spawning. `dt` includes the skipped ticks, and messages wait for the next turn. Deferred. */
BHV_API bhv_result bhv_set_pace(bhv_world* world, bhv_agent agent, uint32_t pace);

/* ---- Asking about agents
 *
 * A function with `items` and `capacity` fills in as many as fit, and sets `count` to how many there are. */

/* All agents, stopped ones too, in the order of their turns. */
BHV_API bhv_result bhv_get_agents(const bhv_world* world, bhv_agent* items, uint32_t capacity,
                                  uint32_t* count);

/* Set `size` to sizeof(bhv_agent_info) before asking for it. */
typedef struct bhv_agent_info {
  size_t size;
  const char* kind;
  uint32_t number; /* 1 for the first agent spawned */
  uint32_t row;
  uint32_t pace;
  uint32_t node; /* its `here` */
  float position[3];
  uint8_t is_alive;
  uint8_t is_paused;
  uint8_t is_listening;
} bhv_agent_info;

/* Fills in `info`. */
BHV_API bhv_result bhv_get_agent(const bhv_world* world, bhv_agent agent, bhv_agent_info* info);

/* What an entry of bhv_get_activities is. */
typedef int32_t bhv_activity_kind;
enum {
  BHV_ACTIVITY_BEHAVIOR = 0,
  BHV_ACTIVITY_STATE = 1,
  BHV_ACTIVITY_LIST = 2, /* a task list; one without a name is named after where it is written */
  BHV_ACTIVITY_ACTION = 3
};

/* One thing that an agent is in the middle of. */
typedef struct bhv_activity {
  bhv_activity_kind kind;
  uint32_t depth; /* how many of the earlier entries contain this one */
  const char* name;
  const char* variant;   /* of a behavior, such as "Role.Leader"; otherwise "" */
  uint32_t is_running;   /* of an action: 0 while it is suspended or waits to start again */
  uint32_t run;          /* of a running action, as bhv_call_run gives it */
  uint32_t is_suspended; /* 1 while an interrupt has suspended it, else 0 */
} bhv_activity;

/* What the agent is doing, outermost first. */
BHV_API bhv_result bhv_get_activities(const bhv_world* world, bhv_agent agent, bhv_activity* items,
                                      uint32_t capacity, uint32_t* count);

/* As `in` in a test: `name` is like "Combat" or "Combat.Fire". Sets `answer` to 0 or 1. */
BHV_API bhv_result bhv_is_in(const bhv_world* world, bhv_agent agent, const char* name, int* answer);

/* As `doing` in a test: `action` is a bare name. Sets `answer` to 0 or 1. */
BHV_API bhv_result bhv_is_doing(const bhv_world* world, bhv_agent agent, const char* action, int* answer);

/* Sets `outcome` to BHV_SUCCESS or BHV_FAILURE if the agent's `do once` has ended, and otherwise to
 * BHV_RUNNING. The result is BHV_ERROR_STALE for an agent that has stopped. */
BHV_API bhv_result bhv_get_outcome(const bhv_world* world, bhv_agent agent, bhv_answer* outcome);

/* ---- An agent's data */

/* Reads a `var` or a `drive`. `declaration` is like "fear: float". */
BHV_API bhv_result bhv_get_variable(const bhv_world* world, bhv_agent agent, const char* declaration,
                                    bhv_value* value);

/* Writes a `var` or a `drive`. The value of a drive is clamped. */
BHV_API bhv_result bhv_set_variable(bhv_world* world, bhv_agent agent, const char* declaration,
                                    const bhv_value* value);

/* As the statement `become`. `value` is like "Role.Sniper", or "Role" for the root. */
BHV_API bhv_result bhv_set_descriptor(bhv_world* world, bhv_agent agent, const char* value);

/* Sets `value` to the bare name of the agent's value of a descriptor: "Sniper" for "Role". */
BHV_API bhv_result bhv_get_descriptor(const bhv_world* world, bhv_agent agent, const char* descriptor,
                                      const char** value);

/* What the statement `use` can switch. */
typedef int32_t bhv_script_kind;
enum { BHV_PERSONALITY = 0, BHV_PARENT_SCRIPT = 1, BHV_TARGET_SCRIPT = 2 };

/* As the statement `use`; a null name is `none`. If that changes the active list, the agent drops its task.
 */
BHV_API bhv_result bhv_set_script(bhv_world* world, bhv_agent agent, bhv_script_kind kind, const char* name);

/* Sets `name` to what the agent uses, or to null. */
BHV_API bhv_result bhv_get_script(const bhv_world* world, bhv_agent agent, bhv_script_kind kind,
                                  const char** name);

/* As `add_target`: a target that is not alive is ignored. */
BHV_API bhv_result bhv_add_target(bhv_world* world, bhv_agent agent, bhv_agent target, float importance);

/* As `remove_target`. */
BHV_API bhv_result bhv_remove_target(bhv_world* world, bhv_agent agent, bhv_agent target);

/* An entry of bhv_get_targets. */
typedef struct bhv_target {
  bhv_agent agent;
  float importance;
} bhv_target;

/* The agent's targets, at most 8, in the order added. */
BHV_API bhv_result bhv_get_targets(const bhv_world* world, bhv_agent agent, bhv_target* items,
                                   uint32_t capacity, uint32_t* count);

/* ---- Places and networks */

/* Puts the agent at a node. Deferred, but an agent placed in its own turn sees that at once. */
BHV_API bhv_result bhv_place(bhv_world* world, bhv_agent agent, uint32_t node);

/* Says whether the agent could get from `position` to the node. */
typedef int (*bhv_reachable)(void* user, bhv_agent agent, const float position[3], uint32_t node);

/* Puts the agent at a position. Its `here` becomes the nearest node of the network that `reachable` accepts.
 * `reachable` is called during this call, for the nearest node first. A null `reachable` accepts every node.
 * If `network` is null, or no node is accepted, `here` is `none`. Deferred like bhv_place. */
BHV_API bhv_result bhv_place_at(bhv_world* world, bhv_agent agent, const float position[3],
                                const char* network, bhv_reachable reachable, void* user);

/* Where the node is in this world. */
BHV_API bhv_result bhv_get_node_position(const bhv_world* world, uint32_t node, float position[3]);

/* Moves a node, and so changes the lengths of its links. Agents stay where they were placed. Deferred. */
BHV_API bhv_result bhv_move_node(bhv_world* world, uint32_t node, const float position[3]);

/* Closes or opens the link from one node to another, in that direction only. Deferred. */
BHV_API bhv_result bhv_set_link_open(bhv_world* world, uint32_t from, uint32_t to, int is_open);

/* As `next_hop` and `path_length`. Either result may be null. */
BHV_API bhv_result bhv_get_route(const bhv_world* world, uint32_t from, uint32_t to, uint32_t* next_hop,
                                 float* length);

/* ---- Messages */

/* As `send`. `signature` is like "Spotted(entity, vec3)", or "Regroup" without fields, and `fields` has a
 * value for each. `sender` may be 0. A stopped receiver gets nothing. */
BHV_API bhv_result bhv_send(bhv_world* world, bhv_agent sender, bhv_agent receiver, const char* signature,
                            const bhv_value* fields);

/* As bhv_send, to every member of the group except the sender. */
BHV_API bhv_result bhv_send_to_group(bhv_world* world, bhv_agent sender, uint64_t group,
                                     const char* signature, const bhv_value* fields);

/* While the game listens for an agent, such as the player's, the game gets a copy of each message sent to
 * that agent. The copy is available from the end of the tick in which it was sent. The agent's `mailbox` size
 * limits how many copies can wait, and one more pushes out the oldest. The waiting copies are lost when the
 * listening ends or the agent stops. */
BHV_API bhv_result bhv_set_listening(bhv_world* world, bhv_agent agent, int is_listening);

/* The bare name of the oldest message that waits for the game; null if there is none. */
BHV_API const char* bhv_next_message(const bhv_world* world, bhv_agent agent);

/* Takes the oldest waiting message of this type, or gives BHV_ERROR_NOT_FOUND. `fields` needs room for one
 * value for each field. `fields` and `sender` may be null. A null `signature` throws away the oldest of any
 * type. */
BHV_API bhv_result bhv_receive(bhv_world* world, bhv_agent agent, const char* signature, bhv_agent* sender,
                               bhv_value* fields);

/* ---- Groups */

/* As `new group`. The handle stays valid across saves and reloads. */
BHV_API bhv_result bhv_group_create(bhv_world* world, uint64_t* group);

/* As `destroy`: it does nothing to a declared group. */
BHV_API bhv_result bhv_group_destroy(bhv_world* world, uint64_t group);

/* As `join` by that agent. It has no effect on a stopped agent. */
BHV_API bhv_result bhv_group_join(bhv_world* world, uint64_t group, bhv_agent agent);

/* As `leave` by that agent. */
BHV_API bhv_result bhv_group_leave(bhv_world* world, uint64_t group, bhv_agent agent);

/* The members, in the order in which they joined. */
BHV_API bhv_result bhv_group_members(const bhv_world* world, uint64_t group, bhv_agent* items,
                                     uint32_t capacity, uint32_t* count);

/* ---- Boards. A `field` is like "sightings: int" or "posts: map<node, entity>". */

/* As `new Intel`. The handle stays valid across saves and reloads. */
BHV_API bhv_result bhv_board_create(bhv_world* world, const char* type, uint64_t* board);

/* As `destroy`: it does nothing to a declared board. */
BHV_API bhv_result bhv_board_destroy(bhv_world* world, uint64_t board);

/* Reads a field. `key` is for a map, where a missing key reads as zero; otherwise it is null. */
BHV_API bhv_result bhv_board_get(const bhv_world* world, uint64_t board, const char* field,
                                 const bhv_value* key, bhv_value* value);

/* Writes a field, or with a `key` an entry of a map. */
BHV_API bhv_result bhv_board_set(bhv_world* world, uint64_t board, const char* field, const bhv_value* key,
                                 const bhv_value* value);

/* Removes an entry of a map, if it is there. */
BHV_API bhv_result bhv_board_remove(bhv_world* world, uint64_t board, const char* field,
                                    const bhv_value* key);

/* A map's keys, in the order of insertion. */
BHV_API bhv_result bhv_board_keys(const bhv_world* world, uint64_t board, const char* field, bhv_value* items,
                                  uint32_t capacity, uint32_t* count);

/* ---- Tracing */

/* What a trace event reports. A program built with --strip has none of the first four. */
typedef int32_t bhv_trace_kind;
enum {
  BHV_TRACE_STATE = 0,   /* a state is entered or interrupted, or a behavior ends, and the rule behind it */
  BHV_TRACE_VARIANT = 1, /* the variant chosen */
  BHV_TRACE_LIST = 2,    /* the active list, and where it comes from */
  BHV_TRACE_TASK = 3,    /* the task chosen, and the roll */
  BHV_TRACE_START = 4,   /* an action, with its arguments */
  BHV_TRACE_SUCCESS = 5,
  BHV_TRACE_FAILURE = 6,
  BHV_TRACE_CANCEL = 7,
  BHV_TRACE_UNHEARD = 8 /* a message that no handler or rule took, and the reason */
};

/* Valid, with its text, until the hook returns. The text is for people, and its wording may change. */
typedef struct bhv_trace_event {
  bhv_trace_kind kind;
  bhv_agent agent;
  const char* text;
  bhv_location location;
} bhv_trace_event;

/* Gets each event as it happens. */
typedef void (*bhv_trace_hook)(void* user, const bhv_trace_event* event);

/* Sets the hook; null removes it. Without one, no code for tracing runs. With one, the world runs on the
 * interpreter, with the same results. Not in callbacks. */
BHV_API bhv_result bhv_set_trace(bhv_world* world, bhv_trace_hook hook, void* user);

/* ---- Saves. None of the functions from here on can be called in callbacks. */

/* Receives the next piece of a save. It returns 0 if it could not write the piece. */
typedef int (*bhv_write)(void* user, const void* bytes, size_t size);

/* Writes the whole world and its bytecode as portable bytes, except for the bindings, the options and the
 * game's own data. */
BHV_API bhv_result bhv_save(const bhv_world* world, bhv_write write, void* user);

/* What happened to state that does not fit a changed program. */
typedef int32_t bhv_reset_kind;
enum {
  BHV_RESET_AGENT = 0, /* its kind is gone, and so is the agent */
  BHV_RESET_ACTIVITY =
      1,                 /* an activity starts again; its actions were cancelled, and its `exit` blocks ran */
  BHV_RESET_VALUE = 2,   /* a variable, field, descriptor, script or place has its initial value again */
  BHV_RESET_DROPPED = 3, /* a variable, field, map entry, message, group, board, node or link is gone */
  BHV_RESET_INPUT = 4,   /* a reload has added an input, which reads its default until the game binds it */
  BHV_RESET_PROGRESS = 5, /* a running cooldown or a spent `once` has no match in the program */
  BHV_RESET_EXIT = 6      /* an `exit` block of the old program could not do all its work */
};

/* Valid, with its text, until the handler returns. */
typedef struct bhv_reset {
  bhv_reset_kind kind;
  bhv_agent agent;  /* 0 if it is about no agent */
  const char* name; /* as the old program called it, such as "Combat.Fire" or "fear" */
  const char* text; /* a sentence for the log */
} bhv_reset;

/* Called for each reset, after the load or reload has succeeded. */
typedef void (*bhv_reset_handler)(void* user, const bhv_reset* reset);

/* Replaces the world's state with a save. That is safe even if you do not trust the save. The save may come
 * from an older or newer version of the program. Bind first, with all the rows that the saved agents have.
 * The load cancels the actions that are running now, and the saved actions start again in their agent's next
 * turn, unless they are bound with BHV_KEEP_RUNNING. If `on_reset` is null, a load that would lose an agent
 * or a stored value gives BHV_ERROR_LOSS. */
BHV_API bhv_result bhv_load(bhv_world* world, const void* bytes, size_t size, bhv_reset_handler on_reset,
                            void* user);

/* ---- Rollback */

/* A raw copy of a world's state. It is much faster than a save, but it exists only in memory, and works with
 * only one program. */
typedef struct bhv_checkpoint bhv_checkpoint;

/* Copies the world into `*checkpoint`. If `*checkpoint` is null, a new checkpoint is created; otherwise its
 * memory is reused. The memory comes from the world's allocator. If memory runs out, an existing checkpoint
 * is left empty. */
BHV_API bhv_result bhv_checkpoint_take(const bhv_world* world, bhv_checkpoint** checkpoint);

/* Puts any world of the same program into that state. Actions are treated as in bhv_load. */
BHV_API bhv_result bhv_checkpoint_restore(bhv_world* world, const bhv_checkpoint* checkpoint);

/* It may outlive its world. Null is ignored. */
BHV_API void bhv_checkpoint_destroy(bhv_checkpoint* checkpoint);

/* A hash of the state that decides what agents will do. For one .bhc it is the same on every backend and
 * platform. Rows, scratch bytes, the numbers of runs and the game's listening are left out. */
BHV_API bhv_result bhv_hash(const bhv_world* world, uint64_t* hash);

/* ---- Hot reload */

/* Zero it, set `size` to sizeof(bhv_reload_options), and then set what you need. */
typedef struct bhv_reload_options {
  size_t size;
  const bhv_native* native; /* for the new program; null for its own code */
  void* user;               /* given to the two handlers, each of which may be null */
  /* A binding is kept if its declaration is unchanged. Bind the others in this handler. Inside it, the
   * bhv_bind functions and bhv_world_program apply to the new program, and all other functions apply to the
   * old one. Any result other than BHV_OK cancels the reload. A new input that is left unbound gets its
   * default, if it has one, and `on_reset` is told. */
  bhv_result (*on_bind)(void* user, bhv_world* world);
  bhv_reset_handler on_reset;
} bhv_reload_options;

/* Makes the world run another program. State that still matches the new program is kept, and its actions
 * continue. If the reload fails, the old program keeps running. If it succeeds, you may destroy the old
 * program. `options` may be null. Without `on_reset`, a loss of data gives BHV_ERROR_LOSS, as in bhv_load.
 * Call bhv_take_events first, or the result may be BHV_ERROR_BUSY. */
BHV_API bhv_result bhv_reload(bhv_world* world, const bhv_program* program,
                              const bhv_reload_options* options);

#ifdef __cplusplus
}
#endif

#endif
