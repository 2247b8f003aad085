#include "compiler/api/compilation.h"

#include <fmt/core.h>

bhv_source_range bhv_compilation::convert(bhv::SourceRange range, const bhv::SourceSet& sources) {
  const bhv::LineColumn start = sources.start(range);
  const bhv::LineColumn end = sources.start({range.file, range.end, range.end});
  return {keep(sources.file(range.file).path), start.line, start.column, end.line, end.column};
}

void bhv_compilation::add(const bhv::Diagnostic& diagnostic, const bhv::SourceSet& sources) {
  std::vector<bhv_note>& notes = notes_.emplace_back();
  for (const bhv::Note& note : diagnostic.notes)
    notes.push_back({note.range ? convert(*note.range, sources) : bhv_source_range{}, keep(note.message)});
  const auto& fix = diagnostic.replacement;
  diagnostics.push_back({
      .severity = diagnostic.severity == bhv::Severity::Error ? BHV_SEVERITY_ERROR : BHV_SEVERITY_WARNING,
      .note_count = uint32_t(notes.size()),
      .notes = notes.data(),
      .range = convert(diagnostic.range, sources),
      .code = keep(bhv::code_name(diagnostic.code)),
      .message = keep(diagnostic.message),
      .help = keep(diagnostic.help),
      .fix = fix ? keep(fix->text) : nullptr,
      .fix_range = fix ? convert(fix->range, sources) : bhv_source_range{},
      .text = keep(bhv::render(diagnostic, sources, false)),
  });
  text += diagnostics.back().text;
}

void bhv_compilation::add_file_error(const std::string& path, const char* code, const std::string& message) {
  diagnostics.push_back({
      .severity = BHV_SEVERITY_ERROR,
      .range = {.file = keep(path)},
      .code = code,
      .message = keep(message),
      .help = "",
      .text = keep(fmt::format("{}: error: {}\n", bhv::printable(path), bhv::printable(message))),
  });
  text += diagnostics.back().text;
}

void bhv_compilation_destroy(bhv_compilation* compilation) { delete compilation; }

const void* bhv_compilation_bytecode(const bhv_compilation* compilation, size_t* size) {
  const size_t count = compilation != nullptr ? compilation->bytecode.size() : 0;
  if (size != nullptr) *size = count;
  return count != 0 ? compilation->bytecode.data() : nullptr;
}

const char* bhv_compilation_file(const bhv_compilation* compilation, uint32_t index) {
  if (compilation == nullptr || index >= compilation->files.size()) return nullptr;
  return compilation->files[index].c_str();
}

const bhv_diagnostic* bhv_compilation_diagnostic(const bhv_compilation* compilation, uint32_t index) {
  if (compilation == nullptr || index >= compilation->diagnostics.size()) return nullptr;
  return &compilation->diagnostics[index];
}

const char* bhv_compilation_text(const bhv_compilation* compilation) {
  return compilation != nullptr ? compilation->text.c_str() : "";
}
