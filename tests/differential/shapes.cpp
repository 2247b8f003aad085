#include "tests/differential/shapes.h"

#include <algorithm>
#include <map>
#include <string_view>

namespace bhv::differential {
namespace {

uint32_t padded(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

// What stands between the bracket at `opening`, if there is one, and the last letter.
std::string inside(const std::string& text, size_t opening) {
  return opening == std::string::npos ? "" : text.substr(opening + 1, text.size() - opening - 2);
}

void lay_out(Shape& shape) {
  const bool has_head = shape.kind != Shape::Kind::Struct;
  shape.alignment = has_head ? 4 : 1;
  for (const Shape& part : shape.parts) shape.alignment = std::max(shape.alignment, part.alignment);
  const uint32_t first = has_head ? shape.alignment : 0;
  shape.size = first;
  for (Shape& part : shape.parts) {
    part.offset = shape.kind == Shape::Kind::Union ? first : padded(shape.size, part.alignment);
    shape.size = std::max(shape.size, part.offset + part.size);
  }
  shape.size = padded(shape.size, shape.alignment);
}

Shape struct_of(const std::string& fields) {
  Shape shape{Shape::Kind::Struct};
  for (const std::string& field : split_types(fields))
    shape.parts.push_back(Shape::of(field.substr(field.find(':') + 1)));
  lay_out(shape);
  return shape;
}

Shape plain(const std::string& name) {
  if (name == "bool") return {.name = name, .size = 1, .alignment = 1};
  if (name == "vec3") return {.name = name, .size = 12, .alignment = 4};
  const bool is_wide =
      name == "duration" || name == "entity" || name == "group" || name == "Intel" || name == "Door";
  return {.name = name, .size = is_wide ? 8U : 4U, .alignment = is_wide ? 8U : 4U};
}

Shape parse(const std::string& text) {
  const size_t semicolon = text.rfind(';');
  if (text.starts_with('[') && semicolon != std::string::npos &&
      text.find(']', semicolon) == text.size() - 1) {
    Shape list{Shape::Kind::BoundedList};
    list.parts.assign(std::stoul(text.substr(semicolon + 1)), Shape::of(text.substr(1, semicolon - 1)));
    lay_out(list);
    return list;
  }
  if (!text.ends_with('}')) return plain(text);
  const std::string content = inside(text, text.find('{'));
  const std::vector<std::string> parts = split_types(content);
  if (std::ranges::none_of(parts, [](const std::string& part) { return part.ends_with(')'); }))
    return struct_of(content);
  Shape cases{Shape::Kind::Union};
  for (const std::string& part : parts) cases.parts.push_back(struct_of(inside(part, part.find('('))));
  lay_out(cases);
  return cases;
}

}  // namespace

const Shape& Shape::of(const std::string& spelling) {
  thread_local std::map<std::string, Shape> known;
  const auto found = known.find(spelling);
  return found != known.end() ? found->second : known.emplace(spelling, parse(spelling)).first->second;
}

std::vector<std::string> split_types(const std::string& list) {
  std::vector<std::string> types(list.empty() ? 0 : 1);
  int depth = 0;
  for (const char letter : list) {
    if (std::string_view("([{").find(letter) != std::string_view::npos) ++depth;
    if (std::string_view(")]}").find(letter) != std::string_view::npos) --depth;
    if (depth == 0 && letter == ',') {
      types.emplace_back();
    } else if (depth != 0 || letter != ' ') {
      types.back() += letter;
    }
  }
  return types;
}

}  // namespace bhv::differential
