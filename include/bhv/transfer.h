/* Moves chosen agents, with what they own, to another world, or later back into the same one. C99.
 * docs/transfer.md is the guide. It is a library of its own, bhv::transfer, which a game may leave out. The
 * shared runtime includes it.
 *
 *   the old world: bhv_transfer_save, and then bhv_transfer_remove
 *   the new world: bhv_transfer_list, fill in the rows and the outside handles, and bhv_transfer_load
 *
 * The bytes are portable, and safe to list and load even if you do not trust them. A call that fails changes
 * nothing. Only bhv_transfer_list can be called in callbacks. */
#ifndef BHV_TRANSFER_H
#define BHV_TRANSFER_H

#include "bhv/batches.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Leaving a world */

/* Flags of bhv_transfer_save, to be combined with `|`. */
enum {
  /* Leaves the bytecode out. The bytes are then small, but only load with the program that saved them. */
  BHV_TRANSFER_WITHOUT_CODE = 1,
  /* Also takes each board and group made with `new` that the agents hold or have joined, directly or through
     a board that is taken. A group stays if one of its members stays. */
  BHV_TRANSFER_HELD = 2,
  /* The same, but leaves those that anything else in the world holds. It looks at the whole world. */
  BHV_TRANSFER_UNSHARED = 4
};

/* Zero it, set `size` to sizeof(bhv_transfer_save_options), and then set what you need. */
typedef struct bhv_transfer_save_options {
  size_t size;
  const uint64_t* boards; /* made with `new`; they go with the agents */
  const uint64_t* groups; /* the same; members that stay are left out of them */
  uint32_t board_count;
  uint32_t group_count;
  uint32_t flags;
} bhv_transfer_save_options;

/* Writes the agents as a transfer, in one piece, and leaves the world as it is. `options` may be null. */
BHV_API bhv_result bhv_transfer_save(const bhv_world* world, const bhv_agent* agents, uint32_t count,
                                     const bhv_transfer_save_options* options, bhv_write write, void* user);

/* Removes the agents, boards and groups that are inside a transfer from the world that saved it. Unlike
 * bhv_despawn it runs no `exit` block. It cancels the running actions that are not bound with
 * BHV_KEEP_RUNNING. If one of the agents is gone already, the result is BHV_ERROR_STALE. It goes by
 * their ids, so in any other world it would remove the agents that have those ids there. */
BHV_API bhv_result bhv_transfer_remove(bhv_world* world, const void* bytes, size_t size);

/* ---- The handles in a transfer */

/* What a handle refers to. */
typedef int32_t bhv_handle_kind;
enum { BHV_HANDLE_AGENT = 0, BHV_HANDLE_BOARD = 1, BHV_HANDLE_GROUP = 2, BHV_HANDLE_EXTERN = 3 };

/* Where that was when the transfer was saved. */
typedef int32_t bhv_transfer_status;
enum {
  BHV_TRANSFER_INSIDE = 0,  /* it is in the transfer */
  BHV_TRANSFER_OUTSIDE = 1, /* it stayed behind; every value of an `extern type` has this status */
  BHV_TRANSFER_GONE = 2     /* it had been despawned, destroyed or removed */
};

/* One handle that a transfer has. `none` and the declared boards and groups are not listed. */
typedef struct bhv_transfer_item {
  uint64_t old_handle; /* in the world that saved it */
  /* In the new world. bhv_transfer_load sets it for what is inside, and the game may set it for the others.
   * It begins as a handle that is stale in every world, or as 0 for a value of an `extern type`. */
  uint64_t handle;
  /* Of the agent's kind, the board's type or the extern type, or "". It lies in the transfer's bytes. */
  const char* name;
  bhv_handle_kind kind;
  bhv_transfer_status status;
  uint32_t old_row; /* of an agent that existed, or else BHV_NO_ROW */
  uint32_t row;     /* in the new world. It begins as BHV_NO_ROW; set it for each agent that is inside. */
} bhv_transfer_item;

/* Fills in as many items as fit, and sets `count` to how many there are. The agents that are inside come
 * first, in the order in which they were given to bhv_transfer_save. It allocates nothing. */
BHV_API bhv_result bhv_transfer_list(const void* bytes, size_t size, bhv_transfer_item* items,
                                     uint32_t capacity, uint32_t* count, bhv_error* error);

/* ---- Entering a world */

/* Flags of bhv_transfer_load. They differ from those of a save, so that a mix-up is refused. */
enum {
  /* The two worlds share a clock, so timers and cooldowns end at the same `now` as before, and the time on
     the way counts. Without it, they have as much time left as they had when they were saved. */
  BHV_TRANSFER_SAME_CLOCK = 8
};

/* Zero it, set `size` to sizeof(bhv_transfer_load_options), and then set what you need. */
typedef struct bhv_transfer_load_options {
  size_t size;
  bhv_reset_handler on_reset; /* as for bhv_load */
  void* user;
  /* The program that may have saved the transfer, if the world runs another. With it, a transfer without
   * bytecode loads after a patch. */
  const bhv_program* old_program;
  uint32_t flags;
} bhv_transfer_load_options;

/* Adds the transfer's agents, boards and groups to the world, under new handles. `items` are all those from
 * bhv_transfer_list, and get the new handles before any action is cancelled and before any command or
 * `on_reset` is called. Bind first, with the new rows. Running actions start again in their agent's next
 * turn, unless both worlds bind them with BHV_KEEP_RUNNING. `options` may be null.
 *
 * An outside agent that the game has not mapped counts as despawned. An outside board, group or extern value
 * that it has not mapped is a loss, as is state that does not fit a changed program. If `on_reset` is null, a
 * loss gives BHV_ERROR_LOSS. */
BHV_API bhv_result bhv_transfer_load(bhv_world* world, const void* bytes, size_t size,
                                     bhv_transfer_item* items, uint32_t count,
                                     const bhv_transfer_load_options* options);

/* Wherever the world's agents, messages and boards hold an item's `old_handle`, gives them its `handle`. Use
 * it after loading a transfer into the world that saved it, or to leave a stand-in behind. It reads only
 * `kind` and the two handles. It skips extern values and the items that are not mapped, and never gives a
 * board in place of one of another type. It looks at the whole world. */
BHV_API bhv_result bhv_transfer_redirect(bhv_world* world, const bhv_transfer_item* items, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
