// Finds a program's declarations by name, for the game and for saves.
#pragma once

#include "runtime/program/spelling.h"
#include "runtime/support/text_buffer.h"
#include "vm/verify/program.h"

namespace bhv::runtime {

inline constexpr uint32_t kNothing = UINT32_MAX;

// Only for a text of a loaded program, because a zero byte follows those.
inline const char* c_string(vm::Text text) { return text.data(); }

// Saves hold these numbers.
enum class Space : uint8_t {
  Word,  // a text that names no declaration
  String,
  Kind,
  Field,  // its owner is its role; a drive's is Variable
  Message,
  Group,
  Board,
  BoardField,  // its owner is its board
  Network,
  Node,    // its owner is its network, and its index its value
  Member,  // its owner is its enum type
  Enum,
  Input,
  Action,
  Function,
  List,     // a constant or a network
  OldName,  // its index is that of the rename
  Tag,      // its owner is its network
};

constexpr uint32_t owner_of(vm::FieldRole role) {
  return uint32_t(role == vm::FieldRole::Drive ? vm::FieldRole::Variable : role);
}

class Names {
 public:
  struct Entry {
    Space space;
    uint32_t owner;
    vm::Text name;
    uint32_t key;
    uint32_t index;
    vm::Text declaration;  // with its types, as the game must write it
  };

  // How the game names a declaration: by its text, or else by its id.
  struct Key {
    const char* declaration = nullptr;
    bhv_id id = 0;

    explicit operator bool() const { return declaration != nullptr || id != 0; }
  };

  explicit Names(const vm::Allocator& allocator) : arena_(allocator) {}

  // Gives false if memory ran out.
  bool build(const vm::Program& program);

  // Private declarations may share a name. A public one comes first.
  std::span<const Entry> all(Space space, uint32_t owner, vm::Text name) const;

  // The first one's index, or kNothing.
  uint32_t find(Space space, uint32_t owner, vm::Text name) const;

  // As `find`, for a name from a save, which may be an old name. `owner_name` is empty at the top level. A
  // key may change, as when a private declaration moves to another file, as long as the name `is_unique`.
  uint32_t find_saved(Space space, uint32_t owner, vm::Text owner_name, vm::Text name, uint32_t key = 0,
                      bool is_unique = true) const;
  // Whether `was` says so.
  bool was(vm::Text owner, vm::Text old_name, vm::Text name) const;
  // The name itself, unless it is an old one.
  vm::Text new_name(vm::Text owner, vm::Text name) const;

  // As `find`, for "Owner.name".
  uint32_t find_member(Space owners, Space space, vm::Text name) const;

  // Finds the first entry that is written like `declaration`. If there is none, `error` says why, calling it
  // a `noun`.
  const Entry* match(Space space, uint32_t owner, const char* declaration, const char* noun,
                     bhv_error& error) const;

  const Entry* match(Space space, uint32_t owner, Key key, const char* noun, bhv_error& error) const {
    const Entry* entry = key.id != 0 ? find_id(space, owner, key.id) : nullptr;
    return entry != nullptr ? entry : match_otherwise(space, owner, key, noun, error);
  }

  // Null after the last.
  const char* declaration(bhv_declaration_kind kind, uint32_t index) const;

  // For the roles that only one field has. kNothing if there is none.
  uint32_t field_with(vm::FieldRole role) const { return role_fields_[size_t(role)]; }

 private:
  // The first half is a key_of, and the second an index of entries_.
  using IdEntry = std::pair<uint64_t, uint32_t>;

  static uint64_t key_of(Space space, uint32_t owner, bhv_id id) {
    return id + (uint64_t{owner} << 8 | uint8_t(space));
  }
  const Entry* find_id(Space space, uint32_t owner, bhv_id id) const;
  const Entry* match_otherwise(Space space, uint32_t owner, Key key, const char* noun,
                               bhv_error& error) const;
  bool list_ids();
  void add(Space space, uint32_t owner, vm::Text name, uint32_t key, uint32_t index);
  void add_constants(const vm::Program& program);
  void add_interface(const vm::Module& module, TextBuffer& text);
  void add_data(const vm::Module& module, TextBuffer& text);

  // Stores the text as the declaration of the last entry, and clears the text.
  void declare(TextBuffer& text, bhv_declaration_kind listed_as);

  vm::Arena arena_;
  vm::Table<vm::Rename> renames_;
  vm::Vector<Entry> entries_;
  vm::Vector<IdEntry> ids_;  // ascending
  vm::Vector<const char*> declared_[BHV_DECLARED_AGENT + 1];
  uint32_t role_fields_[size_t(vm::FieldRole::Cooldown) + 1] = {};
  uint64_t spelled_bytes_ = 0;
  bool failed_ = false;
};

// A binary search without a branch that could be mispredicted.
inline const Names::Entry* Names::find_id(Space space, uint32_t owner, bhv_id id) const {
  const uint64_t key = key_of(space, owner, id);
  const IdEntry* first = ids_.begin();
  for (uint32_t count = ids_.size(); count > 1; count -= count / 2)
    first += first[count / 2 - 1].first < key ? count / 2 : 0;
  if (ids_.empty() || first->first != key) return nullptr;
  const Entry& entry = entries_[first->second];
  return entry.space == space && entry.owner == owner ? &entry : nullptr;
}

// "Role.Sniper" gives "Role" and "Sniper"; "Role" gives itself and "".
std::pair<vm::Text, vm::Text> split_at_dot(vm::Text name);

}  // namespace bhv::runtime
