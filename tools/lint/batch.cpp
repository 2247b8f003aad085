#include "tools/lint/batch.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>

namespace bhv::lint {
namespace {

std::string_view file_name(std::string_view path) { return path.substr(path.find_last_of('/') + 1); }

// Those that seem to be imported come last, by when most need no turn of their own. Only speed depends on it.
std::vector<size_t> importers_first(const std::vector<Input>& inputs) {
  constexpr std::string_view kOpening = "import \"";
  std::set<std::string_view> imported;
  for (const Input& input : inputs) {
    std::string_view rest = input.bytes;
    for (size_t at = 0; (at = rest.find(kOpening)) != std::string_view::npos;) {
      rest.remove_prefix(at + kOpening.size());
      imported.insert(file_name(rest.substr(0, rest.find('"'))));
    }
  }
  std::vector<size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(
      order, [&](size_t each) { return !imported.contains(file_name(inputs[each].path)); });
  return order;
}

class Batch {
 public:
  explicit Batch(const std::vector<Input>& inputs) {
    std::vector<uint32_t> roots;
    roots.reserve(inputs.size());
    for (const Input& input : inputs) roots.push_back(number_of(identity_of(input.path)));
    named_count_ = uint32_t(files_.size());
    for (const size_t index : importers_first(inputs)) {
      if (!files_[roots[index]].is_imported) add(inputs[index]);
    }
  }

  std::vector<Report> reports() && {
    using Key = std::tuple<std::string, uint32_t, Code, std::string>;
    std::map<Key, std::pair<Report, uint32_t>> votes;
    std::erase_if(programs_, [&](const Checked& each) { return files_[each.files[0]].is_imported; });
    for (Checked& program : programs_) {
      for (const uint32_t file : program.files) ++files_[file].program_count;
      for (Report& report : program.reports) {
        const Finding& finding = report.finding;
        Key key{report.identity, finding.range.begin, finding.code,
                is_rule(finding.code) ? "" : finding.message};
        auto& [kept, count] = votes[std::move(key)];
        if (count++ == 0 || !finding.safe_fix) kept = std::move(report);
      }
    }
    std::vector<Report> agreed;
    for (auto& [key, vote] : votes) {
      auto& [report, count] = vote;
      if (!is_rule(report.finding.code) || count >= files_[numbers_.at(report.identity)].program_count)
        agreed.push_back(std::move(report));
    }
    // The map has each file's in order, and a file may have been reached by several paths.
    std::map<std::string, std::string> paths;
    for (const Report& report : agreed) paths.try_emplace(report.identity, report.file().path);
    std::ranges::stable_sort(
        agreed, {}, [&](const Report& each) -> const std::string& { return paths.at(each.identity); });
    return agreed;
  }

 private:
  struct File {
    bool is_imported = false;
    uint32_t program_count = 0;
  };
  struct Checked {
    std::vector<uint32_t> files;  // the root first
    std::vector<Report> reports;
  };

  uint32_t number_of(const std::string& identity) {
    const auto [entry, is_new] = numbers_.try_emplace(identity, uint32_t(files_.size()));
    if (is_new) files_.emplace_back();
    return entry->second;
  }

  void add(const Input& input) {
    const auto sources = std::make_shared<SourceSet>();
    Diagnostics errors;
    sema::Outline outline;
    const auto program = sema::analyze(input.path, input.bytes, input.analysis, *sources, errors, &outline);
    Checked& checked = programs_.emplace_back();
    for (const sema::Outline::File& file : outline.files) {
      const uint32_t number = checked.files.emplace_back(number_of(file.identity));
      if (checked.files.size() > 1) files_[number].is_imported = true;
    }
    std::vector<Finding> findings;
    for (const Diagnostic& error : errors.all()) findings.push_back({error});
    const auto is_named = [&](uint32_t file) { return checked.files[file] < named_count_; };
    if (findings.empty()) findings = lint(*program, outline, *sources, {input.game_uses, is_named});
    for (Finding& finding : findings) {
      const std::string& identity = outline.files[finding.range.file].identity;
      checked.reports.push_back({std::move(finding), sources, identity});
    }
  }

  std::unordered_map<std::string, uint32_t> numbers_;
  std::vector<File> files_;  // the named ones first
  uint32_t named_count_ = 0;
  std::vector<Checked> programs_;
};

}  // namespace

std::vector<Report> lint_together(const std::vector<Input>& inputs) { return Batch(inputs).reports(); }

}  // namespace bhv::lint
