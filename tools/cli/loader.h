// Gets bytecode from the files that the user names, and reports whatever goes wrong on the way.
#pragma once

#include <functional>
#include <set>

#include "compiler/back/codegen/compile.h"
#include "compiler/front/sema/analyze.h"
#include "compiler/front/sema/parse_cache.h"
#include "tools/cli/commands.h"
#include "tools/project/project.h"

namespace bhv::cli {

struct LoadedProgram {
  std::string path;
  std::vector<uint8_t> bytecode;
  std::unique_ptr<SourceSet> sources;    // null if the file was bytecode
  std::unique_ptr<sema::Program> model;  // likewise
};

class Loader {
 public:
  enum class Accepts { Source, SourceOrBytecode };

  using Read = std::function<ReadResult(const std::string& path)>;

  explicit Loader(const Arguments& arguments, Read read = read_file)
      : arguments_(arguments), read_(std::move(read)), projects_(read_) {}

  // A folder stands for every .bhv file below it that no bhv.toml excludes.
  std::vector<std::string> find_files();

  // Each of these gives nothing after it has reported why.
  std::optional<std::string> read(const std::string& path, Accepts accepts);
  const project::Settings* settings_for(const std::string& path);
  std::optional<sema::AnalyzeOptions> options_for(const std::string& path);

  bool is_excluded(const std::string& path);

  std::optional<LoadedProgram> load(const std::string& path, Accepts accepts, const codegen::Options& options,
                                    const sema::ContinuedTest* continued_test = nullptr);
  std::unique_ptr<testing::Executable> make_executable(const LoadedProgram& program, bool with_traces);

  // The errors since the last call of `load`, as plain text. It includes those that were not printed again.
  const std::string& load_errors() const { return load_errors_; }

  // The worst that has happened so far.
  ExitStatus status() const { return status_; }
  ExitStatus refuse(const std::string& subject, const std::string& message);
  void note_status(ExitStatus status) { status_ = std::max(status_, status); }

 private:
  void find_in_folder(const std::string& folder, std::vector<std::string>& files);
  void report_settings();
  void report(const Diagnostics& diagnostics, const SourceSet& sources);

  const Arguments& arguments_;
  Read read_;
  project::Projects projects_;
  sema::ParseCache cache_;
  ExitStatus status_ = kFine;
  std::set<std::string> reported_;
  std::string load_errors_;
  std::string settings_errors_;  // of every bhv.toml so far, since Projects reports each only once
};

}  // namespace bhv::cli
