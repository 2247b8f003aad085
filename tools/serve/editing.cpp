#include "tools/serve/editing.h"

#include <nlohmann/json.hpp>

#include "compiler/front/syntax/keywords.h"
#include "tools/edit/positions.h"

namespace bhv::serve {
namespace {

using edit::Document;
using edit::Project;
using outline::Entry;
using outline::Node;
using outline::Span;

constexpr size_t kLongestLog = 64;

constexpr const char* kNewFile = "// Behaviors.\n";
constexpr const char* kStarter = R"(/// How far away the nearest enemy is. The game writes it.
input enemy_distance: float = 100

/// Walks one round of the wall.
action patrol()
/// Strikes once.
action attack()

/// Patrols until an enemy comes near.
behavior Watch() {
  state Patrol {
    do loop patrol()
    when enemy_distance < 30 -> Fight
  }
  state Fight {
    do loop attack()
    when enemy_distance > 50 -> Patrol
  }
}

agent Guard { do Watch() }
)";

bool is_layout(const std::string& path) { return path.ends_with(edit::kLayoutEnding); }

Span span_in(const Document& document, const Json& request) {
  const Span span{document.offsets().to_bytes(request.at("from")),
                  document.offsets().to_bytes(request.at("to"))};
  const auto is_inside_character = [&](uint32_t at) {
    return (uint8_t(document.text()[at]) & 0xC0U) == 0x80U;
  };
  if (span.begin > span.end || span.end > document.text().size() || is_inside_character(span.begin) ||
      is_inside_character(span.end))
    throw Refusal("that place is not in the file");
  return span;
}

Json edit_json(const Document& document, const outline::Edit& edit) {
  return {{"from", document.offsets().to_units(edit.span.begin)},
          {"to", document.offsets().to_units(edit.span.end)},
          {"text", edit.text}};
}

size_t count_in_project(const Project& project, const std::string& text) {
  size_t count = 0;
  for (const auto& [path, file] : project.files()) {
    const std::string& source = file.document.text();
    for (size_t at = 0;
         !file.is_library && !is_layout(path) && (at = source.find(text, at)) != std::string::npos; ++at)
      ++count;
  }
  return count;
}

Json flags_json(const Project& project) {
  Json all = Json::object();
  for (const auto& [path, file] : project.files()) {
    const std::pair<const char*, bool> flags[] = {
        {"isUnsaved", file.is_unsaved()},  {"hasConflict", file.has_conflict},
        {"isReadOnly", file.is_read_only}, {"isLibrary", file.is_library},
        {"isMissing", !file.exists()},     {"isEmpty", file.document.bytes().empty()}};
    for (const auto& [name, is_set] : flags) {
      if (is_set) all[path][name] = true;
    }
  }
  return all;
}

Json items_json(const std::vector<lsp::Completions::Item>& items) {
  Json all = Json::array();
  for (const lsp::Completions::Item& each : items) {
    const outline::Head* builtin = each.type.empty() ? outline::builtin_head(each.label) : nullptr;
    all.push_back(
        {{"label", each.label},
         {"detail", each.detail},
         {"documentation", each.documentation},
         {"type", builtin != nullptr              ? builtin->type
                  : each.kind == lsp::Kind::Group ? "group"
                                                  : each.type},
         {"isFunction", each.kind == lsp::Kind::Function || each.kind == lsp::Kind::ExternFunction}});
  }
  return all;
}

}  // namespace

struct Editing::Logged {
  uint64_t revision;
  Json change;
};

Editing::Editing(Workbench& workbench, std::string first_file)
    : workbench_(workbench), first_file_(std::move(first_file)) {
  workbench.with_project([&](Project& project) {
    project_ = &project;
    logged_since_ = project.revision();
    project.listen([this](const Document& before, const Document& after) { note_change(before, after); });
  });
}

Editing::~Editing() = default;

// ---- What the page knows

