// A personality as its table.
#include <fmt/format.h>

#include <map>

#include "compiler/front/model/naming.h"
#include "tools/graph/describe.h"

namespace bhv::graph {
namespace {

Cell heading(const std::string& id, const sema::Personality::Axis& axis, size_t level) {
  const std::array<std::string, 3> bands{fmt::format("below {}", axis.medium_from),
                                         fmt::format("{} to below {}", axis.medium_from, axis.high_from),
                                         fmt::format("from {}", axis.high_from)};
  Cell cell{{fmt::format("{}/{}", id, sema::kLevelNames[level])},
            fmt::format("{} {}", axis.variable->name, sema::kLevelNames[level])};
  cell.rows.push_back({{cell.id + "/band"}, Row::Kind::Faint, "", bands[level]});
  return cell;
}

}  // namespace

// The first axis grows upward and the second to the right.
Picture draw_personality(Subject subject, const sema::Personality& personality) {
  Picture picture{id_of(subject, personality), "personality " + personality.name};
  picture.table.push_back({Cell{{picture.id + "/corner"}}});
  for (size_t column = 0; column < 3; ++column)
    picture.table[0].push_back(heading(picture.id + "/column", personality.axes[1], column));
  std::map<uint32_t, uint32_t> shades;
  for (size_t row = 3; row-- > 0;) {
    std::vector<Cell>& cells = picture.table.emplace_back();
    cells.push_back(heading(picture.id + "/row", personality.axes[0], row));
    for (size_t column = 0; column < 3; ++column) {
      const uint32_t number = personality.cells[row][column];
      const sema::Personality::Entry& entry = personality.entries[number];
      const std::string id =
          fmt::format("{}/cell/{}/{}", picture.id, sema::kLevelNames[row], sema::kLevelNames[column]);
      const uint32_t shade = shades.try_emplace(number, uint32_t(shades.size() + 1)).first->second;
      cells.push_back({{id, personality.cell_ids[row][column], entry.head},
                       "",
                       rows_of(subject, *entry.list, id),
                       shade});
    }
  }
  return picture;
}

}  // namespace bhv::graph
