// Stores effects, with copies of their values and texts, in the order in which they were added.
#pragma once

#include <cstring>

#include "runtime/exec/effect.h"
#include "vm/support/assert.h"
#include "vm/support/memory.h"

namespace bhv::runtime {

class EffectList {
 public:
  uint32_t size() const { return records_.size(); }
  bool empty() const { return records_.empty(); }

  // Makes room for so many more effects that have no value and no text.
  [[nodiscard]] bool make_room(const vm::Allocator& allocator, uint32_t count) {
    return records_.reserve(allocator, uint64_t{size()} + count);
  }

  // Returns false if memory ran out, and then adds nothing.
  [[nodiscard]] bool add(const vm::Allocator& allocator, const Effect& effect) {
    BHV_ASSERT((effect.text != nullptr) == (effect.kind == EffectKind::Log));
    const uint32_t first = effect.text != nullptr ? text_.size() : words_.size();
    if (!make_room(allocator, 1)) return false;
    if (effect.text != nullptr) {
      if (!text_.append(allocator, {effect.text, std::strlen(effect.text) + 1})) return false;
    } else {
      if (!words_.reserve(allocator, uint64_t{first} + effect.value.size())) return false;
      for (const uint64_t word : effect.value) words_.push_reserved(word);
    }
    records_.push_reserved(
        {effect.target, effect.subject, effect.index, first, uint32_t(effect.value.size()), effect.kind});
    return true;
  }

  // The result is valid until the list changes.
  Effect operator[](uint32_t position) const {
    const Record& record = records_[position];
    if (record.kind == EffectKind::Log)
      return {.kind = record.kind, .target = record.target, .text = &text_[record.first]};
    return {record.kind,
            record.target,
            record.index,
            record.subject,
            {words_.begin() + record.first, record.word_count}};
  }

  // Keeps the memory.
  void clear() {
    records_.truncate(0);
    words_.truncate(0);
    text_.truncate(0);
  }

 private:
  struct Record {
    uint64_t target;
    uint64_t subject;
    uint32_t index;
    uint32_t first;  // in words_, or for a Log in text_
    uint32_t word_count;
    EffectKind kind;
  };

  vm::Vector<Record> records_;
  vm::Vector<uint64_t> words_;
  vm::Vector<char> text_;
};

}  // namespace bhv::runtime
