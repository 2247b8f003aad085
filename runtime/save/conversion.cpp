// Makes a saved value a value of the program's type. tools/compat/comparison.cpp must follow these rules.
#include "runtime/save/decoder.h"
#include "vm/abi/values.h"

namespace bhv::runtime::save {

using vm::TypeKind;

static bool is_list(TypeKind kind) { return kind == TypeKind::List || kind == TypeKind::BoundedList; }

bool Decoder::fit(const SavedValue& saved, uint32_t type, std::span<uint64_t> words, const Reset& holder) {
  holder_ = holder;
  losses_.truncate(0);
  if (!fit_words(saved, module_.types[type], words)) return false;
  for (const Reset& loss : losses_) report(loss);
  return true;
}

// Each is reported once for a value, however many of its items have it.
void Decoder::note_loss(const Reset& loss) {
  constexpr uint32_t kMostLosses = 16;
  const auto is_same = [&](const Reset& each) { return each.name == loss.name && each.owner == loss.owner; };
  if (*holder_.noun != '\0' && losses_.size() < kMostLosses &&
      std::none_of(losses_.begin(), losses_.end(), is_same))
    allocated(losses_.push(report_.allocator, loss));
}

std::span<Decoder::SavedPart> Decoder::parts_of(const SavedValue& saved) {
  if (saved.kind != TypeKind::List) return {parts_.begin() + saved.word, saved.part_count};
  return {items_.begin() + lists_[size_t(saved.word)].first, lists_[size_t(saved.word)].count};
}

bool Decoder::fit_words(const SavedValue& saved, const vm::Type& type, std::span<uint64_t> words) {
  BHV_ASSERT(words.size() == type.word_count);
  if (type.parts.empty()) return fit_scalar(saved, type, words[0]);
  std::fill(words.begin(), words.end(), 0);
  if (type.is_indirect) return fit_image(saved, type, reinterpret_cast<uint8_t*>(words.data()));
  uint8_t image[vm::kMaxDirectScalars * sizeof(uint64_t)] = {};
  if (!fit_image(saved, type, image)) return false;
  vm::read_value(type, image, words.data());
  return true;
}

// The image must be zero, and stays so if the value does not fit.
bool Decoder::fit_image(const SavedValue& saved, const vm::Type& type, uint8_t* image) {
  if (!ok()) return false;
  if (type.kind == TypeKind::Record) {
    // A record without any of these fields is another type.
    const uint32_t loss_count = losses_.size();
    if (saved.kind == TypeKind::Record && fit_fields(saved, type, type.name, image) > 0) return true;
    losses_.truncate(loss_count);
    std::memset(image, 0, type.extent.size);
    return false;
  }
  if (type.kind == TypeKind::BoundedList) {
    if (is_level(saved)) return false;
    if (is_list(saved.kind)) fit_items(parts_of(saved), type, image);
    return is_list(saved.kind);
  }
  uint64_t word = 0;
  if (!fit_scalar(saved, type, word)) return false;
  vm::write_scalar(type.scalars[0], word, image);
  if (type.kind == TypeKind::Union) {
    const vm::Part chosen = type.parts[size_t(word)];
    fit_fields(saved, *chosen.type, type.name, image + chosen.offset);
  }
  return true;
}

// ---- Fields and items

// Mostly a field has kept its name and its index.
Decoder::SavedPart* Decoder::find_field(std::span<SavedPart> fields, size_t index, vm::Text owner,
                                        vm::Text name) const {
  if (index < fields.size() && fields[index].name == name) return &fields[index];
  SavedPart* renamed = nullptr;
  for (SavedPart& each : fields) {
    if (each.name == name) return &each;
    if (!module_.renames.empty() && program_.names.was(owner, each.name, name)) renamed = &each;
  }
  return renamed;
}

// A field that is new, or whose value does not fit, takes its default. Gives how many fields the save has.
uint32_t Decoder::fit_fields(const SavedValue& saved, const vm::Type& record, vm::Text owner,
                             uint8_t* image) {
  const std::span<SavedPart> fields = parts_of(saved);
  const vm::ValueImage defaults(record, vm::value_in(record.defaults, 0, record));
  uint32_t found = 0;
  for (size_t index = 0; index < record.parts.size(); ++index) {
    const auto [type, offset] = record.parts[index];
    SavedPart* field = find_field(fields, index, owner, record.fields[index].name);
    if (field != nullptr) {
      field->is_used = true;
      ++found;
      if (fit_image(field->value, *type, image + offset)) continue;
      note_loss({BHV_RESET_VALUE, "field", owner, field->name, kNoLongerFits, holder_.agent});
    }
    vm::copy_value(*type, defaults.bytes() + offset, image + offset);
  }
  for (SavedPart& field : fields) {
    if (!std::exchange(field.is_used, false))
      note_loss({BHV_RESET_DROPPED, "field", owner, field.name, "is gone", holder_.agent});
  }
  return found;
}

// It looks at no more items than the list has places, since many values can name one long list of the save.
void Decoder::fit_items(std::span<const SavedPart> items, const vm::Type& list, uint8_t* image) {
  const auto [element, first] = list.parts[0];
  uint32_t length = 0;
  for (const SavedPart& item : items.first(std::min<size_t>(items.size(), list.capacity))) {
    if (fit_image(item.value, *element, image + first + size_t{length} * element->extent.size)) ++length;
  }
  vm::write(image, length);
  if (length < items.size()) {
    note_loss({BHV_RESET_DROPPED, holder_.noun, holder_.owner, holder_.name, "had items that no longer fit",
               holder_.agent});
  }
}

// ---- Scalars

// For a union it gives the tag.
bool Decoder::fit_scalar(const SavedValue& saved, const vm::Type& type, uint64_t& word) {
  const auto first = size_t(saved.word);
  const auto use = [&](uint32_t index, uint32_t offset = 0) {
    if (index != kNothing) word = index + offset;
    return index != kNothing;
  };
  if (!ok()) return false;
  if (saved.kind == TypeKind::Int && type.kind == TypeKind::Float) {
    word = vm::to_word(float(vm::as_int(first)));
    return true;
  }
  if (type.kind == TypeKind::Enum || type.kind == TypeKind::Union) return use(fit_member(saved, type));
  if (type.kind == TypeKind::List) return is_list(saved.kind) && use(fit_list(saved, type.element));
  if (saved.kind != type.kind) return false;
  if ((type.kind == TypeKind::Board || type.kind == TypeKind::Extern) && saved.name != type.name &&
      !program_.names.was({}, saved.name, type.name))
    return false;
  if (saved.is_declared) return use(names_[first].index, 1);
  if (type.kind == TypeKind::String) {
    if (names_[first].index == kNothing) names_[first].index = keep(program_.kept.keep(names_[first].text));
    return use(names_[first].index);
  }
  if (type.kind == TypeKind::Node) return use(first == 0 ? 0 : names_[first - 1].index);
  word = saved.word;
  return true;
}

// An enum may get its first fields, or lose its last ones.
uint32_t Decoder::fit_member(const SavedValue& saved, const vm::Type& type) {
  if (saved.kind != TypeKind::Enum && saved.kind != TypeKind::Union) return kNothing;
  const auto find = [&](vm::Text owner) {
    return program_.names.find_saved(Space::Member, type.scalars[0].type, owner, saved.name);
  };
  uint32_t member = find(type.name.empty() ? holder_.name : type.name);
  // The members of a nameless type may be top-level names, such as personalities.
  if (member == kNothing && type.name.empty()) member = find({});
  if (member != kNothing && type.kind == TypeKind::Enum) {
    for (const SavedPart& field : parts_of(saved))
      note_loss({BHV_RESET_DROPPED, "field", type.name, field.name, "is gone", holder_.agent});
  }
  return member;
}

uint32_t Decoder::keep(uint32_t number) {
  return allocated(number != KeptValues::kNoMemory) && number != KeptValues::kTooMany ? number : kNothing;
}

// Version 1 does not say whether a list has a name, so there a named one with the same content comes first.
uint32_t Decoder::find_list(uint32_t element, vm::Value content) const {
  uint32_t found = content.empty() ? 0 : kNothing;
  for (uint32_t index = 0; index < module_.lists.size() && !content.empty(); ++index) {
    const vm::List& each = module_.lists[index];
    if (each.element != element ||
        !std::equal(content.begin(), content.end(), each.words.begin(), each.words.end()))
      continue;
    if (each.name.empty() != (version_ == 1)) return index;
    if (each.name.empty()) found = index;
  }
  return found;
}

// A list follows its name. If it has none, or the name is gone, it keeps its content.
uint32_t Decoder::fit_list(const SavedValue& saved, uint32_t element) {
  const bool is_shared = saved.kind == TypeKind::List;
  const uint32_t named = is_shared ? lists_[size_t(saved.word)].named : kNothing;
  if (named != kNothing && module_.lists[named].element == element) return named;
  if (is_level(saved)) return kNothing;

  const uint64_t identity = uint64_t{element} << 32 | saved.word;
  if (const uint64_t* known = is_shared ? fitted_lists_.find(identity) : nullptr) return uint32_t(*known);

  vm::Vector<uint64_t> content;
  const size_t width = module_.word_count_of(element);
  bool fits = true;
  for (const SavedPart& item : parts_of(saved)) {
    fits = fits && allocated(content.resize(report_.allocator, content.size() + width)) &&
           fit_words(item.value, module_.types[element], {content.end() - width, width});
  }
  const vm::Value words(content.data(), content.size());
  uint32_t found = fits ? find_list(element, words) : kNothing;
  if (fits && found == kNothing) found = keep(program_.kept.keep(element, words));
  if (!is_shared) return found;
  uint64_t* known = fitted_lists_.insert(report_.allocator, identity);
  if (allocated(known != nullptr)) *known = found;
  return found;
}

}  // namespace bhv::runtime::save
