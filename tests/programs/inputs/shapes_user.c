#include "shapes.h"

int main(void) {
  Point middle = midpoint(origin, (Point){scale, 2, 3});
  reset();
  report(shape_count, "%f", area((Size){1, 2}));
  return is_inside(&middle, 2) + grow(1, -1, limits[2]);
}
