// What a spawn can give an agent besides its arguments.
#ifndef BHV_CPP_SPAWNING_HPP
#define BHV_CPP_SPAWNING_HPP

#include <optional>
#include <string>
#include <vector>

#include "bhv/cpp/names.hpp"
#include "bhv/cpp/values.hpp"

namespace bhv {
inline namespace cpp1 {

// The agent has all of this before its statements run.
struct SpawnOptions {
  uint32_t row = 0;
  Node node{};                                 // where it begins, as for WorldRef::place
  std::optional<Vec3> position{};              // or as for WorldRef::place_at
  NetworkName network{};                       // of that position
  std::vector<DescriptorValue> descriptors{};  // they replace those of the kind
};

namespace detail {

// Calls use(options) with the options of the C API.
template <class Use>
auto with_plain_options(const SpawnOptions& given, const bhv_value* arguments, Use use) {
  std::vector<std::string> paths;
  for (const DescriptorValue& each : given.descriptors) {
    const std::string root = each.descriptor.text != nullptr ? each.descriptor.text : "";
    paths.push_back(each.value == nullptr || root == each.value ? root : root + "." + each.value);
  }
  std::vector<const char*> texts;
  texts.reserve(paths.size());
  for (const std::string& path : paths) texts.push_back(path.c_str());
  const bhv_value position = detail::to_value<Vec3>(given.position.value_or(Vec3{}));
  bhv_spawn_options options{};
  options.size = sizeof options;
  options.row = given.row;
  options.arguments = arguments;
  options.node = static_cast<uint32_t>(given.node);
  options.position = given.position ? &position.as_vec3[0] : nullptr;
  options.network = given.network.text;
  options.descriptors = texts.data();
  options.descriptor_count = static_cast<uint32_t>(texts.size());
  return use(options);
}

}  // namespace detail
}  // namespace cpp1
}  // namespace bhv

#endif
