// Reports for other programs to read. docs/lint.md describes each format.
#pragma once

#include <span>
#include <string>

#include "tools/lint/batch.h"

namespace bhv::lint {

std::string as_json(std::span<const Report> reports);
// SARIF 2.1.0. A run is not complete if a file could not be read.
std::string as_sarif(std::span<const Report> reports, std::string_view version, bool is_complete);
// Workflow commands of GitHub Actions.
std::string as_github(std::span<const Report> reports);

// By the name of one of the three.
std::string as_format(std::string_view format, std::span<const Report> reports, std::string_view version,
                      bool is_complete);

}  // namespace bhv::lint
