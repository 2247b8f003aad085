// The declarations whose names a save holds.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/front/source/spelling.h"
#include "tools/compat/comparison.h"

namespace bhv::compat {
namespace {

using runtime::kNothing;
using runtime::Space;

class Declarations {
 public:
  explicit Declarations(Comparison& comparison)
      : comparison_(comparison),
        old_(comparison.old.module()),
        next_(comparison.next.module()),
        names_(comparison.next.names) {}

  void run() {
    each_top_level(Space::Kind, old_.kinds, next_.kinds, "kind", "its agents are removed",
                   &Declarations::kind);
    fields();
    each_top_level(Space::Message, old_.messages, next_.messages, "message", "those that wait are dropped",
                   &Declarations::message);
    each_top_level<vm::Group>(Space::Group, old_.groups, next_.groups, "group", "who was in it is forgotten",
                              nullptr);
    each_top_level(Space::Board, old_.boards, next_.boards, "board", "its content is dropped",
                   &Declarations::board);
    each_top_level(Space::Network, old_.networks, next_.networks, "network",
                   "whatever holds one of its nodes is reset", &Declarations::network);
  }

 private:
  uint32_t successor(Space space, uint32_t owner, vm::Text name, uint32_t key) const {
    return names_.find_saved(space, owner, {}, name, key,
                             comparison_.old.names.all(space, owner, name).size() == 1);
  }

  template <class Record>
  void each_top_level(Space space, vm::Table<Record> old, vm::Table<Record> next, const char* noun,
                      const char* effect, void (Declarations::*compare)(const Record&, uint32_t)) {
    const Namesakes names{names_of(old), names_of(next)};
    for (const Record& each : old) {
      const uint32_t index = successor(space, 0, each.name, each.key);
      if (index == kNothing) {
        comparison_.add_gone(noun, {"", std::string(each.name)}, effect, names);
      } else if (space == Space::Board && is_merged(each.name, next[index].name, names)) {
        add_merge(noun, {"", std::string(each.name)}, next[index].name);
      } else if (compare != nullptr) {
        (this->*compare)(each, index);
      }
    }
  }

  static bool is_merged(vm::Text old_name, vm::Text name, const Namesakes& names) {
    return old_name != name && std::ranges::count(names.old, name) > 0;
  }

  void add_merge(std::string_view noun, Place place, vm::Text name) {
    Loss loss{std::move(place)};
    loss.message = fmt::format("the {} {} has become one with {}: its content is dropped", noun,
                               quote(loss.name()), quote(name));
    comparison_.add(std::move(loss));
  }

  void kind(const vm::Kind& old, uint32_t index) {
    const vm::Kind& next = next_.kinds[index];
    bool keeps_queued = false;
    for (const vm::MailUse& use : old.mail) {
      const vm::Message& message = old_.messages[use.message];
      const uint32_t same = successor(Space::Message, 0, message.name, message.key);
      const vm::MailUse* new_use = next.use_of(same);
      keeps_queued |= use.is_kept && message.is_queued;
      if (same == kNothing || (new_use != nullptr && (new_use->is_kept || !use.is_kept))) continue;
      comparison_.add({{std::string(old.name), std::string(message.name)},
                       fmt::format("{} has no rule for {} any more: those that wait are dropped",
                                   quote(old.name), quote(message.name))});
    }
    if (keeps_queued && next.mailbox < old.mailbox) {
      comparison_.add(
          {{std::string(old.name), "mailbox"},
           fmt::format("the mailbox of {} has room for {} and not {}: the oldest messages are dropped",
                       quote(old.name), next.mailbox, old.mailbox)});
    }
    // Two variables that have become one cannot both keep their values.
    std::map<uint32_t, vm::Text> sources;
    for (const uint32_t each : old.fields) {
      const vm::Field& field = old_.fields[each];
      const uint32_t same =
          vm::is_declared_by_user(field.role)
              ? successor(Space::Field, runtime::owner_of(field.role), field.name, field.key)
              : kNothing;
      if (const auto [first, is_new] = sources.try_emplace(same, field.name); !is_new && same != kNothing)
        add_merge("variable",
                  {"", std::string(field.name != next_.fields[same].name ? field.name : first->second)},
                  next_.fields[same].name);
    }
  }

