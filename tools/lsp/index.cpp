#include "tools/lsp/index.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace bhv::lsp {
namespace {

bool is_known(const sema::Type* type) { return type != nullptr && type->kind != sema::TypeKind::Error; }

// Also puts it into the signature, unless it is written there.
void set_type(Definition& data, const ast::Data& syntax, const sema::Type* type) {
  data.type = type;
  if (syntax.type || !is_known(type)) return;
  data.signature.insert(std::min(data.signature.find(" = "), data.signature.size()),
                        ": " + sema::type_name(*type));
}

}  // namespace

Index::Index(const std::string& path, std::string text, const sema::AnalyzeOptions& options)
    : names_(sema::find_names(path, std::move(text), options, sources_, errors_)) {
  for (const sema::Module& each : names_.modules) {
    for (Definition& definition : definitions_of(*each.tree, sources_)) {
      if (definition.kind != Kind::Test) add(definitions_.emplace_back(std::move(definition)));
    }
  }
  for (const sema::Names::TopLevel& name : names_.top_level) add_top_level(name);
  add_locals();
  add_occurrences();
}

void Index::add(Definition& definition) {
  declared_.emplace(place_of(definition.range), &definition);
  for (Definition& member : definition.members) add(member);
}

void Index::add_top_level(const sema::Names::TopLevel& name) {
  const auto declared = [&](SourceRange range) -> Definition& { return *declared_.at(place_of(range)); };
  Definition& first = declared(name.syntax->name.range);
  for (const ast::Declaration* other : name.others) firsts_.emplace(&declared(other->name.range), &first);
  if (name.is_visible) visible_.emplace(first.name, &first);
  if (first.kind == Kind::Constant) {
    set_type(first, std::get<ast::Data>(name.syntax->node),
             static_cast<const sema::NamedConstant*>(name.declaration)->type);
  } else if (first.kind == Kind::Variable) {
    set_type(first, std::get<ast::Data>(name.syntax->node),
             static_cast<const sema::Variable*>(name.declaration)->type);
  } else if (first.kind == Kind::Function || first.kind == Kind::ExternFunction) {
    first.type = static_cast<const sema::Function*>(name.declaration)->result;
  } else if (first.kind == Kind::Board) {
    for (const sema::BoardField& field : static_cast<const sema::Board*>(name.declaration)->fields)
      declared(field.range).type = field.type;
  }
}

void Index::add_locals() {
  for (const sema::Local& local : names_.program->locals) {
    // The checker makes a local for the built-in `sender`, at its first use.
    if (local.name == "sender" && builtin_at(local.range.begin, local.range.file)) continue;
    // A struct's field is declared already, and so is a local of code that is checked more than once.
    if (const auto known = declared_.find(place_of(local.range)); known != declared_.end()) {
      if (known->second->type == nullptr) known->second->type = local.type;
      continue;
    }
    std::string signature = fmt::format("{}{}{}", local.is_mutable ? "var " : "", local.name,
                                        is_known(local.type) ? ": " + sema::type_name(*local.type) : "");
    Definition& added = definitions_.emplace_back(
        Definition{Kind::Local, local.name, local.range, local.range, std::move(signature)});
    added.type = local.type;
    for (const sema::Type* each : local.type->parameters) added.parameters.push_back(sema::type_name(*each));
    add(added);
  }
}

void Index::add_occurrences() {
  for (const auto& [place, definition] : declared_) {
    const auto first = firsts_.find(definition);
    occurrences_.push_back(
        {definition->range, first != firsts_.end() ? first->second : definition, definition});
  }
  for (const sema::Mention& mention : names_.mentions) {
    if (mention.declared) occurrences_.push_back({mention.range, declared_.at(place_of(*mention.declared))});
  }
  const auto key = [](const Occurrence& each) {
    return std::tuple(place_of(each.range), place_of(each.definition->range));
  };
  std::ranges::sort(occurrences_, {}, key);
  occurrences_.erase(std::ranges::unique(occurrences_, {}, key).begin(), occurrences_.end());
}

std::span<const Index::Occurrence> Index::occurrences_at(uint32_t offset, uint32_t file) const {
  const auto place = [](const Occurrence& each) { return place_of(each.range); };
  const auto after = std::ranges::upper_bound(occurrences_, Place(file, offset), {}, place);
  if (after == occurrences_.begin() || after[-1].range.file != file || after[-1].range.end < offset)
    return {};
  return std::ranges::equal_range(occurrences_, place(after[-1]), {}, place);
}

std::optional<SourceRange> Index::builtin_at(uint32_t offset, uint32_t file) const {
  for (const auto& [range, declared] : names_.mentions) {
    if (!declared && range.file == file && range.begin <= offset && offset <= range.end) return range;
  }
  return std::nullopt;
}

std::vector<const Definition*> Index::declarations_of(const Definition& first) const {
  std::vector<const Definition*> all;
  for (const Occurrence& each : occurrences_) {
    if (each.definition == &first && each.declares != nullptr) all.push_back(each.declares);
  }
  return all;
}

const Definition* Index::find_visible(std::string_view name) const {
  const auto found = visible_.find(name);
  return found != visible_.end() ? found->second : nullptr;
}

const Definition* Index::definition_of(const sema::Type& type) const {
  return type.declaration != nullptr ? declared_.at(place_of(type.declaration->range)) : nullptr;
}

const sema::Type* Index::parameter_type(const Definition& callee, size_t number) const {
  if (number >= callee.parameters.size()) return nullptr;
  // The parameters are the first names that are declared after the callee's own.
  auto found = declared_.find(place_of(callee.range));
  for (size_t passed = 0; passed <= number && found != declared_.end(); ++passed) ++found;
  return found != declared_.end() ? found->second->type : nullptr;
}

}  // namespace bhv::lsp
