// Coverage for a person, and for genhtml.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/front/source/diagnostics.h"
#include "tools/testing/coverage.h"

namespace bhv::testing {
namespace {

// In the order of Covered, and then for all together.
constexpr std::array kHeadings{"states", "rules", "tasks", "cells", "entries", "variants", "all"};
constexpr std::array kMisses{"entered", "held", "chosen", "used", "used", "started"};

struct Share {
  size_t reached = 0;
  size_t count = 0;

  void add(uint64_t hits) {
    reached += hits > 0 ? 1 : 0;
    ++count;
  }
};

using Shares = std::array<Share, kHeadings.size()>;
using Row = std::array<std::string, kHeadings.size() + 1>;

Row row_of(const Shares& shares, std::string name) {
  Row row;
  for (size_t column = 0; column + 1 < shares.size(); ++column) {
    const Share& share = shares[column];
    row[column] = share.count == 0 ? "-" : fmt::format("{}/{}", share.reached, share.count);
  }
  // Rounded down, so that 100% means everything.
  row[shares.size() - 1] = fmt::format("{}%", shares.back().reached * 100 / shares.back().count);
  row.back() = std::move(name);
  return row;
}

// The path stands last, where neither its length nor its script can disturb the columns.
std::string table_of(const std::vector<Row>& rows) {
  std::array<size_t, kHeadings.size()> widths{};
  for (const Row& row : rows) {
    for (size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t column = 0; column < widths.size(); ++column)
      text += fmt::format("{:>{}}  ", row[column], widths[column]);
    text += row.back() + "\n";
  }
  return text;
}

// LCOV parts its fields with commas.
std::string function_name(const std::string& owner) {
  std::string name;
  for (const char letter : owner) name += letter == ',' ? std::string(" and") : std::string(1, letter);
  return name;
}

struct Calls {
  uint64_t count = 0;
  bool is_behavior = false;
};
using Functions = std::map<std::pair<uint32_t, std::string>, Calls>;  // by first line and name

// A behavior is called as often as it starts, and any other owner as often as its busiest item is reached.
Functions functions_of(const CoveredFile& file) {
  Functions functions;
  for (const CoverageItem& item : file.items) {
    Calls& calls = functions[{item.owner_line, function_name(item.owner)}];
    if (!calls.is_behavior) calls = {std::max(calls.count, item.hits), item.kind == Covered::Variant};
  }
  return functions;
}

std::string lcov_functions(const Functions& functions) {
  std::string places;
  std::string counts;
  Share share;
  for (const auto& [function, calls] : functions) {
    const auto& [line, name] = function;
    places += fmt::format("FN:{},{}\n", line, name);
    counts += fmt::format("FNDA:{},{}\n", calls.count, name);
    share.add(calls.count);
  }
  return fmt::format("{}{}FNF:{}\nFNH:{}\n", places, counts, share.count, share.reached);
}

// Since version 2.1, genhtml refuses a function whose first line has no count. It also refuses a line that
// was reached in a function that was not, and it takes a function to end where the next one starts.
std::string lcov_lines(const CoveredFile& file, const Functions& functions) {
  std::map<uint32_t, uint64_t> calls_by_line;
  std::map<uint32_t, std::vector<uint64_t>> hits_by_line;
  for (const auto& [function, calls] : functions) {
    calls_by_line[function.first] = std::max(calls_by_line[function.first], calls.count);
    hits_by_line.try_emplace(function.first);
  }
  for (const CoverageItem& item : file.items) {
    const bool starts_next_function =
        item.place.line > item.owner_line && calls_by_line.contains(item.place.line);
    hits_by_line[item.place.line - (starts_next_function ? 1 : 0)].push_back(item.hits);
  }
  std::string branches;
  std::string lines;
  Share branch_share;
  Share line_share;
  for (const auto& [line, hits] : hits_by_line) {
    uint64_t most = calls_by_line.contains(line) ? calls_by_line.at(line) : 0;
    for (const uint64_t each : hits) most = std::max(most, each);
    for (size_t branch = 0; branch < hits.size(); ++branch) {
      branches +=
          fmt::format("BRDA:{},0,{},{}\n", line, branch, most > 0 ? std::to_string(hits[branch]) : "-");
      branch_share.add(hits[branch]);
    }
    lines += fmt::format("DA:{},{}\n", line, most);
    line_share.add(most);
  }
  return fmt::format("{}BRF:{}\nBRH:{}\n{}LF:{}\nLH:{}\n", branches, branch_share.count, branch_share.reached,
                     lines, line_share.count, line_share.reached);
}

}  // namespace

std::string coverage_summary(const std::vector<CoveredFile>& files) {
  if (files.empty()) return "there is no behavior, task list, personality or script to cover\n";
  std::string misses;
  std::vector<Row> rows(1);
  std::ranges::copy(kHeadings, rows[0].begin());
  rows[0].back() = "file";
  Shares total;
  for (const CoveredFile& file : files) {
    Shares own;
    for (const CoverageItem& item : file.items) {
      for (Shares* shares : {&own, &total}) {
        (*shares)[size_t(item.kind)].add(item.hits);
        shares->back().add(item.hits);
      }
      if (item.hits > 0) continue;
      misses += fmt::format("{}:{}:{}: never {}: {}\n", printable(file.path), item.place.line,
                            item.place.column, kMisses[size_t(item.kind)], printable(item.description));
    }
    rows.push_back(row_of(own, printable(file.path)));
  }
  if (files.size() > 1) rows.push_back(row_of(total, "total"));
  return misses + (misses.empty() ? "" : "\n") + table_of(rows);
}

std::string lcov_tracefile(const std::vector<CoveredFile>& files) {
  std::string text;
  for (const CoveredFile& file : files) {
    // The format has no way to quote a line end.
    const bool has_line_end = file.path.find_first_of("\r\n") != std::string::npos;
    const Functions functions = functions_of(file);
    text += fmt::format("TN:\nSF:{}\n{}{}end_of_record\n", has_line_end ? printable(file.path) : file.path,
                        lcov_functions(functions), lcov_lines(file, functions));
  }
  return text;
}

}  // namespace bhv::testing
