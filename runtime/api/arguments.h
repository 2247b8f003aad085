// What the functions of the C API share: they check their arguments and look up names, and leave the rest to
// the parts of the world.
#pragma once

#include "bhv/bhv.h"
#include "runtime/world/world.h"

namespace bhv::runtime::api {

// The executor through which the game is calling. It has the caller's error.
inline Executor& caller_of(const bhv_world* world) { return *world->executor; }

bhv_result null_argument(bhv_error* error, const char* function);
bhv_result null_argument(const bhv_world* world, const char* function);
bool is_usable(const bhv_allocator* allocator);

// Checks that the world and one more pointer are there, and finds the agent. Gives nothing after an error,
// whose code `failure` then has.
AgentRef find_agent(const bhv_world* world, bhv_agent agent, const void* required, const char* function);
bhv_result failure(const bhv_world* world);

// Checks that the world is there, and that no callback is running. `what` begins the message.
bool is_idle(const bhv_world* world, const char* what);

// These check that the world is there too.
bool is_group(const bhv_world* world, uint64_t group);
bool is_board(const bhv_world* world, uint64_t board);
// Whether a group, a board or the listening may be changed here.
bool may_change(bhv_world* world);

inline const Names::Entry* find_message(Executor& caller, Names::Key key) {
  return caller.names().match(Space::Message, 0, key, "message", caller.error());
}

// For a command that needs no other check.
bhv_result request(bhv_world* world, const Effect& command);

// Gives a field, or kNothing after an error.
uint32_t find_descriptor(Executor& caller, vm::Text name);
// `value` is like "Role.Leader", or "Role" for the root.
bhv_result find_descriptor_value(Executor& caller, const char* value, vm::Preset& found);

// Both fail if the cell lacks a pointer that it needs. The first also fails for an index, a tag or a length
// that the type does not have. It fills in as many `words` as the type has.
bhv_result read_cell(Executor& caller, uint32_t type, const bhv_value& cell, uint64_t* words);
bhv_result write_cell(Executor& caller, uint32_t type, vm::Value value, bhv_value& cell);
// Reads a cell for each parameter, one value after another. Gives the end of the `words`, or null on failure.
uint64_t* read_cells(Executor& caller, vm::Table<vm::Parameter> parameters, const bhv_value* cells,
                     uint64_t* words);

// Takes over a struct from a game that may have been built with a shorter or a longer one.
template <class Options>
bool read_options(const Options* given, size_t first_size, Options& options) {
  options = {};
  if (given == nullptr) return true;
  if (given->size < first_size) return false;
  std::memcpy(&options, given, std::min(given->size, sizeof options));
  return true;
}

// Fills a caller's array as far as it goes, and counts all that it is given.
template <class T>
class Listing {
 public:
  Listing(T* items, uint32_t capacity, uint32_t* count) : items_(items), capacity_(capacity), count_(count) {
    if (count != nullptr) *count = 0;
  }

  // Null if the arguments are not usable.
  const void* usable() const { return items_ != nullptr || capacity_ == 0 ? count_ : nullptr; }

  void add(const T& item) {
    if (*count_ < capacity_) items_[*count_] = item;
    ++*count_;
  }

 private:
  T* items_;
  uint32_t capacity_;
  uint32_t* count_;
};

}  // namespace bhv::runtime::api