// The page moves the entries behind the change by itself.
void Editing::note_change(const Document& before, const Document& after) {
  last_changes_[after.path()] = project_->revision();
  if (is_layout(after.path())) return;
  const outline::Edit edit = outline::difference(before.text(), after.text());
  std::span<const Entry> old = before.entries();
  std::span<const Entry> now = after.entries();
  size_t first = 0;
  const auto stays = [&](const Entry& a, const Entry& b, uint32_t shift) {
    return a.head == b.head && Span{a.span.begin + shift, a.span.end + shift} == b.span;
  };
  while (first < std::min(old.size(), now.size()) && old[first].span.end <= edit.span.begin &&
         stays(old[first], now[first], 0))
    ++first;
  old = old.subspan(first);
  now = now.subspan(first);
  while (!old.empty() && !now.empty() && old.back().span.begin >= edit.span.end &&
         stays(old.back(), now.back(), uint32_t(after.text().size() - before.text().size()))) {
    old = old.first(old.size() - 1);
    now = now.first(now.size() - 1);
  }
  Json change = edit_json(before, edit);
  change.update(
      {{"path", after.path()}, {"first", first}, {"removed", old.size()}, {"entries", Json::array()}});
  for (const Entry& each : now) change["entries"].push_back(entry_json(after, each));
  log_.push_back({project_->revision(), std::move(change)});
  for (; log_.size() > kLongestLog; log_.pop_front()) logged_since_ = log_.front().revision;
}

Json Editing::hello(const Project& project) const {
  const std::span<const std::string> keywords = syntax::all_keywords();
  Json json{{"title", project.folder().root().filename().string()},
            {"firstFile", first_file_},
            {"keywords", std::vector(keywords.begin(), keywords.end())}};
  for (const edit::Snippet& each : edit::snippets())
    json["snippets"].push_back(
        {{"what", each.what}, {"title", each.title}, {"owners", each.owners}, {"name", each.name}});
  return json;
}

// With the declaration of the selected node, or else the one that the page has open.
Json Editing::snapshot(const Project& project, const Json& request, const std::string& file,
                       const std::string& selected) const {
  Json json{{"revision", project.revision()},
            {"flags", flags_json(project)},
            {"undo", project.undo_label()},
            {"redo", project.redo_label()}};
  const uint64_t known = request.value("revision", uint64_t{0});
  if (known < logged_since_ || known > project.revision()) {
    json["files"] = Json::array();
    for (const auto& [path, each] : project.files()) {
      if (!is_layout(path)) json["files"].push_back(document_json(each.document));
    }
  }
  json["changes"] = Json::array();
  for (const Logged& each : log_) {
    if (each.revision > known && !json.contains("files")) json["changes"].push_back(each.change);
  }
  if (!file.empty()) json["file"] = file;
  if (!selected.empty()) json["selected"] = selected;
  const auto shown = project.files().find(selected.empty() ? request.value("openFile", "") : file);
  if (shown == project.files().end()) return json;
  const Document& document = shown->second.document;
  const Entry* entry = document.find(selected.empty() ? request.value("openId", "") : selected);
  // Its name may have been typed over, or changed on the disk.
  if (entry == nullptr && request.contains("openAt"))
    entry = document.entry_at(document.offsets().to_bytes(request.at("openAt")));
  if (entry == nullptr) return json;
  json["sheet"] = {{"file", document.path()},
                   {"positions", edit::Positions(project, document.path()).of(entry->head->id)}};
  json["sheet"]["node"] = declaration_json(document, project.outline(document, *entry),
                                           request.value("fingerprints", std::set<std::string>()));
  if (const Project::Found network =
          project.find(document.path(), entry->head->kind.ends_with("script") ? entry->head->type : "");
      network.head != nullptr) {
    const Document& home = network.file->document;
    json["sheet"]["network"] = node_json(home, project.outline(home, *home.find(network.head->id)));
  }
  return json;
}

// The request's offsets and ids are those of its revision.
const Document& Editing::current(const Project& project, const Json& request) const {
  const Document& document = project.document(request.at("file"));
  const auto last = last_changes_.find(document.path());
  if (last != last_changes_.end() && last->second > request.at("revision"))
    throw Refusal("the file has changed meanwhile; please try again");
  return document;
}

