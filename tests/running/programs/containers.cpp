// Uses the parts of libstdc++ that its headers leave out: trees, lists, hashing and casts.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <list>
#include <memory>
#include <set>
#include <string>
#include <typeinfo>
#include <unordered_set>

static void show(const auto &numbers) {
  for (int number : numbers)
    printf("%d ", number);
  puts("");
}

// Sums up the shape and the colours of a tree.
static unsigned digest(const std::_Rb_tree_node_base *node) {
  return node ? digest(node->_M_left) * 31 + digest(node->_M_right) * 17 + node->_M_color : 1;
}

static void trees() {
  std::multiset<int> set;
  for (int round = 0; round < 100; round++)
    set.insert(rand() % 64);
  show(set);
  while (!set.empty()) {
    printf("%u %d %d,", digest(set.end()._M_node->_M_parent), *set.begin(), *set.rbegin());
    set.erase(std::prev(set.end(), 1 + rand() % set.size()));
  }
  set.insert(1);
  show(set);
}

static void lists() {
  std::list<int> list{5, 3, 9, 1}, other{7, 8}, empty;
  list.splice(++list.begin(), other, other.begin());
  list.sort(), list.reverse(), list.remove(3);
  list.swap(other), list.swap(empty);
  show(list), show(other), show(empty);
}

static void hashing() {
  std::unordered_set<int> set;
  set.max_load_factor(0.7);
  for (int round = 0; round < 70; round++)
    set.insert(rand());
  show(set);
  set.reserve(5000);
  printf("%zu\n", set.bucket_count());
  for (std::string text; text.size() < 20; text += "\xe9xy")
    printf("%zx\n", std::hash<std::string>()(text));
}

struct Top { virtual ~Top() = default; };
struct Twice { virtual ~Twice() = default; };
struct Hidden { virtual ~Hidden() = default; };
struct Left : virtual Top, Twice {};
struct Right : virtual Top, Twice {};
struct Bottom : Left, Right, private Hidden {
  Hidden *hidden() { return this; }
};

template <class To> [[gnu::noinline]] static void cast(auto *from) {
  To *to = dynamic_cast<To *>(from);
  printf("%td ", to ? (char *)to - (char *)from : -1);
}

static void attempt(std::function<void()> action) {
  try {
    action();
  } catch (const Twice &) {
    puts("twice");
  } catch (const std::exception &error) {
    printf("%s %s\n", error.what(), typeid(error).name());
  } catch (...) {
    puts("something");
  }
}

static void classes() {
  auto bottom = std::make_shared<Bottom>();
  std::shared_ptr<Top> top = bottom;
  Twice *twice = static_cast<Right *>(bottom.get());
  cast<Right>(top.get()), cast<Twice>(top.get()), cast<Hidden>(top.get());
  cast<Right>(twice), cast<Left>(twice), cast<Bottom>(twice), cast<Bottom>(bottom->hidden());
  printf("%ld\n", top.use_count());
  attempt([&] { (void)dynamic_cast<Hidden &>(*top); });
  attempt([] { throw std::exception(); });
  attempt([] { throw Left(); });
  attempt([] { throw Bottom(); });
  attempt(nullptr);
}

int main() { trees(), lists(), hashing(), classes(); }
