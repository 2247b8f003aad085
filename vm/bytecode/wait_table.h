// Where the agents of a kind can wait. The compiler writes one table for each kind, the verifier checks it,
// and grouping and both backends read it.
//
// An agent's place is spread over several tags: a shared behavior, an interrupt handler and each part of an
// `all` have their own. The table is a decision tree over those tags. Each WaitTag owns one WaitPoint for
// each of its values, and a WaitPoint may name another tag to read next. The WaitPoint where this walk ends
// is the agent's wait point. Facts about a wait point belong in WaitPoint, as further columns.
//
// The full tree can be exponentially larger than the program, so it is cut off at a size that is linear in
// the program's. A wait point at the cut stands for all the places below it.
#pragma once

#include <cstdint>
#include <span>

#include "vm/support/memory.h"

namespace bhv::vm {

struct WaitTag {
  uint32_t offset = 0;       // of the two-byte tag, in the kind's frame
  uint32_t first_point = 0;  // the WaitPoint for the value 0; the tags' ranges follow each other without gaps
  uint32_t point_count = 0;  // a value without a WaitPoint counts as 0
};

struct WaitPoint {
  // The tag to read next, or 0 if the walk ends here. The points name the tags 1, 2, 3 and so on in this
  // order, each once, so the tags form a tree in breadth-first order.
  uint32_t next_tag = 0;
};

struct WaitTable {
  static constexpr uint32_t kNoResume = UINT32_MAX;

  std::span<WaitTag> tags;  // the walk begins with the first
  std::span<WaitPoint> points;

  // The instruction of the kind's turn that sends an agent on to where it waits: a SwitchTag on one of the
  // tags. It is the branch that is hardest to predict, so both backends read its tag one agent ahead.
  uint32_t resume = kNoResume;

  // The index of an agent's wait point. The table must be verified; the frame may hold any bytes.
  uint32_t point_of(const uint8_t* frame) const {
    for (const WaitTag* tag = tags.data();;) {
      const uint32_t value = read<uint16_t>(frame + tag->offset);
      const uint32_t point = tag->first_point + (value < tag->point_count ? value : 0);
      if (points[point].next_tag == 0) return point;
      tag = &tags[points[point].next_tag];
    }
  }
};

}  // namespace bhv::vm
