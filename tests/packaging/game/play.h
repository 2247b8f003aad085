#ifndef PLAY_H
#define PLAY_H

#include <bhv/bhv.h>

/* Gives a Guard one turn, and prints what it logs. `native` may be null. Gives the exit status. */
int play(const bhv_program* program, const bhv_native* native);

#endif
