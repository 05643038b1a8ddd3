// A path tracer over virtual shapes: floating point, small calls and libm.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <vector>

struct Vec {
  double x, y, z;
  Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(double k) const { return {x * k, y * k, z * k}; }
  double dot(Vec o) const { return x * o.x + y * o.y + z * o.z; }
  Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Ray { Vec from, along; };
struct Hit { double distance; Vec normal; };

struct Shape {
  virtual ~Shape() = default;
  virtual std::optional<Hit> meet(const Ray &ray) const = 0;
};

struct Sphere final : Shape {
  Vec centre;
  double radius;
  Sphere(Vec centre, double radius) : centre(centre), radius(radius) {}
  std::optional<Hit> meet(const Ray &ray) const override {
    Vec to = centre - ray.from;
    double middle = to.dot(ray.along), square = middle * middle - to.dot(to) + radius * radius;
    if (square < 0) return {};
    double distance = middle - std::sqrt(square);
    return Hit{distance, (ray.along * distance - to).unit()};
  }
};

struct Floor final : Shape {
  std::optional<Hit> meet(const Ray &ray) const override {
    if (ray.along.y >= 0) return {};
    return Hit{-ray.from.y / ray.along.y, {0, 1, 0}};
  }
};

using Scene = std::vector<std::unique_ptr<Shape>>;

static double uniform() {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return double(state >> 11) / 9007199254740992.0;
}

static double light(const Scene &scene, const Ray &ray, int bounces) {
  std::optional<Hit> nearest;
  for (const auto &shape : scene)
    if (auto hit = shape->meet(ray); hit && hit->distance > 1e-6 && (!nearest || hit->distance < nearest->distance)) nearest = hit;
  if (!nearest) return std::exp(ray.along.y);
  if (bounces == 0) return 0;
  double turn = 2 * M_PI * uniform(), height = 2 * uniform() - 1, ring = std::sqrt(1 - height * height);
  Vec scatter = {ring * std::cos(turn), height, ring * std::sin(turn)};
  return 0.7 * light(scene, {ray.from + ray.along * nearest->distance, (nearest->normal + scatter).unit()}, bounces - 1);
}

int main() {
  Scene scene;
  scene.push_back(std::make_unique<Floor>());
  for (int i = 0; i < 30; i++) scene.push_back(std::make_unique<Sphere>(Vec{8 * uniform() - 4, 0.5, 3 + 6 * uniform()}, 0.5));
  const int side = 1200;
  long total = 0;
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) {
      Ray ray = {{0, 1.5, 0}, Vec{double(x) / side - 0.5, 0.2 - double(y) / side, 1}.unit()};
      total += std::lround(255 * std::pow(light(scene, ray, 5), 1 / 2.2));
    }
  std::printf("%ld\n", total);
}