// ---- Changes

// Returns the path of the file that has changed, if the page may not know it.
std::string Editing::change(Project& project, const std::string& operation, const Json& request) const {
  if (operation == "undo") return project.undo();
  if (operation == "redo") return project.redo();
  if (operation == "create") {
    const std::string path = request.at("file");
    if (project.files().contains(path) && project.files().at(path).exists())
      throw Refusal("there is such a file already");
    if (is_layout(path)) throw Refusal("the name of a source file ends in .bhv");
    project.commit("new file", {Document(path, request.value("isStarter", false) ? kStarter : kNewFile)});
    return path;
  }
  if (operation == "type") {
    Document document = current(project, request);
    if (!document.is_text()) throw Refusal("this file is not valid UTF-8; save it as UTF-8 first");
    const outline::Edit edit{span_in(document, request), request.at("text")};
    document.apply({&edit, 1});
    if (!document.is_text()) throw Refusal("that is no text");
    project.commit(request.value("isFix", false) ? "fix" : "typing", {std::move(document)},
                   !request.value("isFix", false));
  } else if (operation == "save") {
    project.save();
  } else if (operation == "resolve") {
    project.resolve_conflict(request.at("file"), request.at("keepsEdits"));
  } else if (operation != "sync") {
    throw Refusal("there is no such request");
  }
  return "";
}

Json Editing::gesture(const Json& request) {
  const edit::Gesture gesture{request.at("verb"), request.at("file"), request.at("nodes"),
                              request.at("values")};
  if (gesture.verb == "rename" && gesture.nodes.size() == 1) return rename(request, gesture);
  std::vector<edit::Local> locals;
  if ((gesture.verb == "extract" || gesture.verb == "declare") && !gesture.nodes.empty()) {
    const uint32_t offset = workbench_.with_project([&](Project& project) {
      return edit::Draft(project, gesture.file).path_to(gesture.nodes[0]).back()->span.begin;
    });
    for (const auto& each : workbench_.with_analysis(
             [&](edit::Analysis& analysis) { return analysis.values(gesture.file, offset); })) {
      if (each.kind != lsp::Kind::Local) continue;
      if (each.type.empty() && gesture.verb == "extract")
        throw Refusal("mend the errors in this declaration first");
      locals.push_back({each.label, each.type, each.detail.starts_with("var ")});
    }
  }
  return workbench_.with_project([&](Project& project) {
    current(project, request);
    if (gesture.verb == "copy") return Json{{"text", edit::copy(project, gesture)}};
    return snapshot(project, request, gesture.file, edit::perform(project, gesture, locals));
  });
}

// The checker is asked only if the name may stand in places that the outline does not know.
Json Editing::rename(const Json& request, const edit::Gesture& gesture) {
  const std::string name = gesture.value("name");
  edit::check_name(name);
  Node node;
  uint64_t revision = 0;
  Json done = workbench_.with_project([&](Project& project) {
    current(project, request);
    revision = project.revision();
    node = *edit::Draft(project, gesture.file).path_to(gesture.nodes[0]).back();
    if (node.name.empty()) throw Refusal("that has no name");
    const bool is_local =
        node.sort == outline::Sort::State && count_in_project(project, "." + node.name) == 0;
    return is_local ? snapshot(project, request, gesture.file, edit::perform(project, gesture)) : Json();
  });
  if (!done.is_null()) return done;
  const auto edits = workbench_.with_analysis(
      [&](edit::Analysis& analysis) { return analysis.rename(gesture.file, node.anchor.begin, name); });
  return workbench_.with_project([&](Project& project) {
    if (project.revision() != revision) throw Refusal("the project has changed meanwhile; please try again");
    std::vector<Document> documents;
    for (const auto& [path, list] : edits) {
      edit::Draft draft(project, path);
      for (const outline::Edit& each : list) draft.add(each);
      documents.push_back(draft.finish().document);
      edit::Positions positions(project, path);
      if (node.kind == "behavior") positions.rename_behavior(node.name, name);
      if (node.kind == "state" && path == gesture.file)
        positions.rename(node.id.substr(0, node.id.find('/')), node.name, name);
      documents.push_back(positions.finish());
    }
    project.commit("rename", std::move(documents));
    std::string id = node.id;
    const size_t at = id.find(node.kind + " " + node.name, id.rfind('/') + 1);
    if (at != std::string::npos) id.replace(at + node.kind.size() + 1, node.name.size(), name);
    return snapshot(project, request, gesture.file, id);
  });
}

