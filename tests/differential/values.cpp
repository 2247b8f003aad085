#include "tests/differential/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>
#include <stdexcept>

#include "tests/differential/shapes.h"

namespace bhv::differential {
namespace {

// Mostly the programs' own constants, where a comparison turns.
float random_float(Dice& dice) {
  if (dice.percent(10)) return dice.pick({NAN, -NAN, INFINITY, -INFINITY, -0.0F, 1e-42F, 3e9F});
  return dice.percent(60) ? dice.pick({0.0F, 0.5F, -1.5F, 1.0F, 33.0F, 67.0F}) : float(dice.below(800)) / 7;
}

int32_t random_int(Dice& dice) {
  return dice.percent(10) ? dice.pick({INT32_MIN, INT32_MAX, 256}) : int32_t(dice.below(6)) - 1;
}

std::string float_text(float value) {
  char text[32];
  return std::isnan(value) ? "nan" : std::string(text, std::to_chars(text, text + sizeof text, value).ptr);
}

bhv_value random_plain(const bhv_program* program, const std::string& type, bhv_agent someone, Dice& dice) {
  bhv_value value{.reserved = {}};
  if (type == "bool") value.as_bool = uint8_t(dice.below(2));
  if (type == "int") value.as_int = random_int(dice);
  if (type == "float") value.as_float = random_float(dice);
  if (type == "duration") value.as_duration = dice.pick<int64_t>({0, -1, 100'000, 700'000, INT64_MAX});
  if (type == "Item") value.as_index = dice.below(3);
  if (type == "node") value.as_index = dice.below(kNodeCount + 1);
  if (type == "string") value.as_index = uint32_t(bhv_string_find(program, "hello"));
  if (type == "entity") value.as_handle = dice.percent(85) ? someone : 0;
  if (type == "group") value.as_handle = dice.percent(85) ? bhv_group_find(program, "Squad") : 0;
  if (type == "Intel") value.as_handle = bhv_board_find(program, "Intel");
  if (type == "Door") value.as_handle = uint64_t{dice.below(3)} << 40;
  if (type == "vec3") {
    for (float& coordinate : value.as_vec3) coordinate = random_float(dice);
  }
  return value;
}

std::string plain_text(const bhv_program* program, const std::string& type, const bhv_value& value) {
  if (type == "bool") return std::to_string(value.as_bool);
  if (type == "int") return std::to_string(value.as_int);
  if (type == "float") return float_text(value.as_float);
  if (type == "duration") return std::to_string(value.as_duration);
  if (type == "Item" || type == "node") return std::to_string(value.as_index);
  if (type == "string") return bhv_string_text(program, value.as_index);
  std::string items;
  if (type == "vec3") {
    for (const float coordinate : value.as_vec3) items += float_text(coordinate) + ",";
  } else if (type.starts_with('[')) {
    const std::string item = type.substr(1, type.size() - 2);
    for (uint32_t index = 0; index < bhv_list_length(program, value.as_index); ++index)
      items += plain_text(program, item, bhv_list_item(program, value.as_index, index)) + ",";
  } else {
    return std::to_string(value.as_handle);
  }
  return "[" + items + "]";
}

// The parts that a value with this tag or length uses.
std::span<const Shape> used_parts(const Shape& shape, uint32_t head) {
  if (shape.kind == Shape::Kind::Union) return {&shape.parts.at(head), 1};
  return std::span(shape.parts).first(shape.kind == Shape::Kind::Struct ? shape.parts.size() : head);
}

void fill(const bhv_program* program, const Shape& shape, bhv_agent someone, Dice& dice, uint8_t* bytes) {
  if (shape.kind == Shape::Kind::Plain) {
    const bhv_value value = random_plain(program, shape.name, someone, dice);
    std::memcpy(bytes, &value, shape.size);
    return;
  }
  uint32_t head = 0;
  if (shape.kind != Shape::Kind::Struct) {
    head = dice.below(shape.parts.size() + (shape.kind == Shape::Kind::BoundedList ? 1 : 0));
    std::memcpy(bytes, &head, sizeof head);
  }
  for (const Shape& part : used_parts(shape, head)) fill(program, part, someone, dice, bytes + part.offset);
}

std::string shape_text(const bhv_program* program, const Shape& shape, const uint8_t* bytes) {
  bhv_value value{.reserved = {}};
  if (shape.kind == Shape::Kind::Plain) {
    std::memcpy(&value, bytes, shape.size);
    return plain_text(program, shape.name, value);
  }
  if (shape.kind != Shape::Kind::Struct) std::memcpy(&value, bytes, sizeof value.as_index);
  std::string text = std::to_string(value.as_index) + "(";
  for (const Shape& part : used_parts(shape, value.as_index))
    text += shape_text(program, part, bytes + part.offset) + ",";
  return text + ")";
}

}  // namespace

std::vector<Declaration> declarations_of(const bhv_program* program, bhv_declaration_kind kind) {
  std::vector<Declaration> all;
  while (const char* text = bhv_program_declaration(program, kind, uint32_t(all.size()))) {
    Declaration& declaration = all.emplace_back(Declaration{text});
    const size_t fails = declaration.text.find(" fails ");
    if (fails != std::string::npos) declaration.reason = declaration.text.substr(fails + 7);
    const std::string all_of_it = declaration.text.substr(0, fails);
    const size_t name_end = all_of_it.find_first_of("(:");
    const size_t arrow = all_of_it.find(" -> ");
    declaration.name = all_of_it.substr(0, name_end);
    if (name_end == std::string::npos) continue;
    if (text[name_end] == ':') {
      declaration.type = all_of_it.substr(name_end + 2);
      continue;
    }
    if (arrow != std::string::npos) declaration.type = all_of_it.substr(arrow + 4);
    declaration.parameters =
        split_types(all_of_it.substr(name_end + 1, std::min(arrow, all_of_it.size()) - name_end - 2));
  }
  return all;
}

bhv_value Sample::cell(const std::string& type) {
  bhv_value value;
  std::memcpy(&value, bytes.data(), sizeof value);
  if (Shape::of(type).kind != Shape::Kind::Plain) value.as_pointer = bytes.data();
  return value;
}

void Sample::give(const std::string& type, bhv_value& result) const {
  const Shape& shape = Shape::of(type);
  std::memcpy(shape.kind == Shape::Kind::Plain ? &result : result.as_pointer, bytes.data(), shape.size);
}

Sample random_value(const bhv_program* program, const std::string& type, bhv_agent someone, Dice& dice) {
  Sample sample;
  const Shape& shape = Shape::of(type);
  if (shape.size > sample.bytes.size()) throw std::logic_error("a Sample has no room for " + type);
  if (shape.kind != Shape::Kind::Plain) sample.bytes.fill(uint8_t(dice.below(256)));
  fill(program, shape, someone, dice, sample.bytes.data());
  return sample;
}

std::string value_text(const bhv_program* program, const std::string& type, const bhv_value& value) {
  const Shape& shape = Shape::of(type);
  if (shape.kind == Shape::Kind::Plain) return plain_text(program, type, value);
  return shape_text(program, shape, static_cast<const uint8_t*>(value.as_pointer));
}

}  // namespace bhv::differential
