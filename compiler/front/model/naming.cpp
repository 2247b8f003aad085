#include "compiler/front/model/naming.h"

#include <fmt/core.h>

namespace bhv::sema {

std::string display_name(DescriptorValue value) {
  const Descriptor& descriptor = *value.descriptor;
  return value.index == 0 ? descriptor.name : descriptor.name + "." + descriptor.values[value.index].name;
}

std::string display_name(std::span<const DescriptorValue> selection) {
  std::string text;
  for (const DescriptorValue& value : selection)
    text.append(text.empty() ? "" : ", ").append(display_name(value));
  return text;
}

std::string display_name(const Variant& variant) {
  return variant.behavior->name + (variant.when.empty() ? "" : " as " + display_name(variant.when));
}

std::string display_name(const Script& script) {
  return (script.is_target_script ? "target script " : "parent script ") + script.name;
}

std::string cell_display_name(const Personality& personality, size_t first_level, size_t second_level) {
  return fmt::format("{} {}, {} {}", personality.axes[0].variable->name, kLevelNames[first_level],
                     personality.axes[1].variable->name, kLevelNames[second_level]);
}

}  // namespace bhv::sema