  // The game can set a variable that no kind uses, so all of them count.
  void fields() {
    std::map<uint32_t, Namesakes> names;
    for (const vm::Field& each : old_.fields) names[runtime::owner_of(each.role)].old.push_back(each.name);
    for (const vm::Field& each : next_.fields) names[runtime::owner_of(each.role)].next.push_back(each.name);
    for (const vm::Field& each : old_.fields) {
      if (!vm::is_declared_by_user(each.role)) continue;
      const uint32_t role = runtime::owner_of(each.role);
      const uint32_t index = successor(Space::Field, role, each.name, each.key);
      const char* noun = vm::is_variable(each.role) ? "variable" : "descriptor";
      const Place place{"", std::string(each.name)};
      if (index == kNothing) {
        comparison_.add_gone(noun, place, "its value is dropped", names[role]);
      } else {
        comparison_.compare_types(each.type, next_.fields[index].type, place,
                                  fmt::format("the {} {}", noun, quote(each.name)));
      }
    }
  }

  // Calls `compare(old field, new field, place)` for the fields that are still there.
  template <class Record, class Compare>
  void each_field(const Record& old, const Record& next, Compare compare) {
    const Namesakes names{names_of(old.fields), names_of(next.fields)};
    for (const auto& field : old.fields) {
      const Place place{std::string(old.name), std::string(field.name)};
      const auto same = std::ranges::find(names.next, names_.new_name(next.name, field.name));
      if (same == names.next.end()) {
        comparison_.add_gone("field", place, "its value is dropped", names, {std::string(next.name)});
      } else if (is_merged(field.name, *same, names)) {
        add_merge("field", place, *same);
      } else {
        const auto& found = next.fields[size_t(same - names.next.begin())];
        const std::string holder = fmt::format("the field `{}.{}`", old.name, field.name);
        comparison_.compare_types(field.type, found.type, place, holder);
        compare(field, found, place, holder);
      }
    }
  }

  void message(const vm::Message& old, uint32_t index) {
    each_field(old, next_.messages[index], [](const auto&...) {});
  }

  void board(const vm::Board& old, uint32_t index) {
    each_field(old, next_.boards[index],
               [&](const vm::BoardField& before, const vm::BoardField& after, const Place& place,
                   const std::string& holder) {
                 if (old_.is_map(before) != next_.is_map(after)) {
                   comparison_.add(
                       {place, fmt::format("{} {}: its value is lost", holder,
                                           old_.is_map(before) ? "is no map any more" : "has become a map")});
                 } else {
                   comparison_.compare_types(before.key, after.key, place, "the key of " + holder);
                 }
               });
  }

  void level(const vm::Network& old, const vm::Network& next) {
    if (!next.is_extern)
      return comparison_.add(
          {{"", std::string(old.name)},
           fmt::format(
               "the network {} is no longer extern: whatever holds a node without a name, or a tag, is reset",
               quote(old.name))});
    const Namesakes names{{old.tags.begin(), old.tags.end()}, {next.tags.begin(), next.tags.end()}};
    for (const vm::Text tag : old.tags) {
      if (std::ranges::count(next.tags, names_.new_name(next.name, tag)) == 0)
        comparison_.add_gone("tag", {std::string(old.name), std::string(tag)},
                             "whatever holds its list is reset", names, {std::string(next.name)});
    }
  }

  void network(const vm::Network& old, uint32_t index) {
    const vm::Network& next = next_.networks[index];
    const Namesakes names{names_of(old.nodes), names_of(next.nodes)};
    if (old.is_extern) level(old, next);
    if (!old.is_extern && next.is_extern)
      comparison_.add({{"", std::string(old.name)},
                       fmt::format("the network {} has become extern: the nodes that the game has moved and "
                                   "the links that it has closed are dropped",
                                   quote(old.name))});
    const auto successor_of = [&](const vm::Node& node) {
      const uint32_t value = names_.find_saved(Space::Node, index, next.name, node.name);
      return value != kNothing ? value - comparison_.next.verified.first_node(index) : kNothing;
    };
    for (const vm::Node& node : old.nodes) {
      const Place place{std::string(old.name), std::string(node.name)};
      const uint32_t from = successor_of(node);
      if (from == kNothing)
        comparison_.add_gone("node", place, "whatever holds it is reset or dropped", names,
                             {std::string(next.name)});
      for (const uint32_t link : node.links) {
        const uint32_t to = successor_of(old.nodes[link]);
        if (next.is_extern || from == kNothing || to == kNothing ||
            std::ranges::binary_search(next.nodes[from].links, to))
          continue;
        comparison_.add(
            {place,
             fmt::format("the link from `{}.{}` to {} is gone: if the game has closed it, that is dropped",
                         old.name, node.name, quote(old.nodes[link].name))});
      }
    }
  }

  Comparison& comparison_;
  const vm::Module& old_;
  const vm::Module& next_;
  const runtime::Names& names_;
};

}  // namespace

std::vector<Loss> find_losses(const bhv_program& old, const bhv_program& next) {
  Comparison comparison(old, next);
  Declarations(comparison).run();
  compare_activities(comparison);
  return comparison.take_losses();
}

}  // namespace bhv::compat
