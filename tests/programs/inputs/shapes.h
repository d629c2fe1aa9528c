typedef struct { double x, y, z; } Point;
typedef struct { float width, height; } Size;

extern int shape_count;
extern double scale;
extern const long limits[4];
extern Point origin;

Point midpoint(Point from, Point to);
float area(Size size);
long grow(unsigned char step, signed char direction, long by);
_Bool is_inside(const Point *point, double radius);
void report(int level, const char *format, ...);
void reset(void);
