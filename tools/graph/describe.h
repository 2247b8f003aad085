// The ids and rows that several sorts of picture share.
#pragma once

#include "tools/graph/draw.h"

namespace bhv::graph {

// That of its picture, and of its node among the calls: "behavior/Patrol".
std::string id_of(Subject subject, const sema::Declaration& declaration);

// "behavior/Patrol/default", "behavior/Patrol/Role.Leader+Morale.Low"
std::string id_of(Subject subject, const sema::Variant& variant);

std::string quoted(Subject subject, SourceRange range);
std::string quoted(Subject subject, const sema::Block& block);

// A short activity takes one row, and a longer one a row for each of its parts.
void add_activity(Subject subject, const sema::Activity& activity, Row first, std::vector<Row>& rows);

// A row for each task, after one for the list's name if it has one. Their ids start with `owner`.
std::vector<Row> rows_of(Subject subject, const sema::TaskList& list, const std::string& owner);

}  // namespace bhv::graph
