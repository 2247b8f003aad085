// The numbers in a .bhvr file. docs/debugging.md describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bhv::recorder {

// The magic, and then the version in 32 bits.
inline constexpr uint8_t kFileHeader[8] = {0x89, 'B', 'H', 'R', 2, 0, 0, 0};
inline constexpr uint32_t kMagicSize = 4;

// A chunk starts with its type in a byte, and the size and the checksum of its content in 32 bits each.
enum class Chunk : uint8_t { Program = 1, Frame, End };
inline constexpr uint32_t kChunkSizeOffset = 1;
inline constexpr uint32_t kChunkChecksumOffset = 5;
inline constexpr uint32_t kChunkHeaderSize = 9;

enum FrameFlag : uint8_t {
  kKeyFrame = 1,      // it depends on no earlier frame
  kBetweenTicks = 2,  // no tick ran in it
  kAfterLoad = 4,     // or after a restore
  kAfterReload = 8,
};

// A frame has an entry for each agent of which there is news. The boards and groups count as agent 0.
enum EntryFlag : uint8_t {
  kAfresh = 1,
  kSplice = 2,
  kChanges = 4,
  kEvents = 8,
  kSameEvents = 16,
  kGone = 32,
};

enum class LineKind : uint8_t {
  // What the agent is in the middle of.
  Behavior,
  State,
  List,
  Action,
  Part,
  // These belong to the last of the above that is less deep.
  Argument,
  Local,
  Timer,
  // The rest of the agent.
  Status,
  Input,
  Variable,
  Trait,
  Place,
  Target,
  Message,
  // What is shared.
  Board,
  Field,
  Group,
  Member,
};

// The `number` of a Part line.
enum class PartKind : uint8_t { Interrupt, Wait, Until, Atomic, Timed, Parallel, Manager };

// From the name of a scope of the kind Part. Saves contain these names, so they do not change. The other
// parts get no line, since they only lead to what is inside them.
inline std::optional<PartKind> part_kind_of(std::string_view name) {
  if (name == "wait") return PartKind::Wait;
  if (name == "until") return PartKind::Until;
  if (name == "atomic") return PartKind::Atomic;
  if (name == "for" || name == "within") return PartKind::Timed;
  if (name == "all" || name == "race") return PartKind::Parallel;
  if (name == "manage_tasks") return PartKind::Manager;
  return std::nullopt;
}

// The `number` of a Trait line is an index in this table. For a descriptor it is 0, and the line has the
// descriptor's name.
inline constexpr std::string_view kTraitNames[] = {"", "personality", "parent script", "target script"};

// A Fault has its file, line and column after its value.
enum class Event : uint8_t {
  TickBegins,
  Start,
  Success,
  Failure,
  Cancel,
  Sent,
  Received,
  Dropped,
  Log,
  Fault,
  Unheard,
};
inline constexpr uint32_t kFirstPointEvent = 16;

// A value starts with one of these, or with its text's length plus kTextValue.
enum ValueTag : uint8_t { kFloatValue, kVectorValue, kTextValue };

}  // namespace bhv::recorder
