// One case runs on each trip, so few of the spills do.
void dispatch(unsigned long *p, const unsigned long *v, long n) {
  unsigned long a0=p[0]; unsigned long a1=p[1]; unsigned long a2=p[2]; unsigned long a3=p[3]; unsigned long a4=p[4]; unsigned long a5=p[5]; unsigned long a6=p[6]; unsigned long a7=p[7]; unsigned long a8=p[8]; unsigned long a9=p[9]; unsigned long a10=p[10]; unsigned long a11=p[11]; unsigned long a12=p[12]; unsigned long a13=p[13]; unsigned long a14=p[14]; unsigned long a15=p[15]; unsigned long a16=p[16]; unsigned long a17=p[17]; unsigned long a18=p[18]; unsigned long a19=p[19]; unsigned long a20=p[20]; unsigned long a21=p[21]; unsigned long a22=p[22]; unsigned long a23=p[23];
  for (long i = 0; i < n; i++) {
    unsigned long x = v[i];
    switch (x & 31) {
    case 0: a0 = a0 * x + a1; a7 ^= a13; a3 -= a17; break;
    case 1: a1 = a1 * x + a2; a8 ^= a14; a4 -= a18; break;
    case 2: a2 = a2 * x + a3; a9 ^= a15; a5 -= a19; break;
    case 3: a3 = a3 * x + a4; a10 ^= a16; a6 -= a20; break;
    case 4: a4 = a4 * x + a5; a11 ^= a17; a7 -= a21; break;
    case 5: a5 = a5 * x + a6; a12 ^= a18; a8 -= a22; break;
    case 6: a6 = a6 * x + a7; a13 ^= a19; a9 -= a23; break;
    case 7: a7 = a7 * x + a8; a14 ^= a20; a10 -= a0; break;
    case 8: a8 = a8 * x + a9; a15 ^= a21; a11 -= a1; break;
    case 9: a9 = a9 * x + a10; a16 ^= a22; a12 -= a2; break;
    case 10: a10 = a10 * x + a11; a17 ^= a23; a13 -= a3; break;
    case 11: a11 = a11 * x + a12; a18 ^= a0; a14 -= a4; break;
    case 12: a12 = a12 * x + a13; a19 ^= a1; a15 -= a5; break;
    case 13: a13 = a13 * x + a14; a20 ^= a2; a16 -= a6; break;
    case 14: a14 = a14 * x + a15; a21 ^= a3; a17 -= a7; break;
    case 15: a15 = a15 * x + a16; a22 ^= a4; a18 -= a8; break;
    case 16: a16 = a16 * x + a17; a23 ^= a5; a19 -= a9; break;
    case 17: a17 = a17 * x + a18; a0 ^= a6; a20 -= a10; break;
    case 18: a18 = a18 * x + a19; a1 ^= a7; a21 -= a11; break;
    case 19: a19 = a19 * x + a20; a2 ^= a8; a22 -= a12; break;
    case 20: a20 = a20 * x + a21; a3 ^= a9; a23 -= a13; break;
    case 21: a21 = a21 * x + a22; a4 ^= a10; a0 -= a14; break;
    case 22: a22 = a22 * x + a23; a5 ^= a11; a1 -= a15; break;
    case 23: a23 = a23 * x + a0; a6 ^= a12; a2 -= a16; break;
    }
  }
  p[0]=a0; p[1]=a1; p[2]=a2; p[3]=a3; p[4]=a4; p[5]=a5; p[6]=a6; p[7]=a7; p[8]=a8; p[9]=a9; p[10]=a10; p[11]=a11; p[12]=a12; p[13]=a13; p[14]=a14; p[15]=a15; p[16]=a16; p[17]=a17; p[18]=a18; p[19]=a19; p[20]=a20; p[21]=a21; p[22]=a22; p[23]=a23;
}
