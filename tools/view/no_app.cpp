#include "tools/view/app.h"

namespace bhv::view {

std::string app_page() { return ""; }

}  // namespace bhv::view
