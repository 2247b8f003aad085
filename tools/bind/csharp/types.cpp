#include "tools/bind/csharp/types.h"

#include <fmt/format.h>

#include "vm/support/assert.h"

namespace bhv::bind::csharp {
namespace {

using enum vm::TypeKind;

std::string enumeration(const std::string& name, const Type& type, const std::vector<std::string>& members) {
  std::string body;
  for (size_t index = 0; index < members.size(); ++index)
    body += summary(type.member_docs[index], type.name + "." + type.members[index]) + members[index] + ",\n";
  return block("public enum " + name, body);
}

// Its doc comment and those of its fields, each with a line break.
std::string doc_of_case(const Type& type, size_t index) {
  std::string text = type.member_docs[index].empty() ? "" : type.member_docs[index] + "\n";
  for (size_t each = 0; each < type.cases[index].size(); ++each) {
    const std::string& doc = type.case_field_docs[index][each];
    if (!doc.empty()) text += fmt::format("{}: {}\n", type.cases[index][each].first, doc);
  }
  return text;
}

std::string field(uint32_t offset, const char* access, const std::string& type, const std::string& name) {
  return fmt::format("[SystemInterop::FieldOffset({})] {} {} {};\n", offset, access, type, name);
}

}  // namespace

Types::Types(const Interface& interface, std::string space, const std::vector<std::string>& taken)
    : space_(std::move(space)), scope_(taken) {
  std::vector<const Type*> declared;
  for (const Type& type : interface.types) {
    if (type.is_declared() && type.kind != vm::TypeKind::Board) declared.push_back(&type);
  }
  const std::vector<std::string> chosen = scope_.claim_all(names_of(declared));
  for (size_t index = 0; index < declared.size(); ++index) names_[declared[index]] = chosen[index];
  for (const Type& type : interface.types) {
    if (type.kind == BoundedList) names_[&type] = scope_.claim(word_for(type));
    const vm::Extent extent = extents_[&type] = define(type);
    BHV_ASSERT(!type.is_by_pointer() || extent.size == type.size);
  }
}

std::string Types::spell(const Type* type) const {
  if (type == nullptr) return "global::Bhv.None";
  if (names_.contains(type)) return fmt::format("global::{}.{}", space_, names_.at(type));
  switch (type->kind) {
    case Duration: return "global::Bhv.Duration";
    case vm::TypeKind::Record: return "global::Bhv.Vec3";
    case String: return "global::Bhv.StringId";
    case Entity: return "global::Bhv.Agent";
    case Node: return "global::Bhv.NodeId";
    case Group: return "global::Bhv.GroupId";
    case vm::TypeKind::Board: return "global::Bhv.BoardId";
    case List: return fmt::format("global::Bhv.ListId<{}>", spell(type->element));
    default: return type->name;
  }
}

std::string Types::spell_arguments(const Signature& signature, const std::string& name) {
  if (signature.parameters.size() < 2)
    return spell(signature.parameters.empty() ? nullptr : signature.parameters[0].type);
  Type::Fields fields;
  std::vector<std::string> docs;
  for (const Value& each : signature.parameters) {
    fields.emplace_back(each.name, each.type);
    docs.push_back(each.doc);
  }
  const std::string chosen = scope_.claim(name + "Args");
  define_record(summary("The arguments of:", signature.description()), chosen, fields, docs);
  return fmt::format("global::{}.{}", space_, chosen);
}

std::string Types::word_for(const Type& type) const {
  if (type.kind == BoundedList) return fmt::format("ListOf{}_{}", type.capacity, word_for(*type.element));
  return type.kind == List ? "ListOf_" + word_for(*type.element) : type.name;
}

Types::Record Types::lay_out(const Type::Fields& fields) const {
  Record record;
  for (const auto& [name, type] : fields) {
    record.types.push_back(type);
    record.offsets.push_back(record.extent.append(extents_.at(type)));
  }
  record.extent.close();
  return record;
}

std::string Types::parameter_list(const Record& record, const std::vector<std::string>& names,
                                  const char* modifier) const {
  std::string list;
  for (size_t index = 0; index < names.size(); ++index)
    list +=
        fmt::format("{}{}{} {}", index == 0 ? "" : ", ", modifier, spell(record.types[index]), names[index]);
  return list;
}

vm::Extent Types::define(const Type& type) {
  if (!names_.contains(&type))
    return type.kind == vm::TypeKind::Record ? lay_out(type.fields).extent : vm::Extent::of_scalar(type.kind);
  const std::string& name = names_.at(&type);
  if (type.kind == Union) return define_union(type, name);
  if (type.kind == BoundedList) return define_bounded_list(type, name);
  const std::string head = summary(type.doc, type.name);
  if (type.kind == vm::TypeKind::Record) return define_record(head, name, type.fields, type.field_docs);
  text_ += "\n" + head +
           (type.kind == Enum ? enumeration(name, type, identifiers(type.members))
                              : block("public enum " + name + " : ulong", summary("", "none") + "None,\n"));
  return vm::Extent::of_scalar(type.kind);
}

// Only an explicit layout is certain in a struct with a bool.
void Types::add_struct(const std::string& summary, const std::string& head, vm::Extent extent,
                       const std::string& body) {
  text_ += fmt::format("\n{}[SystemInterop::StructLayout(SystemInterop::LayoutKind.Explicit, Size = {})]\n{}",
                       summary, extent.size, block("public partial struct " + head, body));
}

vm::Extent Types::define_record(const std::string& head, const std::string& name, const Type::Fields& fields,
                                const std::vector<std::string>& docs) {
  const Record record = lay_out(fields);
  const std::vector<std::string> members = identifiers(names_of(fields), {name, "Deconstruct"});
  const std::vector<std::string> locals = parameters(members);
  std::string body;
  std::string stores;
  std::string loads;
  for (size_t index = 0; index < fields.size(); ++index) {
    body += summary(docs[index], fields[index].first + ": " + fields[index].second->name) +
            field(record.offsets[index], "public", spell(record.types[index]), members[index]);
    stores += fmt::format("this.{} = {};\n", members[index], locals[index]);
    loads += fmt::format("{} = this.{};\n", locals[index], members[index]);
  }
  body += "\n/// <summary>Sets all fields.</summary>\n" +
          block(fmt::format("public {}({})", name, parameter_list(record, locals)), stores) +
          "\n/// <summary>Gives all fields.</summary>\n" +
          block(fmt::format("public readonly void Deconstruct({})", parameter_list(record, locals, "out ")),
                loads);
  add_struct(head, name, record.extent, body);
  return record.extent;
}

vm::Extent Types::define_union(const Type& type, const std::string& name) {
  vm::Extent cases;
  for (const Type::Fields& each : type.cases) cases.overlay(lay_out(each).extent);
  vm::Extent extent = vm::Extent::of_scalar(Union);
  const uint32_t first = extent.append(cases);
  extent.close();

  // The type itself may be called `Case` or `Tag`.
  std::vector<std::string> taken = identifiers({"Case", "Tag"}, {name});
  const std::string tags = taken[0];
  const std::string tag = taken[1];
  taken.push_back(name);
  const std::vector<std::string> makers = identifiers(type.members, taken);
  taken.insert(taken.end(), makers.begin(), makers.end());
  std::vector<std::string> tests = makers;
  for (std::string& test : tests) test.insert(0, "Is");
  tests = identifiers(tests, taken);

  std::string body = field(0, "private", tags, "_tag");
  std::string methods =
      "\n/// <summary>The cases.</summary>\n" + enumeration(tags, type, makers) +
      fmt::format("\n/// <summary>Which case it is.</summary>\npublic readonly {} {} => _tag;\n", tags, tag);
  for (size_t index = 0; index < makers.size(); ++index) {
    const Record record = lay_out(type.cases[index]);
    const std::vector<std::string> locals = parameters(identifiers(names_of(type.cases[index])));
    const std::string value = tags + "." + makers[index];
    std::string stores;
    std::string loads;
    for (size_t each = 0; each < locals.size(); ++each) {
      const std::string member = fmt::format("_case{}Field{}", index, each);
      body += field(first + record.offsets[each], "private", spell(record.types[each]), member);
      stores += fmt::format(", {} = {}", member, locals[each]);
      loads += fmt::format("{} = _tag == {} ? {} : default;\n", locals[each], value, member);
    }
    const std::string declaration = type.name + "." + type.members[index];
    methods += fmt::format("\n{}public static {} {}({}) => new() {{ _tag = {}{} }};\n\n{}",
                           summary(doc_of_case(type, index) + "Makes the case:", declaration), spell(&type),
                           makers[index], parameter_list(record, locals), value, stores,
                           summary("Tests for the case:", declaration));
    methods += block(
        fmt::format("public readonly bool {}({})", tests[index], parameter_list(record, locals, "out ")),
        fmt::format("{}return _tag == {};\n", loads, value));
  }
  add_struct(summary(type.doc, type.name), name, extent, body + methods);
  return extent;
}

// It needs no unsafe code, which Unity allows only on request. Each place is a field, since a copy of a
// struct may skip the bytes that no field covers.
vm::Extent Types::define_bounded_list(const Type& type, const std::string& name) {
  constexpr const char* kMembers = R"(
/// <summary>The most items that it can hold.</summary>
public const int Capacity = {1};

/// <inheritdoc/>
public readonly int Count => _count < Capacity ? (int)_count : Capacity;

/// <summary>One of its items.</summary>
public {0} this[int index]
{{
    get => SystemInterop::MemoryMarshal.CreateSpan(ref _item0, Count)[index];
    set => SystemInterop::MemoryMarshal.CreateSpan(ref _item0, Count)[index] = value;
}}

/// <summary>Appends an item. It throws if the list is full.</summary>
public void Add({0} item)
{{
    if (Count == Capacity) throw new global::System.InvalidOperationException("the list is full");
    this[(int)_count++] = item;
}}

/// <summary>Removes all items.</summary>
public void Clear() => _count = 0;

/// <summary>Lets <c>foreach</c> run without garbage.</summary>
public readonly global::Bhv.ListEnumerator<{2}, {0}> GetEnumerator() => new(this);

SystemCollections::Generic.IEnumerator<{0}>
    SystemCollections::Generic.IEnumerable<{0}>.GetEnumerator() => GetEnumerator();

SystemCollections::IEnumerator SystemCollections::IEnumerable.GetEnumerator() => GetEnumerator();
)";
  const std::string item = spell(type.element);
  vm::Extent extent = vm::Extent::of_scalar(BoundedList);
  std::string body = field(0, "private", "uint", "_count");
  for (uint32_t index = 0; index < type.capacity; ++index)
    body += field(extent.append(extents_.at(type.element)), "private", item, fmt::format("_item{}", index));
  extent.close();
  add_struct(summary("", type.name),
             fmt::format("{} : SystemCollections::Generic.IReadOnlyList<{}>", name, item), extent,
             body + fmt::format(kMembers, item, type.capacity, name));
  return extent;
}

}  // namespace bhv::bind::csharp
