/* Ids: the calls that a game makes in every frame, without a string to look up. C99.
 *
 * Each function here does what its namesake in bhv/bhv.h does. Where that takes a declaration, this takes the
 * declaration's id. If the program has no such declaration, or has it with other types, the result is
 * BHV_ERROR_NOT_FOUND. The headers of `bhv bind` use ids by themselves. */
#ifndef BHV_IDS_H
#define BHV_IDS_H

#include "bhv/bhv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A hash of a declaration's name and types. It is never 0. It is the same in every program, world and
 * process, and in every version of bhv. So it stays valid across a reload, and may be stored. */
typedef uint64_t bhv_id;

/* `declaration` is written as for bhv/bhv.h, such as "fear: float", "Spotted(entity, vec3)" or "Guard". A
 * kind with parameters needs their types. Null gives 0. */
BHV_API bhv_id bhv_id_of(const char* declaration);

/* As bhv_spawn_with. */
BHV_API bhv_result bhv_spawn_by_id(bhv_world* world, bhv_id kind, const bhv_spawn_options* options,
                                   bhv_agent* agent);

BHV_API bhv_result bhv_get_variable_by_id(const bhv_world* world, bhv_agent agent, bhv_id variable,
                                          bhv_value* value);
BHV_API bhv_result bhv_set_variable_by_id(bhv_world* world, bhv_agent agent, bhv_id variable,
                                          const bhv_value* value);

BHV_API bhv_result bhv_send_by_id(bhv_world* world, bhv_agent sender, bhv_agent receiver, bhv_id message,
                                  const bhv_value* fields);
BHV_API bhv_result bhv_send_to_group_by_id(bhv_world* world, bhv_agent sender, uint64_t group, bhv_id message,
                                           const bhv_value* fields);

BHV_API bhv_result bhv_board_get_by_id(const bhv_world* world, uint64_t board, bhv_id field,
                                       const bhv_value* key, bhv_value* value);
BHV_API bhv_result bhv_board_set_by_id(bhv_world* world, uint64_t board, bhv_id field, const bhv_value* key,
                                       const bhv_value* value);
BHV_API bhv_result bhv_board_remove_by_id(bhv_world* world, uint64_t board, bhv_id field,
                                          const bhv_value* key);

#ifdef __cplusplus
}
#endif

#endif
