// What Clang makes of this is inlined under each goal, and must print the same.

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

/// Main.cpp has the definition that counts.
[[gnu::weak]] int getOverridden() { return 1; }

namespace {

struct Scope {
  explicit Scope(int depth) : depth(depth) { std::printf("enter %d\n", depth); }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope() { std::printf("leave %d\n", depth); }
  int depth;
};

int fail(int how) {
  if (how == 1)
    throw how;
  if (how == 2)
    throw std::out_of_range("range");
  if (how == 3)
    throw std::string("text");
  return how;
}

int cleanUp(int how) {
  Scope scope(2);
  return fail(how) + 1;
}

int catchIntegers(int how) {
  Scope scope(1);
  try {
    return cleanUp(how) + cleanUp(how - 4);
  } catch (int thrown) {
    if (how > 4)
      throw;
    return -thrown;
  }
}

void throwEachWay(int seed) {
  for (int how = seed; how < seed + 8; ++how) {
    try {
      std::printf("result %d\n", catchIntegers(how));
    } catch (const std::logic_error &error) {
      std::printf("logic %s\n", error.what());
    } catch (const std::string &text) {
      std::printf("string %s %d\n", text.c_str(), catchIntegers(1));
    } catch (...) {
      std::printf("other\n");
    }
  }
}

struct Shape {
  virtual ~Shape() = default;
  virtual long getArea() const = 0;
};

template <int Sides>
struct Polygon : Shape {
  explicit Polygon(long size) : size(size) {}
  long getArea() const override { return Sides * size * size; }
  long size;
};

struct Matrix {
  long cells[3][3];
};

/// Changes its own copy.
long getTrace(Matrix matrix) {
  for (int i = 1; i < 3; ++i)
    matrix.cells[0][0] += matrix.cells[i][i];
  return matrix.cells[0][0];
}

long fold(long (*step)(long, long), long n) {
  return n ? step(fold(step, n - 1), n) : 1;
}
long add(long a, long b) { return a + b; }
long mix(long a, long b) { return (a * 31 + b) % 1009; }

void useLibrary(int seed) {
  std::vector<std::unique_ptr<Shape>> shapes;
  std::map<std::string, std::function<long(long)>> table;
  for (int i = seed; i < seed + 20; ++i) {
    if (i % 3)
      shapes.push_back(std::make_unique<Polygon<3>>(i * 7 % 11));
    else
      shapes.push_back(std::make_unique<Polygon<4>>(i));
    table["key " + std::to_string(i % 6)] = [i](long x) { return x * i; };
  }
  std::sort(shapes.begin(), shapes.end(), [](const auto &a, const auto &b) {
    return a->getArea() < b->getArea();
  });
  size_t next = 15;
  try {
    for (const auto &[key, scale] : table)
      std::printf("%s %ld\n", key.c_str(), scale(shapes.at(next++)->getArea()));
  } catch (const std::out_of_range &) {
    std::printf("no shape %zu\n", next);
  }
}

} // namespace

void runProgram(int seed) {
  throwEachWay(seed);
  useLibrary(seed);
  Matrix matrix = {{{seed, 2, 3}, {4, 5, 6}, {7, 8, 9}}};
  std::printf("trace %ld %ld\n", getTrace(matrix), getTrace(matrix));
  std::printf("fold %ld %ld\n", fold(add, seed + 50), fold(mix, seed + 60));
  std::printf("overridden %d\n", getOverridden());
}
