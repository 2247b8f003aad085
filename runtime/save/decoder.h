// Reads the numbers, names and values of a save, which is not trusted, and converts them for a program.
#pragma once

#include "runtime/save/format.h"
#include "runtime/save/save.h"

namespace bhv::runtime::save {

struct SavedName {
  Space space = Space::Word;
  vm::Text text;
  uint32_t owner = 0;         // a Field's role; of a Node or a BoardField, an earlier name
  uint32_t index = kNothing;  // in the program, if it has this
  uint32_t key = 0;
  bool is_old = false;  // the program has it under another name
};

// Names and lists still have the numbers that they have in the save.
struct SavedValue {
  vm::TypeKind kind = vm::TypeKind::Void;
  bool is_declared = false;  // a Group or Board
  vm::Text name;             // the type of a Board or Extern; the member of an Enum or Union
  uint64_t word = 0;         // if it has parts: the first one in the decoder's table
  uint32_t part_count = 0;   // the fields of a Record or Union, or the items of a BoundedList
};

// For a `Reset{}`, GCC would keep the bytes in writable memory.
inline constexpr Reset kNoHolder{};

// After the first error, every read gives zero. So only loops need to check `ok`.
class Decoder {
 public:
  Decoder(std::span<const uint8_t> bytes, const bhv_program& program, LoadReport& report, bhv_error& error)
      : bytes_(bytes), program_(program), module_(program.module()), report_(report), error_(error) {}

  // Checks the header, and reads the code, the names and the lists.
  void open();
  void begin(Section section);
  bool has_more() const { return ok() && position_ < section_end_; }
  void end() { require(position_ == section_end_); }
  void close() { require(position_ == bytes_.size()); }

  bool ok() const { return result_ == BHV_OK; }
  bhv_result result() const { return result_; }

  // Both return their argument.
  bool require(bool is_well_formed);
  bool allocated(bool succeeded);

  uint64_t number(uint64_t most = UINT64_MAX);
  uint32_t small_number(uint32_t most = UINT32_MAX) { return uint32_t(number(most)); }
  bool flag() { return number(1) != 0; }

  // Reads a count of items that take at least one byte each. So a small file cannot make us allocate much.
  uint32_t count();

  SavedName name(Space space);
  vm::Text word() { return name(Space::Word).text; }
  vm::Text owner_text(const SavedName& name) const { return ok() ? names_[name.owner].text : vm::Text(); }
  Position position();
  SavedValue value() { return value(0); }

  // Fills in `words`, which are as many as the type has. Returns false if the type has no such value, and may
  // then have changed some of them. If only fields or items are lost, it reports that itself, unless `holder`
  // has no noun. `holder` says what has the value.
  bool fit(const SavedValue& saved, uint32_t type, std::span<uint64_t> words,
           const Reset& holder = kNoHolder);

  void report(const Reset& reset) { allocated(report_.resets.push(report_.allocator, reset)); }
  LoadReport& load_report() { return report_; }

 private:
  struct SavedList {
    uint32_t named;  // the program's list of that name, or kNothing
    bool is_level;   // then the save lacks its content
    uint32_t first;  // in items_
    uint32_t count;
  };

  struct SavedPart {
    vm::Text name;  // of a field
    SavedValue value;
    bool is_used = false;
  };

  void check_header();
  SavedValue value(uint32_t depth);
  void read_parts(SavedValue& whole, uint32_t depth);
  void read_name();
  void read_code();
  void resolve(SavedName& name, bool is_unique) const;
  void drop_merged_names();
  uint32_t name_number(Space space, uint64_t number);

  // conversion.cpp
  bool fit_words(const SavedValue& saved, const vm::Type& type, std::span<uint64_t> words);
  bool fit_image(const SavedValue& saved, const vm::Type& type, uint8_t* image);
  bool fit_scalar(const SavedValue& saved, const vm::Type& type, uint64_t& word);
  uint32_t fit_member(const SavedValue& saved, const vm::Type& type);
  uint32_t fit_fields(const SavedValue& saved, const vm::Type& record, vm::Text owner, uint8_t* image);
  SavedPart* find_field(std::span<SavedPart> fields, size_t index, vm::Text owner, vm::Text name) const;
  void fit_items(std::span<const SavedPart> items, const vm::Type& list, uint8_t* image);
  bool is_level(const SavedValue& saved) const {
    return saved.kind == vm::TypeKind::List && lists_[size_t(saved.word)].is_level;
  }
  uint32_t fit_list(const SavedValue& saved, uint32_t element);
  uint32_t find_list(uint32_t element, vm::Value content) const;
  uint32_t keep(uint32_t number);
  std::span<SavedPart> parts_of(const SavedValue& saved);
  void note_loss(const Reset& loss);

  std::span<const uint8_t> bytes_;
  const bhv_program& program_;
  const vm::Module& module_;
  LoadReport& report_;
  bhv_error& error_;
  bhv_result result_ = BHV_OK;
  uint32_t version_ = 0;
  size_t position_ = 0;
  size_t section_end_ = 0;
  vm::Vector<SavedName> names_;
  vm::Vector<SavedList> lists_;
  vm::Vector<SavedPart> items_;  // of the lists
  vm::Vector<SavedPart> parts_;
  Reset holder_ = kNoHolder;  // of the value that is being fitted
  vm::Vector<Reset> losses_;  // of that value
  OrderedMap fitted_lists_;
};

}  // namespace bhv::runtime::save
