/* Fills an `extern network` with the nodes and links of the game's level. C99. docs/levels.md is the guide.
 *
 * The game knows a node by a key of its own. A program knows it by a value of the type `node`, which
 * bhv_level_node and bhv_level_key convert. A level belongs to the game, as its bindings do: it stays through
 * loads, restores and reloads, and no save, checkpoint or hash holds it. */
#ifndef BHV_LEVELS_H
#define BHV_LEVELS_H

#include "bhv/bhv.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BHV_MAX_NODE_KEY 0x0FFFFFFF

typedef struct bhv_node_data {
  uint32_t key;
  float position[3];
  uint64_t tags;    /* results of bhv_tag_find, combined with `|` */
  const char* name; /* which of the network's named nodes it is, such as "Level.exit"; or null */
} bhv_node_data;

typedef struct bhv_link_data {
  uint32_t from; /* keys */
  uint32_t to;
  uint32_t is_one_way; /* 0 for both directions */
} bhv_link_data;

/* The bit of the tag called "Level.cover", or 0. */
BHV_API uint64_t bhv_tag_find(const bhv_program* program, const char* name);

/* Replaces all nodes and links of the network. Not in callbacks. */
BHV_API bhv_result bhv_level_set(bhv_world* world, const char* network, const bhv_node_data* nodes,
                                 uint32_t node_count, const bhv_link_data* links, uint32_t link_count);

/* Adds nodes and links. A node whose key is there already gets the new position, tags and name, and keeps its
 * links. Not in callbacks. */
BHV_API bhv_result bhv_level_add(bhv_world* world, const char* network, const bhv_node_data* nodes,
                                 uint32_t node_count, const bhv_link_data* links, uint32_t link_count);

/* Removes links, and nodes with all their links. What is not there is ignored. Not in callbacks. */
BHV_API bhv_result bhv_level_remove(bhv_world* world, const char* network, const uint32_t* keys,
                                    uint32_t key_count, const bhv_link_data* links, uint32_t link_count);

/* The value of the node with this key, whether or not the level has it now. 0 if there is no such extern
 * network, or the key is too large. */
BHV_API uint32_t bhv_level_node(const bhv_world* world, const char* network, uint32_t key);

/* The key of a level's node. BHV_ERROR_NOT_FOUND for any other node, and for a named node that has no key. */
BHV_API bhv_result bhv_level_key(const bhv_world* world, uint32_t node, uint32_t* key);

/* The items of a `[node]` value. Unlike bhv_list_length and bhv_list_item, these two also know what an extern
 * network or a tag stands for. An item past the end is 0. */
BHV_API uint32_t bhv_node_list_length(const bhv_world* world, uint32_t list);
BHV_API uint32_t bhv_node_list_item(const bhv_world* world, uint32_t list, uint32_t index);

/* A question about a path between two different nodes, all given by their keys. */
typedef struct bhv_route {
  uint32_t from;
  uint32_t to;
  uint32_t worker;   /* as in bhv_call */
  uint32_t next_hop; /* the game fills in these two */
  float length;
} bhv_route;

/* Returns 0 if there is no path. It must not call bhv or change an input. */
typedef int (*bhv_router)(void* user, bhv_route* route);

/* Lets the game answer `next_hop` and `path_length` for the network, in place of its links. A null router
 * turns that off. Unless `flags` has BHV_INDEPENDENT, all kinds tick in order. Not in callbacks. */
BHV_API bhv_result bhv_level_set_router(bhv_world* world, const char* network, bhv_router router, void* user,
                                        uint32_t flags);

#ifdef __cplusplus
}
#endif

#endif
