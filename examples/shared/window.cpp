#include "examples/shared/window.h"

#include <SDL.h>
#include <stb_image_write.h>
#include <stb_truetype.h>

#include <array>

namespace games {
namespace {

constexpr int kWidth = int(kSceneSize.x * kPixelsPerMetre);
constexpr int kHeight = int(kSceneSize.y * kPixelsPerMetre);
// SDL smooths no edges, so a frame is drawn this many times too large and then shrunk.
constexpr int kOversampling = 2;
constexpr float kScale = kPixelsPerMetre * kOversampling;
constexpr int kAtlasSize = 256;
constexpr Uint32 kShortestFrameMs = 8;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
Owned<T> own(T* made, void (*destroy)(T*)) {
  if (made == nullptr) throw std::runtime_error(std::string("SDL: ") + SDL_GetError());
  return {made, destroy};
}

class Painter {
 public:
  explicit Painter(SDL_Renderer* renderer)
      : renderer_(renderer),
        frame_(make_texture(SDL_TEXTUREACCESS_TARGET, kWidth * kOversampling, kHeight * kOversampling)),
        atlas_(make_texture(SDL_TEXTUREACCESS_STATIC, kAtlasSize, kAtlasSize)) {
    SDL_SetTextureScaleMode(frame_.get(), SDL_ScaleModeLinear);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    bake_font();
  }

  void paint(const Scene& scene) {
    SDL_SetRenderTarget(renderer_, frame_.get());
    SDL_RenderClear(renderer_);
    for (const Scene::Item& item : scene.items) {
      if (item.text.empty()) {
        paint_polygon(item);
      } else {
        paint_text(item);
      }
    }
    SDL_SetRenderTarget(renderer_, nullptr);
    SDL_RenderClear(renderer_);
    SDL_RenderCopy(renderer_, frame_.get(), nullptr, nullptr);
    SDL_RenderPresent(renderer_);
  }

 private:
  Owned<SDL_Texture> make_texture(int access, int width, int height) {
    return own(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_ARGB8888, access, width, height),
               SDL_DestroyTexture);
  }

  void bake_font() {
    const std::string font = read_file(GAMES_FONT);
    std::vector<unsigned char> coverage(size_t{kAtlasSize} * kAtlasSize);
    if (stbtt_BakeFontBitmap(reinterpret_cast<const unsigned char*>(font.data()), 0, 0.875F * kScale,
                             coverage.data(), kAtlasSize, kAtlasSize, ' ', int(glyphs_.size()),
                             glyphs_.data()) <= 0)
      throw std::runtime_error(GAMES_FONT ": this font cannot be used");
    std::vector<Uint32> pixels(coverage.begin(), coverage.end());
    for (Uint32& pixel : pixels) pixel = pixel << 24 | 0xFFFFFF;
    SDL_UpdateTexture(atlas_.get(), nullptr, pixels.data(), kAtlasSize * sizeof(Uint32));
    SDL_SetTextureBlendMode(atlas_.get(), SDL_BLENDMODE_BLEND);
  }

  void paint_polygon(const Scene::Item& item) {
    const SDL_Color color{item.color.red, item.color.green, item.color.blue, item.color.alpha};
    std::vector<SDL_Vertex> triangles;
    for (size_t last = 2; last < item.corners.size(); ++last) {
      for (const Vec2 corner : {item.corners[0], item.corners[last - 1], item.corners[last]})
        triangles.push_back({{corner.x * kScale, corner.y * kScale}, color, {}});
    }
    SDL_RenderGeometry(renderer_, nullptr, triangles.data(), int(triangles.size()), nullptr, 0);
  }

