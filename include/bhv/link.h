/* The debug link: lets `bhv edit --attach` and `bhv dap` watch, stop and change a running game. A library of
 * its own, which a game may leave out. It needs the static runtime. C99.
 *
 * A link belongs to its world's thread, and starts no thread. None of these functions can be called in
 * callbacks. Whoever has the token can read and change the world and, if `reload` is set, run any bytecode
 * with the game's bindings. The connection is not encrypted. */
#ifndef BHV_LINK_H
#define BHV_LINK_H

#include "bhv/bhv.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bhv_link bhv_link;

/* The port that games and tools use unless they are told another. */
#define BHV_LINK_PORT 4477

/* Zero it, set `size` to sizeof(bhv_link_options), and then set what you need. */
typedef struct bhv_link_options {
  size_t size;
  const char* token;   /* what a client must know, of 8 to 128 bytes; null for a random one */
  const char* address; /* a numeric address to listen on; null for 127.0.0.1 */
  uint32_t port;       /* 0 for any free one */
  void* user;          /* given to the three functions */
  /* A transport of the game's own, in place of TCP, for one client at a time. Neither function may wait. Each
   * returns how many bytes it has moved, which may be 0, or -1 once when the client has gone. */
  int64_t (*send)(void* user, const void* bytes, size_t size);
  int64_t (*receive)(void* user, void* bytes, size_t size);
  /* Loads this .bhc file and calls bhv_reload with `on_reset` and `reset_user`. If that fails, it writes why
   * into `error`. Null refuses reloads. */
  bhv_result (*reload)(void* user, const void* bytecode, size_t size, bhv_reset_handler on_reset,
                       void* reset_user, bhv_error* error);
} bhv_link_options;

/* `options` may be null. A port that cannot be opened gives BHV_ERROR_ARGUMENT. */
BHV_API bhv_result bhv_link_open(bhv_world* world, const bhv_link_options* options, bhv_link** link,
                                 bhv_error* error);

/* Call it once in each frame, before the tick, and after you have taken the last tick's events. It never
 * waits. It returns 1 if the game should tick the world now, and 0 while a client has stopped the world. A
 * null link gives 1. */
BHV_API int bhv_link_serve(bhv_link* link);

/* What a client needs. The port is 0 with a transport of the game's own. The token belongs to the link. */
BHV_API uint32_t bhv_link_port(const bhv_link* link);
BHV_API const char* bhv_link_token(const bhv_link* link);

/* Gives the agent a name that clients show and search. Null removes it. */
BHV_API void bhv_link_set_name(bhv_link* link, bhv_agent agent, const char* name);

/* Makes the clients show this agent, such as the one under the game's cursor. */
BHV_API void bhv_link_select(bhv_link* link, bhv_agent agent);

/* Before or after its world is destroyed. Null is ignored. */
BHV_API void bhv_link_close(bhv_link* link);

#ifdef __cplusplus
}
#endif

#endif
