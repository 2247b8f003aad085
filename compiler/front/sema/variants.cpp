#include "compiler/front/sema/variants.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "compiler/front/model/naming.h"
#include "compiler/front/source/spelling.h"

namespace bhv::sema {
namespace {

using Selection = std::vector<DescriptorValue>;
using Key = std::vector<std::pair<uint32_t, uint32_t>>;

Key key_of(const Selection& selection) {
  Key key;
  for (const DescriptorValue& value : selection) key.emplace_back(value.descriptor->index, value.index);
  return key;
}

uint32_t depth_of(DescriptorValue value) { return value.descriptor->values[value.index].depth; }

bool is_above(DescriptorValue upper, DescriptorValue lower) {
  return upper.index <= lower.index && lower.index < upper.descriptor->values[upper.index].end;
}

// The depth in each descriptor of the precedence.
std::vector<uint32_t> ranks_of(const Selection& selection, std::span<const Descriptor* const> precedence) {
  std::vector<uint32_t> ranks;
  for (const Descriptor* descriptor : precedence) {
    const auto named = std::ranges::find(selection, descriptor, &DescriptorValue::descriptor);
    ranks.push_back(named != selection.end() ? depth_of(*named) : 0);
  }
  return ranks;
}

// Whether an agent can match both while each is the deeper in some descriptor. If so, `combination`
// becomes the least that such an agent is.
bool compete(const Selection& a, const Selection& b, Selection& combination) {
  combination.clear();
  bool a_is_deeper = false;
  bool b_is_deeper = false;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool takes_a = j == b.size() || (i < a.size() && a[i].descriptor->index <= b[j].descriptor->index);
    const bool takes_b = i == a.size() || (j < b.size() && b[j].descriptor->index <= a[i].descriptor->index);
    const Descriptor* descriptor = takes_a ? a[i].descriptor : b[j].descriptor;
    const DescriptorValue of_a = takes_a ? a[i++] : DescriptorValue{descriptor, 0};
    const DescriptorValue of_b = takes_b ? b[j++] : DescriptorValue{descriptor, 0};
    if (!is_above(of_a, of_b) && !is_above(of_b, of_a)) return false;
    a_is_deeper |= of_a.index > of_b.index;
    b_is_deeper |= of_b.index > of_a.index;
    combination.push_back(of_a.index > of_b.index ? of_a : of_b);
  }
  return a_is_deeper && b_is_deeper;
}

}  // namespace

void remove_duplicate_variants(std::vector<Variant>& variants, Diagnostics& diagnostics) {
  std::map<Key, SourceRange> seen;
  std::vector<Variant> kept;
  for (Variant& variant : variants) {
    const auto [first, is_new] = seen.try_emplace(key_of(variant.when), variant.range);
    if (is_new) {
      kept.push_back(std::move(variant));
      continue;
    }
    const std::string what =
        variant.when.empty() ? "a default" : fmt::format("a variant for `{}`", display_name(variant.when));
    diagnostics
        .error(Code::Duplicate, variant.range,
               fmt::format("{} already has {}", quote(variant.behavior->name), what))
        .note(first->second, "the first is here");
  }
  variants = std::move(kept);
}

void report_ambiguous_variants(const std::vector<Variant>& variants,
                               std::span<const Descriptor* const> precedence, Diagnostics& diagnostics) {
  std::set<Key> present;
  for (const Variant& variant : variants) present.insert(key_of(variant.when));
  // Only those that the precedence does not part can be ambiguous.
  std::map<std::vector<uint32_t>, std::vector<const Variant*>> peers;
  Selection combination;
  for (const Variant& variant : variants) {
    std::vector<const Variant*>& earlier = peers[ranks_of(variant.when, precedence)];
    for (const Variant* other : earlier) {
      if (!compete(other->when, variant.when, combination) || present.contains(key_of(combination))) continue;
      const std::string both = display_name(combination);
      diagnostics
          .error(Code::AmbiguousVariant, variant.range,
                 fmt::format("two variants of {} fit an agent that is `{}` equally well",
                             quote(variant.behavior->name), both))
          .note(other->range, "the other is here")
          .with_help(fmt::format("add a variant `as {}`, or rank the descriptors with `precedence`", both));
      break;
    }
    earlier.push_back(&variant);
  }
}

void sort_variants(std::vector<Variant>& variants, std::span<const Descriptor* const> precedence) {
  // Among equals in the precedence, the winner is at least as deep everywhere, and so deepest in sum.
  const auto strength = [&](const Variant& variant) {
    std::vector<uint32_t> ranks = ranks_of(variant.when, precedence);
    ranks.push_back(0);
    for (const DescriptorValue& value : variant.when) ranks.back() += depth_of(value);
    // The place only makes the order the same everywhere.
    return std::tuple(ranks, -int64_t{variant.range.file}, -int64_t{variant.range.begin});
  };
  std::ranges::sort(variants, std::ranges::greater(), strength);
}

}  // namespace bhv::sema
