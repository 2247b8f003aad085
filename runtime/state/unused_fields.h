// The values that the game has given to fields which an agent's kind never uses, and so has no room for. They
// are kept so that the game can read back whatever it has written.
#pragma once

#include "runtime/support/ordered_map.h"
#include "vm/bytecode/module.h"

namespace bhv::runtime {

class UnusedFields {
 public:
  uint32_t size() const { return first_words_.size(); }

  // The first word of the field's value, or null.
  const uint64_t* find(uint32_t field) const {
    const uint64_t* first = first_words_.find(field);
    return first != nullptr ? &words_[size_t(*first)] : nullptr;
  }

  // A field's value always has the same size. Returns false if memory ran out, and then changes nothing.
  bool set(const vm::Allocator& allocator, uint32_t field, vm::Value value) {
    if (const uint64_t* first = first_words_.find(field)) {
      std::copy(value.begin(), value.end(), &words_[size_t(*first)]);
      return true;
    }
    uint64_t* first = words_.reserve(allocator, words_.size() + value.size())
                          ? first_words_.insert(allocator, field)
                          : nullptr;
    if (first == nullptr) return false;
    *first = words_.size();
    return words_.append(allocator, value);
  }

  // In the order in which they were first set.
  template <class Visit>
  void for_each_field(Visit visit) const {
    first_words_.for_each_key([&](uint64_t field) { visit(uint32_t(field)); });
  }

  bool assign(const vm::Allocator& allocator, const UnusedFields& other) {
    return first_words_.assign(allocator, other.first_words_) && words_.assign(allocator, other.words_);
  }

 private:
  OrderedMap first_words_;  // by field
  vm::Vector<uint64_t> words_;
};

}  // namespace bhv::runtime
