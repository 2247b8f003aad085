#include "runtime/save/decoder.h"

#include "vm/abi/values.h"
#include "vm/bytecode/format.h"
#include "vm/support/leb128.h"

namespace bhv::runtime::save {

using vm::TypeKind;

bool Decoder::require(bool is_well_formed) {
  if (!is_well_formed && ok())
    result_ = set_error(&error_, BHV_ERROR_CORRUPT, "the save is malformed at byte %zu", position_);
  return is_well_formed;
}

bool Decoder::allocated(bool succeeded) {
  if (!succeeded && ok()) result_ = out_of_memory(&error_);
  return succeeded;
}

void Decoder::check_header() {
  if (bytes_.empty() || std::memcmp(bytes_.data(), kMagic, std::min(bytes_.size(), sizeof kMagic)) != 0) {
    result_ = set_error(&error_, BHV_ERROR_NOT_SAVE, "this is not a save of a bhv world");
  } else if (bytes_.size() < vm::kFileHeaderSize) {
    result_ = set_error(&error_, BHV_ERROR_CORRUPT, "the save is truncated: it ends within its header");
  } else if (const auto version = vm::read<uint32_t>(&bytes_[vm::kVersionOffset]); version > kVersion) {
    result_ = set_error(&error_, BHV_ERROR_VERSION,
                        "the save has format version %u, newer than version %u, which this bhv reads",
                        version, kVersion);
  } else if (const auto size = vm::read<uint32_t>(&bytes_[vm::kSizeOffset]); size != bytes_.size()) {
    result_ = set_error(&error_, BHV_ERROR_CORRUPT, "the save is %s: it has %zu bytes and should have %u",
                        bytes_.size() < size ? "truncated" : "too long", bytes_.size(), size);
  } else if (version == 0 || vm::read<uint32_t>(&bytes_[vm::kChecksumOffset]) !=
                                 vm::checksum(bytes_.subspan(vm::kFileHeaderSize))) {
    result_ = set_error(&error_, BHV_ERROR_CORRUPT, "the save is damaged: its checksum does not match");
  }
}

void Decoder::open() {
  check_header();
  if (ok()) version_ = vm::read<uint32_t>(&bytes_[vm::kVersionOffset]);
  position_ = vm::kFileHeaderSize;
  if (version_ > 1) read_code();
  begin(Section::Names);
  while (has_more()) read_name();
  drop_merged_names();
  begin(Section::Lists);
  while (has_more()) {
    const uint64_t name = version_ > 1 ? number() : 0;
    const uint32_t named = name != 0 ? name_number(Space::List, name - 1) : 0;
    const SavedList list{name != 0 && ok() ? names_[named].index : kNothing, items_.size(), count()};
    for (uint32_t index = 0; index < list.count && ok(); ++index)
      allocated(items_.push(report_.allocator, value()));
    allocated(lists_.push(report_.allocator, list));
  }
}

void Decoder::read_code() {
  begin(Section::Code);
  if (!ok()) return;
  const std::span<const uint8_t> code = bytes_.subspan(position_, section_end_ - position_);
  position_ = section_end_;
  const bhv_program*& old = report_.old_program;
  const std::span<const uint8_t> old_code = old != nullptr ? old->verified.bytes() : code;
  const std::span<const uint8_t> own = program_.verified.bytes();
  if (std::equal(own.begin(), own.end(), old_code.begin(), old_code.end())) old = &program_;
  if (old != nullptr) return;
  bhv_error cause;
  if (load_program(code, report_.allocator, &report_.carried_program, &cause) == BHV_OK) {
    old = report_.carried_program;
  } else if (allocated(cause.code != BHV_ERROR_MEMORY)) {
    result_ = set_error(&error_, cause.code == BHV_ERROR_VERSION ? cause.code : BHV_ERROR_CORRUPT,
                        "the program in the save cannot be read: %.200s", cause.message);
  }
}

void Decoder::begin(Section section) {
  section_end_ = bytes_.size();
  require(number() == uint8_t(section));
  const uint32_t size = count();
  section_end_ = position_ + size;
}

uint64_t Decoder::number(uint64_t most) {
  if (!ok()) return 0;
  const std::optional<uint64_t> value = vm::read_leb128(bytes_.first(section_end_), position_);
  return require(value && *value <= most) ? *value : 0;
}

uint32_t Decoder::count() {
  const uint32_t value = small_number();
  return ok() && require(value <= section_end_ - position_) ? value : 0;
}

// ---- Names

void Decoder::read_name() {
  SavedName name{.space = Space(number(uint8_t(Space::List)))};
  require(name.space <= Space::Node || name.space == Space::List);
  name.owner = small_number();
  name.key = small_number();
  const bool is_unique = flag();
  const uint32_t length = count();
  if (name.space == Space::Node) name_number(Space::Network, name.owner);
  if (name.space == Space::BoardField) name_number(Space::Board, name.owner);
  if (!ok()) return;
  name.text = {reinterpret_cast<const char*>(bytes_.data()) + position_, length};
  position_ += length;
  resolve(name, is_unique);
  allocated(names_.push(report_.allocator, name));
}

void Decoder::resolve(SavedName& name, bool is_unique) const {
  if (name.space == Space::Word) return;
  uint32_t owner = name.owner;
  vm::Text owner_name;
  if (name.space == Space::Node || name.space == Space::BoardField) {
    owner = names_[name.owner].index;
    if (owner == kNothing) return;
    owner_name = name.space == Space::Node ? module_.networks[owner].name : module_.boards[owner].name;
  }
  // A cooldown has the name of its declaration, and only its key tells what it guards.
  if (name.space == Space::Field && owner == uint32_t(vm::FieldRole::Cooldown)) is_unique = false;
  const Names& names = program_.names;
  name.index = name.space == Space::String
                   ? names.find(name.space, 0, name.text)
                   : names.find_saved(name.space, owner, owner_name, name.text, name.key, is_unique);
  name.is_old = name.index != kNothing && names.find(name.space, owner, name.text) == kNothing;
}

// If two boards or two of their fields have become one, the one that has kept its name wins.
void Decoder::drop_merged_names() {
  OrderedSet taken;
  for (const bool is_old : {false, true}) {
    for (SavedName& name : names_) {
      if (name.is_old != is_old || name.index == kNothing ||
          (name.space != Space::Board && name.space != Space::BoardField))
        continue;
      const uint64_t identity =
          (name.space == Space::Board ? 0 : uint64_t{name.owner} + 1) << 32 | name.index;
      if (is_old && taken.contains(identity)) name.index = kNothing;
      allocated(taken.add(report_.allocator, identity));
    }
  }
}

uint32_t Decoder::name_number(Space space, uint64_t number) {
  return require(number < names_.size() && names_[size_t(number)].space == space) ? uint32_t(number) : 0;
}

SavedName Decoder::name(Space space) {
  const uint32_t index = name_number(space, number());
  return ok() ? names_[index] : SavedName();
}

// ---- Values

Position Decoder::position() {
  Position position{};
  for (float& coordinate : position) coordinate = vm::as_float(small_number());
  return position;
}

// The only record of version 1 is a vec3, which has neither names nor types in the file.
void Decoder::read_record(SavedValue& record, uint32_t depth) {
  const std::span<const vm::Text> vec3 = vm::kVec3Fields;
  const uint32_t field_count = version_ == 1 ? uint32_t(vec3.size()) : count();
  if (!require(depth < vm::kMaxTypeDepth && field_count <= vm::kMaxValueWords)) return;
  record.word = fields_.size();
  if (!allocated(fields_.resize(report_.allocator, record.word + field_count))) return;
  record.field_count = field_count;
  for (uint32_t index = 0; index < field_count && ok(); ++index) {
    const SavedField field = version_ == 1
                                 ? SavedField{vec3[index], {.kind = TypeKind::Float, .word = small_number()}}
                                 : SavedField{word(), value(depth + 1)};
    fields_[size_t(record.word) + index] = field;
  }
}

SavedValue Decoder::value(uint32_t depth) {
  SavedValue saved{.kind = TypeKind(number(uint8_t(TypeKind::Extern)))};
  uint64_t& first = saved.word;
  if (saved.kind == TypeKind::Board || saved.kind == TypeKind::Extern) saved.type_name = word();
  switch (saved.kind) {
    case TypeKind::Void: require(false); break;
    case TypeKind::Bool: first = number(1); break;
    case TypeKind::Int:
    case TypeKind::Float: first = small_number(); break;
    case TypeKind::Record: read_record(saved, depth); break;
    case TypeKind::String: first = name_number(Space::String, number()); break;
    case TypeKind::Enum: first = name_number(Space::Word, number()); break;
    case TypeKind::List:
      first = number();
      require(first < lists_.size());
      break;
    case TypeKind::Node:
      first = number();
      if (first != 0) name_number(Space::Node, first - 1);
      break;
    case TypeKind::Group:
    case TypeKind::Board:
      saved.is_declared = HandleForm(number(uint8_t(HandleForm::Declared))) == HandleForm::Declared;
      first = number();
      if (saved.is_declared) name_number(saved.kind == TypeKind::Group ? Space::Group : Space::Board, first);
      break;
    default: first = number();
  }
  return saved;
}

// Fields are matched by name.
bool Decoder::fit_record(const SavedValue& saved, const vm::Type& type, std::span<uint64_t> words) {
  const std::span<const SavedField> fields(fields_.begin() + saved.word, saved.field_count);
  for (const vm::Parameter& field : type.fields) {
    const auto match = std::find_if(fields.begin(), fields.end(),
                                    [&](const SavedField& each) { return each.name == field.name; });
    const uint32_t width = module_.word_count_of(field.type);
    if (match == fields.end() || !fit(match->value, field.type, words.first(width))) return false;
    words = words.subspan(width);
  }
  return true;
}

bool Decoder::fit(const SavedValue& saved, uint32_t type, std::span<uint64_t> words, vm::Text holder) {
  BHV_ASSERT(words.size() == module_.word_count_of(type));
  const vm::Type& info = module_.types[type];
  const auto first = size_t(saved.word);
  const auto use = [&](uint32_t index, uint32_t offset = 0) {
    if (index != kNothing) words[0] = index + offset;
    return index != kNothing;
  };
  if (saved.kind == TypeKind::Int && info.kind == TypeKind::Float) {
    words[0] = vm::to_word(float(vm::as_int(first)));
    return true;
  }
  if (!ok() || saved.kind != info.kind) return false;
  if ((info.kind == TypeKind::Board || info.kind == TypeKind::Extern) && saved.type_name != info.name &&
      !program_.names.was({}, saved.type_name, info.name))
    return false;
  if (saved.is_declared) return use(names_[first].index, 1);
  switch (info.kind) {
    case TypeKind::String:
      if (names_[first].index == kNothing) names_[first].index = keep(program_.kept.keep(names_[first].text));
      return use(names_[first].index);
    case TypeKind::Enum:
      // The members of a nameless type may be top-level names, such as personalities.
      return use(program_.names.find_saved(Space::Member, type, info.name.empty() ? holder : info.name,
                                           names_[first].text)) ||
             (info.name.empty() &&
              use(program_.names.find_saved(Space::Member, type, {}, names_[first].text)));
    case TypeKind::List: return use(fit_list(uint32_t(first), info.element));
    case TypeKind::Node: return use(first == 0 ? 0 : names_[first - 1].index);
    case TypeKind::Record: return fit_record(saved, info, words);
    default: words[0] = saved.word; return true;
  }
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
uint32_t Decoder::fit_list(uint32_t list, uint32_t element) {
  const SavedList saved = lists_[list];
  if (saved.named != kNothing && module_.lists[saved.named].element == element) return saved.named;
  const uint64_t identity = uint64_t{element} << 32 | list;
  if (const uint64_t* known = fitted_lists_.find(identity)) return uint32_t(*known);

  vm::Vector<uint64_t> content;
  const size_t width = module_.word_count_of(element);
  bool fits = true;
  for (uint32_t index = 0; index < saved.count && fits; ++index) {
    fits = allocated(content.resize(report_.allocator, content.size() + width)) &&
           fit(items_[saved.first + index], element, {content.end() - width, width});
  }
  const vm::Value words(content.data(), content.size());
  uint32_t found = fits ? find_list(element, words) : kNothing;
  if (fits && found == kNothing) found = keep(program_.kept.keep(element, words));
  uint64_t* known = fitted_lists_.insert(report_.allocator, identity);
  if (allocated(known != nullptr)) *known = found;
  return found;
}

}  // namespace bhv::runtime::save
