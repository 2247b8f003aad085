// A descriptor's tree, with the variant that each value gets.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/model/naming.h"
#include "tools/graph/describe.h"

namespace bhv::graph {
namespace {

using sema::DescriptorValue;

bool is_at_or_above(DescriptorValue upper, DescriptorValue lower) {
  return upper.descriptor == lower.descriptor && upper.index <= lower.index &&
         lower.index < upper.descriptor->values[upper.index].end;
}

// A variant that an agent with some value gets if its other descriptors are right.
struct Candidate {
  const sema::Variant* variant;
  std::vector<DescriptorValue> needs;
  bool names_the_value = false;

  bool fits_whenever(const Candidate& other) const {
    return std::ranges::all_of(needs, [&](DescriptorValue need) {
      return std::ranges::any_of(other.needs, [&](DescriptorValue has) { return is_at_or_above(need, has); });
    });
  }
};

// The first that fits wins, and the last always fits.
std::vector<Candidate> candidates_for(const sema::Behavior& behavior, DescriptorValue value) {
  std::vector<Candidate> candidates;
  for (const sema::Variant& variant : behavior.variants) {
    Candidate candidate{&variant};
    bool can_match = true;
    for (const DescriptorValue& named : variant.when) {
      if (named.descriptor != value.descriptor) {
        candidate.needs.push_back(named);
      } else {
        can_match = is_at_or_above(named, value);
        candidate.names_the_value = named.index == value.index;
      }
    }
    const auto hides_it = [&](const Candidate& earlier) { return earlier.fits_whenever(candidate); };
    if (can_match && std::ranges::none_of(candidates, hides_it)) candidates.push_back(std::move(candidate));
  }
  return candidates;
}

void add_rows(Subject subject, const sema::Behavior& behavior, DescriptorValue value, Node& node) {
  const std::vector<Candidate> candidates = candidates_for(behavior, value);
  for (const Candidate& candidate : candidates) {
    const sema::Variant& variant = *candidate.variant;
    std::string condition;
    for (const DescriptorValue& need : candidate.needs)
      condition.append(condition.empty() ? "with " : ", ").append(sema::display_name(need));
    if (condition.empty() && candidates.size() > 1) condition = "else";
    const std::string choice = variant.when.empty() ? "default" : "as " + sema::display_name(variant.when);
    node.rows.push_back(
        {{node.id + "/" + id_of(subject, variant), variant.id, variant.range, id_of(subject, behavior)},
         candidate.names_the_value ? Row::Kind::Strong : Row::Kind::Plain,
         &candidate == candidates.data() ? behavior.name : "",
         condition.empty() ? choice : fmt::format("{}: {}", condition, choice)});
  }
}

}  // namespace

Picture draw_descriptor(Subject subject, const sema::Descriptor& descriptor) {
  Picture picture{id_of(subject, descriptor), "descriptor " + descriptor.name, Picture::Flow::Right};
  std::vector<const sema::Behavior*> behaviors;
  for (const sema::Behavior& behavior : subject.program.behaviors) {
    const auto names_it = [&](const sema::Variant& variant) {
      return std::ranges::count(variant.when, &descriptor, &DescriptorValue::descriptor) > 0;
    };
    if (std::ranges::any_of(behavior.variants, names_it)) behaviors.push_back(&behavior);
  }
  std::vector<std::string> ancestors;
  for (uint32_t index = 0; index < descriptor.values.size(); ++index) {
    const sema::Descriptor::Value& value = descriptor.values[index];
    Node node{{picture.id + "/" + sema::display_name({&descriptor, index}), value.id, value.range},
              Node::Kind::Value,
              value.name};
    for (const sema::Behavior* behavior : behaviors) add_rows(subject, *behavior, {&descriptor, index}, node);
    ancestors.resize(value.depth);
    if (!ancestors.empty())
      picture.edges.push_back({{node.id + "/edge"}, Edge::Kind::Plain, ancestors.back(), node.id});
    ancestors.push_back(node.id);
    picture.nodes.push_back(std::move(node));
  }
  return picture;
}

}  // namespace bhv::graph
