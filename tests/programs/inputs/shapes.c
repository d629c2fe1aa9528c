#include "shapes.h"

int shape_count;
double scale = 1;
const long limits[4] = {1, 2, 4, 8};
Point origin;

Point midpoint(Point from, Point to) { return (Point){(from.x + to.x) / 2, from.y, to.z}; }
float area(Size size) { return size.width * size.height; }
long grow(unsigned char step, signed char direction, long by) { return by + step * direction; }
_Bool is_inside(const Point *point, double radius) { return point->x < radius; }
void report(int level, const char *format, ...) { shape_count += level + *format; }
void reset(void) { shape_count = 0; }
