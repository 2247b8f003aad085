#include "tests/differential/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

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

}  // namespace

std::vector<Declaration> declarations_of(const bhv_program* program, bhv_declaration_kind kind) {
  std::vector<Declaration> all;
  while (const char* text = bhv_program_declaration(program, kind, uint32_t(all.size()))) {
    Declaration& declaration = all.emplace_back(Declaration{text});
    std::string spaced = text;
    std::ranges::replace_if(spaced, [](char each) { return each == '(' || each == ')' || each == ','; }, ' ');
    std::istringstream words(spaced);
    words >> declaration.name;
    if (declaration.name.ends_with(':')) words >> declaration.type;
    for (std::string word; words >> word;) {
      if (word == "->") {
        words >> declaration.type;
      } else {
        declaration.parameters.push_back(word);
      }
    }
  }
  return all;
}

bhv_value random_value(const bhv_program* program, const std::string& type, bhv_agent someone, Dice& dice) {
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

std::string value_text(const bhv_program* program, const std::string& type, const bhv_value& value) {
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
      items += value_text(program, item, bhv_list_item(program, value.as_index, index)) + ",";
  } else {
    return std::to_string(value.as_handle);
  }
  return "[" + items + "]";
}

}  // namespace bhv::differential
