// Throws through destructors, catches by base class, rethrows, and has statics with destructors.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

struct Noisy {
  int id;
  explicit Noisy(int id) : id(id) { printf("make %d\n", id); }
  ~Noisy() { printf("drop %d\n", id); }
};
struct Padding {
  long unused = 0;
  virtual ~Padding() = default;
};
struct Failure : std::exception {
  const char *what() const noexcept override { return "failure"; }
};
struct Both : Padding, virtual Failure {
  Noisy noisy{9};
};

static Noisy global(0);

[[gnu::noinline]] static void fail(int how) {
  static Noisy local(5);
  auto owned = std::make_unique<Noisy>(how);
  if (how == 1)
    throw 17;
  if (how == 2)
    throw Both();
  if (how == 3)
    throw std::runtime_error("at run time");
  if (how == 4)
    std::vector<int>(2).at(how);
  throw "text";
}

int main() {
  std::vector<int> ways;
  for (int how = 1; how <= 5; how++)
    ways.push_back(how);
  for (int how : ways) {
    try {
      try {
        fail(how);
      } catch (int number) {
        printf("number %d\n", number);
        throw;
      }
    } catch (const std::exception &error) {
      puts(error.what());
    } catch (const char *text) {
      puts(text);
    } catch (...) {
      puts("something");
    }
  }
}
