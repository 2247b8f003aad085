// A program's declarations as typed names. `bhv bind` writes them as constants; a game may also write its
// own. None owns its text. One with an `id` is found without a look at its text; see bhv/ids.h.
#ifndef BHV_CPP_NAMES_HPP
#define BHV_CPP_NAMES_HPP

#include <cstring>

#include "bhv/ids.h"

namespace bhv {
inline namespace cpp1 {

// A name of one sort, which a string converts to, but not a name of another sort.
template <class Sort>
struct Name {
  constexpr Name(const char* given = nullptr, bhv_id given_id = 0) noexcept : text(given), id(given_id) {}

  // By their text.
  friend bool operator==(Name a, Name b) noexcept {
    return a.text == nullptr || b.text == nullptr ? a.text == b.text : std::strcmp(a.text, b.text) == 0;
  }
  friend bool operator!=(Name a, Name b) noexcept { return !(a == b); }

  const char* text;
  bhv_id id;  // only of a kind
};

namespace sorts {
struct Kind;
struct Node;
struct Network;
struct Tag;

struct Group;
struct Activity;
struct Action;
struct Message;
struct Descriptor;
struct Personality;
struct ParentScript;
struct TargetScript;
}  // namespace sorts

using KindName = Name<sorts::Kind>;              // "Guard"
using NodeName = Name<sorts::Node>;              // "Forest.n1"
using NetworkName = Name<sorts::Network>;        // "Forest"
using TagName = Name<sorts::Tag>;                // "Level.cover"
using GroupName = Name<sorts::Group>;            // "Squad"
using ActivityName = Name<sorts::Activity>;      // "Combat" or "Combat.Fire"
using ActionName = Name<sorts::Action>;          // "walk_to"
using MessageName = Name<sorts::Message>;        // "Spotted"
using DescriptorName = Name<sorts::Descriptor>;  // "Role"

// What `use` switches. Without a text it is `none`.
using Personality = Name<sorts::Personality>;
using ParentScript = Name<sorts::ParentScript>;
using TargetScript = Name<sorts::TargetScript>;

// Like {"Role", "Sniper"}. The root is {"Role", "Role"}.
struct DescriptorValue {
  constexpr DescriptorValue(DescriptorName given_descriptor, const char* given_value) noexcept
      : descriptor(given_descriptor), value(given_value) {}

  // By their texts.
  friend bool operator==(DescriptorValue a, DescriptorValue b) noexcept {
    return a.descriptor == b.descriptor && DescriptorName(a.value) == b.value;
  }
  friend bool operator!=(DescriptorValue a, DescriptorValue b) noexcept { return !(a == b); }

  DescriptorName descriptor;
  const char* value;
};

// A kind with the types of its parameters: Kind<Vec3, int>{"Soldier"}.
template <class... Parameters>
struct Kind {
  constexpr operator KindName() const noexcept { return {name, id}; }

  const char* name;
  bhv_id id = 0;
};

// A `var` or a `drive`: Variable<float>{"fear"}.
template <class T>
struct Variable {
  const char* name;
  bhv_id id = 0;
};

// A message with the types of its fields: Message<Agent, Vec3>{"Spotted"}.
template <class... Fields>
struct Message {
  // To compare with WorldRef::next_message.
  constexpr operator MessageName() const noexcept { return name; }

  const char* name;
  bhv_id id = 0;
};

// A field of a board: Field<Intel, int>{"sightings"}.
template <class Board, class T>
struct Field {
  const char* name;
  bhv_id id = 0;
};

// A map on a board: Map<Intel, Node, Agent>{"posts"}.
template <class Board, class Key, class T>
struct Map {
  const char* name;
  bhv_id id = 0;
};

}  // namespace cpp1
}  // namespace bhv

#endif
