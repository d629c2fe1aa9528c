// Loops that a merge of their neighbouring accesses would make slower.
typedef unsigned char u8; typedef unsigned short u16;
void rgb_to_bgra(const u8 *s, u8 *d, int n) {
  for (int i = 0; i < n; i++, s += 3, d += 4) {
    u8 r = s[0], g = s[1], b = s[2];
    d[0] = b; d[1] = g; d[2] = r; d[3] = 255;
  }
}
void rgb_to_bgra_rolled(const u8 *s, u8 *d, int n) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < n; i++, s += 3, d += 4) {
    u8 r = s[0], g = s[1], b = s[2];
    d[0] = b; d[1] = g; d[2] = r; d[3] = 255;
  }
}
void gray_alpha16(const u16 *restrict s, u16 *restrict d, int n) {
  for (int i = 0; i < n; i++, s += 4, d += 2) {
    d[0] = (s[0] * 77 + s[1] * 150 + s[2] * 29) >> 8;
    d[1] = s[3];
  }
}
