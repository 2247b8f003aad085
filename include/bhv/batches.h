/* A frame in a few calls: the game takes the starts and cancels of an action as arrays, ends many runs at
 * once, and may say which rows have changed. C99. The rules of bhv/bhv.h hold here too. */
#ifndef BHV_BATCHES_H
#define BHV_BATCHES_H

#include "bhv/ids.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The row of an agent that has been despawned. */
#define BHV_NO_ROW UINT32_MAX

/* One run of an action. */
typedef struct bhv_run {
  bhv_agent agent;
  uint32_t run; /* as bhv_call_run gives it */
  uint32_t row; /* the agent's row when the events were taken, or BHV_NO_ROW; not used for finishing */
} bhv_run;

/* Binds an action without callbacks. Each of its runs is pending from its start, and the game learns of it
 * from bhv_take_events. `signature` is as for bhv_bind_action. The only flag is BHV_KEEP_RUNNING, since such
 * an action is always independent. */
BHV_API bhv_result bhv_bind_events(bhv_world* world, const char* signature, uint32_t flags);

/* What has happened to the runs of one action. Each array is in the order of an ordered tick, whatever the
 * schedule is. Handle the cancels of all actions first, and then the starts. */
typedef struct bhv_action_events {
  const bhv_run*
      cancels; /* these can have BHV_NO_ROW; a start only if its agent has moved to another world */
  const bhv_run* starts;
  const bhv_value* args; /* those of the first start, then those of the second, and so on */
  uint32_t cancel_count;
  uint32_t start_count;
} bhv_action_events;

/* Gives the events since the last call for this action, so call it after each tick. A run that has both
 * started and been cancelled since then is in neither array. The arrays belong to the world, and are valid
 * until the next call for this action. After a reload has removed the action, this gives its last cancels.
 *
 * Each program numbers its strings, lists, nodes, enums, groups and boards in its own way. So while a start
 * with such an argument waits, bhv_reload gives BHV_ERROR_BUSY.
 *
 * The result is BHV_ERROR_UNBOUND if bhv_bind_events was never called for the action. It is BHV_ERROR_MEMORY
 * if a cancel was lost because memory ran out; `events` then has the others. Not in callbacks. */
BHV_API bhv_result bhv_take_events(bhv_world* world, bhv_id action, bhv_action_events* events);

/* As bhv_finish for each run, of any actions, but faster. It skips a run that has already ended, and one
 * whose agent is gone. `ended` gets how many it has ended, and may be null. An independent callback cannot
 * call it.
 */
BHV_API bhv_result bhv_finish_many(bhv_world* world, const bhv_run* runs, uint32_t count, bhv_answer answer,
                                   uint32_t* ended);

/* The same for runs of one action, with a result or a reason for each, as in bhv_finish_with. */
BHV_API bhv_result bhv_finish_many_with(bhv_world* world, const bhv_run* runs, uint32_t count,
                                        bhv_answer answer, bhv_id action, const bhv_value* values,
                                        uint32_t* ended);

/* Promises that no input has changed since the last tick began, except in the rows that this call and others
 * name. The next tick then does not look at the inputs of the other sleeping agents. A row that is left out
 * makes its agent miss the change, so use this only if the game tracks its changes anyway.
 *
 * The promise is for one tick, and needs a call between the ticks, with a `count` of 0 if nothing has
 * changed. A callback that changes another agent's row must name it at once. A new binding, bhv_set_row, a
 * load and a restore need no call. An independent callback cannot call it. */
BHV_API bhv_result bhv_set_changed_rows(bhv_world* world, const uint32_t* rows, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
