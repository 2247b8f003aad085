#include "compiler/middle/lower/tables.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numeric>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/visit.h"
#include "vm/abi/values.h"
#include "vm/support/strict_float.h"

namespace bhv::lower {

vm::Location location_of(const SourceSet& sources, SourceRange range) {
  if (range.end == 0) return {};
  const LineColumn start = sources.start(range);
  return {range.file, start.line, start.column};
}

Tables::Tables(const sema::Program& program, const SourceSet& sources, const Keys& keys, ir::Program& output)
    : program_(program), sources_(sources), keys_(keys), storage_(output.storage), module_(output.module) {
  types_ = {{vm::TypeKind::Void, ""},     {vm::TypeKind::Int, "int"},   {vm::TypeKind::Float, "float"},
            {vm::TypeKind::Node, "node"}, {vm::TypeKind::Bool, "bool"}, {vm::TypeKind::Duration, "duration"}};
  string("");
  lists_.push_back({kInt, {}});
  declare_networks();
  declare_game_interface();
  declare_shared_data();
  declare_named_lists();
  declare_renames();
  // The game can ask for the members of any enum.
  for (const sema::Type& each : program.types) {
    if (sema::is_enum(&each)) type(each);
  }
}

uint32_t Tables::type(const sema::Type& type) {
  switch (kind_of(type)) {
    case vm::TypeKind::Void: return kVoid;
    case vm::TypeKind::Int: return kInt;
    case vm::TypeKind::Float: return kFloat;
    case vm::TypeKind::Node: return kNode;
    case vm::TypeKind::Bool: return kBool;
    case vm::TypeKind::Duration: return kDuration;
    default: break;
  }
  if (const auto known = type_numbers_.find(&type); known != type_numbers_.end()) return known->second;
  uint32_t number = 0;
  if (type.kind == sema::TypeKind::Union) {
    number = add_union(type);
  } else if (type.kind == sema::TypeKind::Struct) {
    number =
        add_record(type, sema::type_name(type), static_cast<const sema::Struct*>(type.declaration)->fields);
  } else {
    number = type.is_record() ? add_record(type, sema::type_name(type), {}) : add_other_type(type);
  }
  return type_numbers_[&type] = number;
}

// `declared` has the defaults of the fields, if there are any.
uint32_t Tables::add_record(const sema::Type& record, const std::string& name,
                            const std::vector<sema::Parameter>& declared) {
  std::vector<vm::Parameter> fields;
  fields.reserve(record.fields.size());
  for (const sema::Type::Field& field : record.fields)
    fields.push_back({storage_.text(field.name), type(*field.type)});
  std::vector<sema::Constant> defaults;
  defaults.reserve(declared.size());
  for (const sema::Parameter& each : declared)
    defaults.push_back(each.default_value.value_or(sema::Constant()));
  std::vector<uint64_t> content = words({defaults}, record);
  if (std::ranges::all_of(content, [](uint64_t word) { return word == 0; })) content.clear();
  types_.push_back({.kind = vm::TypeKind::Record,
                    .name = storage_.text(name),
                    .fields = storage_.table(fields),
                    .defaults = storage_.table(content)});
  return uint32_t(types_.size() - 1);
}

uint32_t Tables::add_union(const sema::Type& type) {
  const auto& declared = *static_cast<const sema::Enum*>(type.declaration);
  std::vector<vm::Parameter> cases;
  for (const sema::Type::Case& each : type.cases) {
    const sema::Type record{.kind = sema::TypeKind::Struct, .fields = each.fields};
    const uint32_t fields =
        each.fields.empty() ? kVoid : add_record(record, each.name, declared.fields[cases.size()]);
    cases.push_back({storage_.text(each.name), fields});
  }
  types_.push_back({.kind = vm::TypeKind::Union,
                    .name = storage_.text(sema::type_name(type)),
                    .fields = storage_.table(cases)});
  return uint32_t(types_.size() - 1);
}

uint32_t Tables::add_other_type(const sema::Type& type) {
  vm::Type entry{
      .kind = kind_of(type), .name = storage_.text(sema::type_name(type)), .capacity = type.capacity};
  if (sema::is_list(&type)) entry.element = std::max(this->type(*type.element), kInt);
  if (entry.kind == vm::TypeKind::Enum) {
    std::vector<vm::Text> members;
    members.reserve(static_cast<const sema::Enum*>(type.declaration)->members.size());
    for (const std::string& member : static_cast<const sema::Enum*>(type.declaration)->members) {
      members.push_back(storage_.text(member));
    }
    entry.members = storage_.table(members);
  }
  types_.push_back(entry);
  return uint32_t(types_.size() - 1);
}

uint32_t Tables::choice_type(const std::vector<std::string>& choices) {
  std::vector<vm::Text> members;
  members.reserve(choices.size());
  for (const std::string& choice : choices) members.push_back(storage_.text(choice));
  types_.push_back({.kind = vm::TypeKind::Enum, .members = storage_.table(members)});
  return uint32_t(types_.size() - 1);
}

uint32_t Tables::string(const std::string& text) {
  const auto [entry, is_new] = string_numbers_.emplace(text, uint32_t(strings_.size()));
  if (is_new) strings_.push_back(storage_.text(text));
  return entry->second;
}

// Equal literals get the same number. A named list has its own, so that a save can follow the name.
uint32_t Tables::list(const sema::Constant& constant, const sema::Type& element) {
  const auto& elements = sema::value_of<std::vector<sema::Constant>>(constant);
  const sema::Declaration* name = constant.named_by;
  if (elements.empty() && name == nullptr) return 0;
  if (const auto known = named_lists_.find(name); known != named_lists_.end()) return known->second;
  std::vector<uint64_t> content;
  for (const sema::Constant& each : elements) append_words(each, element, content);
  const uint32_t element_type = type(element);
  if (name != nullptr) return add_named_list(*name, element_type, content);
  const auto [entry, is_new] = list_numbers_.try_emplace({element_type, content}, uint32_t(lists_.size()));
  if (is_new) lists_.push_back({element_type, storage_.table(content)});
  return entry->second;
}

uint32_t Tables::add_named_list(const sema::Declaration& name, uint32_t element,
                                const std::vector<uint64_t>& content) {
  lists_.push_back({element, storage_.table(content), storage_.text(name.name), keys_.of(name)});
  return named_lists_[&name] = uint32_t(lists_.size() - 1);
}

std::vector<uint64_t> Tables::words(const sema::Constant& constant, const sema::Type& type) {
  std::vector<uint64_t> words;
  append_words(constant, type, words);
  return words;
}

void Tables::append_words(const sema::Constant& constant, const sema::Type& type,
                          std::vector<uint64_t>& words) {
  const Scalars used = used_scalars(constant, type);
  if (!is_indirect(type)) {
    words.insert(words.end(), used.words.begin(), used.words.end());
    return;
  }
  const size_t first = words.size();
  words.resize(first + word_count(type));
  auto* bytes = reinterpret_cast<uint8_t*>(&words[first]);
  for (size_t index = 0; index < used.words.size(); ++index)
    std::memcpy(bytes + used.scalars[index].offset, &used.words[index], used.scalars[index].size);
}

Tables::Scalars Tables::used_scalars(const sema::Constant& constant, const sema::Type& type) {
  Scalars used;
  append_scalars(constant, type, 0, used);
  return used;
}

void Tables::append_scalars(const sema::Constant& constant, const sema::Type& type, uint32_t offset,
                            Scalars& used) {
  const auto append = [&](uint64_t word) {
    used.scalars.push_back(scalar_of(type, offset));
    used.words.push_back(word);
  };
  const auto append_fields = [&](const std::vector<sema::Type::Field>& fields, uint32_t first,
                                 uint32_t start) {
    const std::vector<uint32_t> offsets = offsets_of(fields);
    for (uint32_t index = 0; index < fields.size(); ++index)
      append_scalars(sema::field_of(constant, first + index), *fields[index].type, start + offsets[index],
                     used);
  };
  if (type.is_record()) {
    append_fields(type.fields, 0, offset);
  } else if (type.kind == sema::TypeKind::Union) {
    const uint32_t index = sema::case_of(constant);
    append(index);
    append_fields(type.cases[index].fields, 1, offset + offset_behind_head(type));
  } else if (type.kind == sema::TypeKind::BoundedList) {
    const auto& items = sema::value_of<std::vector<sema::Constant>>(constant);
    append(items.size());
    const uint32_t stride = size_of(*type.element);
    uint32_t next = offset + offset_behind_head(type);
    for (const sema::Constant& item : items)
      append_scalars(item, *type.element, std::exchange(next, next + stride), used);
  } else if (kind_of(type) != vm::TypeKind::Void) {
    append(scalar_word(constant, type));
  }
}

uint32_t Tables::list_of_one(const sema::Constant& constant, const sema::Type& type) {
  return list({std::vector{constant}}, type);
}

uint64_t Tables::scalar_word(const sema::Constant& constant, const sema::Type& type) {
  return std::visit(
      sema::Overloaded{
          [](std::monostate) { return uint64_t{0}; },
          [](bool value) { return vm::to_word(value); },
          [](int32_t value) { return vm::to_word(value); },
          // The sign and payload of a computed NaN depend on the machine that ran the compiler.
          [](float value) { return vm::is_nan(value) ? uint64_t{0x7FC00000} : vm::to_word(value); },
          [](sema::Duration value) { return vm::to_word(value.micros); },
          [&](const std::string& value) { return vm::to_word(string(value)); },
          [&](const sema::Node* value) { return vm::to_word(node(*value)); },
          [](const sema::Declaration* value) { return vm::to_word(value->index + 1); },
          [&](const std::vector<sema::Constant>&) { return vm::to_word(list(constant, *type.element)); },
      },
      constant.value);
}

vm::Table<vm::Parameter> Tables::parameters(const std::vector<sema::Parameter>& declared) {
  std::vector<vm::Parameter> list;
  list.reserve(declared.size());
  for (const sema::Parameter& each : declared)
    list.push_back({storage_.text(each.local->name), type(*each.local->type)});
  return storage_.table(list);
}

void Tables::declare_game_interface() {
  std::vector<vm::Input> inputs;
  for (const sema::Variable& each : program_.variables) {
    if (each.storage != sema::Storage::Input) continue;
    inputs_[&each] = uint32_t(inputs.size());
    inputs.push_back({storage_.text(each.name), type(*each.type), stored_words(each.initial, *each.type),
                      each.states_initial});
  }
  std::vector<vm::Signature> actions;
  actions.reserve(program_.actions.size());
  for (const sema::Action& each : program_.actions) {
    const auto type_if_any = [&](const sema::Type* given) { return given != nullptr ? type(*given) : kVoid; };
    actions.push_back({storage_.text(each.name), parameters(each.parameters),
                       type_if_any(each.outcome.result), type_if_any(each.outcome.reason)});
  }
  std::vector<vm::Signature> externs;
  for (const sema::Function& each : program_.functions) {
    if (!each.is_extern) continue;
    externs_[&each] = uint32_t(externs.size());
    externs.push_back({storage_.text(each.name), parameters(each.parameters), type(*each.result)});
  }
  module_.inputs = storage_.table(inputs);
  module_.actions = storage_.table(actions);
  module_.externs = storage_.table(externs);
}

void Tables::declare_shared_data() {
  std::vector<vm::Message> messages;
  messages.reserve(program_.messages.size());
  for (const sema::Message& each : program_.messages) {
    std::vector<uint64_t> defaults;
    for (const sema::Parameter& field : each.fields)
      append_words(field.default_value.value_or(sema::Constant()), *field.local->type, defaults);
    if (std::ranges::count(defaults, 0U) == std::ssize(defaults)) defaults.clear();
    messages.push_back({storage_.text(each.name), each.is_queued, parameters(each.fields), keys_.of(each),
                        storage_.table(defaults)});
  }
  std::vector<vm::Group> groups;
  groups.reserve(program_.groups.size());
  for (const sema::Group& each : program_.groups)
    groups.push_back({storage_.text(each.name), keys_.of(each)});
  std::vector<vm::Board> boards;
  for (const sema::Board& board : program_.boards) {
    std::vector<vm::BoardField> fields;
    for (const sema::BoardField& field : board.fields) {
      const vm::Text name = storage_.text(field.name);
      if (field.type->kind == sema::TypeKind::Map) {
        fields.push_back({name, type(*field.type->element), type(*field.type->key),
                          stored_words({}, *field.type->element)});
      } else {
        fields.push_back({name, type(*field.type), kVoid, stored_words(field.initial, *field.type)});
      }
    }
    boards.push_back({storage_.text(board.name), storage_.table(fields), keys_.of(board)});
  }
  module_.messages = storage_.table(messages);
  module_.groups = storage_.table(groups);
  module_.boards = storage_.table(boards);
}

void Tables::declare_networks() {
  std::vector<vm::Network> networks;
  uint32_t next_node = 1;
  uint32_t levels = 0;

  for (const sema::Network& network : program_.networks) {
    first_nodes_.push_back(next_node);
    next_node += uint32_t(network.nodes.size());
    std::vector<std::vector<uint32_t>> links(network.nodes.size());
    for (const sema::Network::Link& link : network.links) links[link.from].push_back(link.to);
    std::vector<vm::Node> nodes;
    for (const sema::Node& node : network.nodes) {
      std::vector<uint32_t>& own = links[node.index];
      std::sort(own.begin(), own.end());
      own.erase(std::unique(own.begin(), own.end()), own.end());
      nodes.push_back({storage_.text(node.name),
                       {node.position.x, node.position.y, node.position.z},
                       storage_.table(own)});
    }
    std::vector<vm::Text> tags;
    tags.reserve(network.tags.size());
    for (const sema::Network::Tag& tag : network.tags) tags.push_back(storage_.text(tag.name));
    networks.push_back({storage_.text(network.name), storage_.table(nodes), keys_.of(network),
                        network.is_extern, storage_.table(tags)});
    if (network.is_extern) declare_level_lists(network, ++levels);
  }
  module_.networks = storage_.table(networks);
}

void Tables::declare_level_lists(const sema::Network& network, uint32_t level) {
  lists_[add_named_list(network, kNode, {})].level = level;
  for (uint32_t tag = 0; tag < network.tags.size(); ++tag)
    lists_.push_back({kNode,
                      {},
                      storage_.text(network.name + "." + network.tags[tag].name),
                      keys_.of(network),
                      level,
                      tag + 1});
}

// A save may hold any of them, whether or not this program's code names it.
void Tables::declare_named_lists() {
  for (const sema::Network& network : program_.networks) {
    std::vector<uint64_t> nodes(network.nodes.size());
    std::iota(nodes.begin(), nodes.end(), first_node(network));
    if (!named_lists_.contains(&network)) add_named_list(network, kNode, nodes);
  }
  for (const sema::NamedConstant& each : program_.constants) {
    if (each.type->kind == sema::TypeKind::List) list({each.value.value, &each}, *each.type->element);
  }
}

void Tables::declare_renames() {
  std::vector<vm::Rename> renames;
  renames.reserve(program_.renames.size());
  for (const sema::Rename& each : program_.renames)
    renames.push_back({storage_.text(each.owner), storage_.text(each.old_name), storage_.text(each.name)});
  // A tag's list is called "Level.cover", and either half may have had another name.
  const auto names_of = [&](const std::string& owner, const std::string& name) {
    std::vector<std::string> names{name};
    for (const sema::Rename& each : program_.renames) {
      if (each.owner == owner && each.name == name) names.push_back(each.old_name);
    }
    return names;
  };
  for (const sema::Network& network : program_.networks) {
    for (const sema::Network::Tag& tag : network.tags) {
      const std::string name = network.name + "." + tag.name;
      for (const std::string& outer : names_of("", network.name)) {
        for (const std::string& inner : names_of(network.name, tag.name)) {
          const std::string old_name = fmt::format("{}.{}", outer, inner);
          if (old_name != name) renames.push_back({{}, storage_.text(old_name), storage_.text(name)});
        }
      }
    }
  }
  module_.renames = storage_.table(renames);
}

uint32_t Tables::trace_point(const TracePoint& point, uint32_t value_type) {
  const std::string cause = point.cause.empty() ? "" : " (" + point.cause + ")";
  trace_points_.push_back({point.kind, storage_.text(point.text + cause), value_type,
                           location_of(sources_, point.range), point.element, point.entered_state,
                           storage_.text(point.state_name), uint32_t(cause.size())});
  return uint32_t(trace_points_.size() - 1);
}

std::string Tables::excerpt(SourceRange range) const {
  constexpr size_t kLongest = 100;
  std::string line;
  for (const char letter : sources_.text(range)) {
    const bool continues_character = (uint8_t(letter) & 0xC0) == 0x80;
    if (line.size() >= kLongest && !continues_character) return line + "...";
    if (uint8_t(letter) > ' ') {
      line += letter;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

void Tables::add_source_checksums() {
  for (uint32_t file = 0; file < sources_.size(); ++file)
    trace_point(
        {vm::TraceKind::Source, sema::kNoElement, {file, 0, 0}, checksum_of(sources_.file(file).text)},
        kVoid);
}

void Tables::finish() {
  module_.types = storage_.table(types_);
  module_.strings = storage_.table(strings_);
  module_.lists = storage_.table(lists_);
  module_.trace_points = storage_.table(trace_points_);
}

}  // namespace bhv::lower
