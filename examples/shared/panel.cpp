#include "examples/shared/panel.h"

namespace games {
namespace {

constexpr float kMargin = 0.8F;
constexpr float kIndent = 0.4F;
constexpr auto kColumns = size_t((kSceneSize.x - kFieldSize.x - 2 * kMargin) / kLetterWidth);
constexpr size_t kMostNoticeLines = 8;

// Writes lines from the top of the panel down.
class Pen {
 public:
  explicit Pen(Scene& scene) : scene_(scene) {}

  void new_line(size_t indent = 0) {
    at_ = {kFieldSize.x + kMargin + float(indent) * kIndent, at_.y + kLineHeight};
  }

  void write(const std::string& text, Color color) {
    scene_.text(at_, text, color);
    at_.x += float(text.size() + 1) * kLetterWidth;
  }

  void write_line(const std::string& text, Color color) {
    new_line();
    write(text, color);
  }

 private:
  Scene& scene_;
  Vec2 at_{0, -0.3F};
};

void write_scripts(Pen& pen, const bhv::World& world, bhv::Agent agent) {
  const auto write = [&](const char* title, const char* name) {
    if (name == nullptr) return;
    pen.write_line(title, kGray);
    pen.write(name, kWhite);
  };
  write("parent script", world.used<bhv::ParentScript>(agent).value_or({}).text);
  write("target script", world.used<bhv::TargetScript>(agent).value_or({}).text);
  write("personality", world.used<bhv::Personality>(agent).value_or({}).text);
}

// A behavior shares its line with its state, and a variant is named without its descriptor.
void write_stack(Pen& pen, const std::vector<bhv_activity>& activities) {
  std::vector<uint32_t> open_depths;
  for (const bhv_activity& activity : activities) {
    const std::string name = activity.name;
    if (activity.kind == BHV_ACTIVITY_STATE) {
      pen.write(name.substr(name.rfind('.') + 1), kBlue);
      continue;
    }
    while (!open_depths.empty() && open_depths.back() >= activity.depth) open_depths.pop_back();
    pen.new_line(open_depths.size());
    open_depths.push_back(activity.depth);
    if (activity.kind == BHV_ACTIVITY_ACTION) {
      pen.write(name + "()", activity.is_running != 0 ? kGreen : kGray);
      if (activity.is_running == 0) pen.write("suspended", kGray);
    } else {
      pen.write(name, kWhite);
      const std::string variant = activity.variant;
      if (!variant.empty()) pen.write("as " + variant.substr(variant.find('.') + 1), kYellow);
    }
  }
}

void draw_notice(Scene& scene, const std::string& notice) {
  const std::string first_line = notice.substr(0, notice.find('\n'));
  const size_t lines = std::min((first_line.size() + kColumns - 1) / kColumns, kMostNoticeLines);
  const Vec2 corner{kFieldSize.x, kFieldSize.y - float(lines) * kLineHeight};
  scene.box(corner, kSceneSize - corner, kBlack);
  for (size_t line = 0; line < lines; ++line) {
    scene.text(corner + Vec2{kMargin, float(line) * kLineHeight},
               first_line.substr(line * kColumns, kColumns), kYellow);
  }
}

}  // namespace

void draw_panel(Scene& scene, const Game& game, std::optional<size_t> selected, bool is_paused,
                const std::string& notice) {
  scene.box({kFieldSize.x, 0}, {kSceneSize.x - kFieldSize.x, kSceneSize.y}, kBlack);
  Pen pen(scene);
  pen.write_line(std::to_string(int(game.seconds())) + " s", kGray);
  pen.write(game.status(), kWhite);
  if (is_paused) pen.write_line("Paused", kYellow);
  pen.new_line();
  if (selected) {
    const Character character = game.characters()[*selected];
    pen.write_line(character.name, character.color);
    pen.write(character.summary, kGray);
    write_scripts(pen, game.world(), character.agent);
    pen.new_line();
    write_stack(pen, game.world().activities(character.agent).value_or({}));
  } else {
    pen.write_line("Click someone to see their behaviors.", kGray);
  }
  draw_notice(scene, notice);
}

void draw_keys(Scene& scene, const std::string& keys) {
  scene.box({0, kFieldSize.y}, {kSceneSize.x, kSceneSize.y - kFieldSize.y}, kBlack);
  scene.text({kMargin, kFieldSize.y + 0.3F}, keys, kGray);
}

}  // namespace games