  void paint_text(const Scene::Item& item) {
    SDL_SetTextureColorMod(atlas_.get(), item.color.red, item.color.green, item.color.blue);
    SDL_SetTextureAlphaMod(atlas_.get(), item.color.alpha);
    Vec2 baseline = (item.corners[0] + Vec2{0, 0.7F}) * kScale;
    for (const char letter : item.text) {
      const stbtt_bakedchar& glyph = glyphs_[(letter >= ' ' && letter <= '~' ? letter : '?') - ' '];
      const SDL_Rect from{glyph.x0, glyph.y0, glyph.x1 - glyph.x0, glyph.y1 - glyph.y0};
      const SDL_Rect to{int(baseline.x + glyph.xoff), int(baseline.y) + int(glyph.yoff), from.w, from.h};
      SDL_RenderCopy(renderer_, atlas_.get(), &from, &to);
      baseline.x += kLetterWidth * kScale;
    }
  }

  SDL_Renderer* renderer_;
  Owned<SDL_Texture> frame_;
  Owned<SDL_Texture> atlas_;
  std::array<stbtt_bakedchar, '~' - ' ' + 1> glyphs_{};
};

struct Video {
  Video() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) throw std::runtime_error(std::string("SDL: ") + SDL_GetError());
    // Without a display SDL falls back on drivers that show nothing, and the game would seem to hang.
    const std::string driver = SDL_GetCurrentVideoDriver();
    if ((driver == "offscreen" || driver == "dummy") && SDL_getenv("SDL_VIDEODRIVER") == nullptr) {
      SDL_Quit();
      throw std::runtime_error("there is no display; try --headless or --screenshot");
    }
  }
  Video(const Video&) = delete;
  ~Video() { SDL_Quit(); }
};

Vec2 in_metres(int x, int y) { return Vec2{float(x), float(y)} * (1 / kPixelsPerMetre); }

// Gives false when the person wants to leave.
bool handle(const SDL_Event& event, Session& session) {
  switch (event.type) {
    case SDL_QUIT: return false;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      session.set_key(SDL_GetKeyName(event.key.keysym.sym), event.type == SDL_KEYDOWN);
      return event.key.keysym.sym != SDLK_ESCAPE;
    case SDL_MOUSEMOTION: session.move_pointer(in_metres(event.motion.x, event.motion.y)); return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      session.move_pointer(in_metres(event.button.x, event.button.y));
      if (event.button.button == SDL_BUTTON_LEFT) session.set_button(event.type == SDL_MOUSEBUTTONDOWN);
      return true;
    default: return true;
  }
}

}  // namespace

void play_in_window(Session& session, const std::string& title, const std::function<void()>& after_frame) {
  const Video video;
  const auto window = own(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                           kWidth, kHeight, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
                          SDL_DestroyWindow);
  const auto renderer =
      own(SDL_CreateRenderer(window.get(), -1, SDL_RENDERER_PRESENTVSYNC), SDL_DestroyRenderer);
  SDL_RenderSetLogicalSize(renderer.get(), kWidth, kHeight);
  Painter painter(renderer.get());
  for (Uint64 played_until = SDL_GetTicks64();;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (!handle(event, session)) return;
    }
    const Uint64 now = SDL_GetTicks64();
    session.advance(std::chrono::milliseconds(now - std::exchange(played_until, now)));
    painter.paint(session.scene());
    if (after_frame) after_frame();
    if (SDL_GetTicks64() - now < kShortestFrameMs) SDL_Delay(kShortestFrameMs);
  }
}

std::string picture_of(const Scene& scene) {
  const auto surface =
      own(SDL_CreateRGBSurfaceWithFormat(0, kWidth, kHeight, 32, SDL_PIXELFORMAT_ARGB8888), SDL_FreeSurface);
  const auto renderer = own(SDL_CreateSoftwareRenderer(surface.get()), SDL_DestroyRenderer);
  Painter(renderer.get()).paint(scene);
  const auto rgb = own(SDL_ConvertSurfaceFormat(surface.get(), SDL_PIXELFORMAT_RGB24, 0), SDL_FreeSurface);
  std::string bytes;
  const auto append = [](void* to, void* piece, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(piece), size);
  };
  if (stbi_write_png_to_func(append, &bytes, kWidth, kHeight, 3, rgb->pixels, rgb->pitch) == 0)
    throw std::runtime_error("there is no memory for the picture");
  return bytes;
}

}  // namespace games