// ---- Questions for the checker

Json Editing::problems(const Json& request) {
  const std::string path = request.at("file");
  workbench_.with_project([&](Project& project) { current(project, request); });
  const std::vector<edit::Problem> found =
      workbench_.with_analysis([&](edit::Analysis& analysis) { return analysis.problems(path); });
  return workbench_.with_project([&](Project& project) {
    const Document& document = current(project, request);
    edit::Draft draft(project, path);
    Json all = Json::array();
    for (const edit::Problem& each : found) {
      if (each.span.end > document.text().size()) continue;
      Json& problem = all.emplace_back(edit_json(document, {each.span, each.message}));
      problem.update({{"isError", each.is_error},
                      {"code", each.code},
                      {"fixes", Json::array()},
                      {"ways", Json::array()}});
      for (const auto& [title, edit] : each.fixes)
        problem["fixes"].emplace_back(edit_json(document, edit))["title"] = title;
      const Entry* entry =
          each.code == code_name(Code::UnknownName) ? document.entry_at(each.span.begin) : nullptr;
      if (entry == nullptr || entry->head->is_damaged) continue;
      const Node& node = *draft.path_to(entry->head->id)[0]->path_to(each.span).back();
      problem.update({{"node", node.id},
                      {"name", each.span.in(document.text())},
                      {"ways", edit::ways_to_declare(draft, node, each.span)}});
    }
    return Json{{"problems", std::move(all)}};
  });
}

// The text up to the cursor replaces a part of the file, or a field of a node.
Json Editing::complete(const Json& request) {
  const outline::Edit typed = workbench_.with_project([&](Project& project) -> outline::Edit {
    const Document& document = current(project, request);
    if (!request.contains("node")) return {span_in(document, request), request.at("text")};
    edit::Draft draft(project, document.path());
    const Node& node = *draft.path_to(request.at("node")).back();
    const outline::Field* field = node.field(request.value("field", ""));
    if (field == nullptr) return {node.span, request.at("text")};
    return {field->span,
            (field->outer.is_empty() ? field->before : "") + request.at("text").get<std::string>()};
  });
  uint32_t replaced = 0;
  const auto items = workbench_.with_analysis(
      [&](edit::Analysis& analysis) { return analysis.complete(request.at("file"), typed, replaced); });
  return {{"items", items_json(items)}, {"replaced", replaced}};
}

Json Editing::values(const Json& request) {
  const uint32_t offset = workbench_.with_project([&](Project& project) {
    edit::Draft draft(project, current(project, request).path());
    const Node& node = *draft.path_to(request.at("node")).back();
    const outline::Field* field = node.field(request.value("field", ""));
    return field != nullptr ? field->span.begin : node.span.begin;
  });
  return {{"items", items_json(workbench_.with_analysis([&](edit::Analysis& analysis) {
             return analysis.values(request.at("file"), offset);
           }))}};
}

Json Editing::answer(const std::string& operation, const Json& request) {
  if (operation == "wait") return {{"revision", workbench_.wait_for_change(request.at("revision"))}};
  if (operation == "gesture") return gesture(request);
  if (operation == "problems") return problems(request);
  if (operation == "complete") return complete(request);
  if (operation == "values") return values(request);
  return workbench_.with_project([&](Project& project) {
    return operation == "hello" ? hello(project)
                                : snapshot(project, request, change(project, operation, request), "");
  });
}

}  // namespace bhv::serve
